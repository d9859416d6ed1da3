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

typedef struct gobo_inspect {
    gobo_overlay_desc desc; /* without `type` */

    gobo_listener overlay, graph; /* the graph's tasks get no press that the overlay has claimed */
    uint64_t events_frame;        /* the frame that the events are for */
    uint64_t graph_listened;      /* runtime->frame after a task of the graph last asked for them */
    float cursor[2];

    GOBO_ARRAY(gobo_edit) edits;
    gobo_arena edit_text;
    bool edit_lost; /* for want of memory */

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
void gobo_steps_clear(gobo_steps *steps);

#endif
