/* The state behind gobo/overlay.h and the input and inspection extensions. Render thread only. */
#ifndef GOBO_RENDERER_INSPECT_INSPECT_H
#define GOBO_RENDERER_INSPECT_INSPECT_H

#include <gobo/overlay.h>

#include "renderer/renderer.h"

enum {
    GOBO_MOST_AREAS = 16,
    GOBO_MOST_UNDO_STEPS = 200,
};

typedef struct gobo_steps {
    gobo_document *documents[GOBO_MOST_UNDO_STEPS];
    uint32_t count;
} gobo_steps;

/* The events that some tasks get, and the input that they have claimed. */
typedef struct gobo_listener {
    GOBO_ARRAY(gobo_input_event) events;
    gobo_input_area areas[GOBO_MOST_AREAS];
    uint32_t area_count;
    bool keyboard_claimed;
    uint64_t claims_frame; /* the frame that made the claims */
} gobo_listener;

typedef struct gobo_trial {
    const char *reader, *port, *source; /* "" for NULL */
    const char *why;
    uint32_t answer; /* GOBO_WIRE_* */
    bool is_waiting;
} gobo_trial;

/* The wires that have been asked about in one build. */
typedef struct gobo_trials {
    uint32_t build; /* its serial */
    gobo_arena arena;
    gobo_names by_key;
    GOBO_ARRAY(gobo_trial *) waiting; /* asked in the latest frame, with no answer */
} gobo_trials;

typedef struct gobo_inspect {
    gobo_overlay_desc desc; /* without `type` */

    gobo_listener overlay, graph; /* the graph's tasks get no press that the overlay has claimed */
    uint64_t events_frame;        /* the frame that the events are for */
    uint64_t graph_listened;      /* runtime->frame after a task of the graph last asked for them */
    float cursor[2];
    gobo_input_area picture;  /* empty: the whole window */
    char *clipboard, *copied; /* on the heap, or NULL */
    gobo_trials trials;

    GOBO_ARRAY(gobo_edit) edits;
    gobo_arena edit_text;
    bool edit_lost; /* for want of memory */

    char *written_path, *replaced_text; /* of a sub-graph that is not built yet, or NULL */

    gobo_steps undo, redo;
} gobo_inspect;

/* The renderer's, made on first use. */
gobo_inspect *gobo_inspect_of(gobo_renderer *renderer, gobo_error *error);
/* NULL fails the task: it is not in a frame. */
gobo_renderer *gobo_inspect_caller(gobo_task *task, const char *call);

extern const gobo_renderer_tools gobo_inspect_tools;
extern const gobo_input_api gobo_input_table;
extern const gobo_inspect_api gobo_inspect_table;

void gobo_inspect_queue_edit(gobo_task *task, const gobo_edit *edit);
uint32_t gobo_inspect_try_wire(gobo_task *task, const char *reader, const char *port,
                               const char *source, const char **why);
/* Answers some of the trials that wait. False if none was waiting. */
bool gobo_trials_run(gobo_renderer *renderer);
void gobo_trials_clear(gobo_trials *trials);
/* The width of thumbnails on this display, for one at a scale of 1. */
uint32_t gobo_inspect_thumbnail_width(const gobo_inspect *inspect, double width);
/* Applies an edit that changes the graph to the draft. */
bool gobo_inspect_apply(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error);
/* Once the edits have been built or rejected: a rejected sub-graph's file is put back as it was. */
void gobo_inspect_settle_file(gobo_inspect *inspect, bool rejected);
void gobo_steps_clear(gobo_steps *steps);

#endif
