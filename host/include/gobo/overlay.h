/* For interactive programs: a task that draws tools over the window, the input that it gets, and
 * edits that can be undone. Draft: it can change in a later version. */
#ifndef GOBO_OVERLAY_H
#define GOBO_OVERLAY_H

#include <gobo/ext/input.h>
#include <gobo/ext/inspect.h>
#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gobo_overlay_desc {
    uint32_t size;
    float scale; /* see gobo_input_api; 0: 1 */
    /* Runs last, with the graph's output as its "source". Its "output" goes to the window, but not
     * into pictures or saved graphs. NULL: none. */
    const char *type;
    /* Describes the program's index-th control, or is false past the last. Optional. */
    bool (*control)(void *user, uint32_t index, gobo_control *control);
    /* Called from gobo_overlay_update. `text` may be NULL. */
    void (*set_control)(void *user, uint32_t index, double value, const char *text);
    void *user;
    /* The system's clipboard. Without these, tasks share one of the renderer's own. */
    const char *(*clipboard)(void *user);
    void (*set_clipboard)(void *user, const char *text);
} gobo_overlay_desc;

/* The id of the type that offers GOBO_EXT_OVERLAY with the lowest priority, or NULL. */
GOBO_API const char *gobo_overlay_find(const gobo_renderer *renderer);
/* Can be called again, as when the window moves to another display. */
GOBO_API bool gobo_overlay_set(gobo_renderer *renderer, const gobo_overlay_desc *desc,
                               gobo_error *error);
/* Passes an event on to the next frame's tasks. True if a task has claimed it, so that the program
 * should not act on it as well. */
GOBO_API bool gobo_overlay_input(gobo_renderer *renderer, const gobo_input_event *event);

/* Where in the window the overlay shows the graph's picture. */
GOBO_API gobo_input_area gobo_overlay_picture(const gobo_renderer *renderer);

/* Draws the overlay again over the latest frame's picture, which is cheap: the graph does not run,
 * and its history and timings stay. That needs a frame of the build that is running. */
GOBO_API bool gobo_overlay_can_render(const gobo_renderer *renderer);
GOBO_API bool gobo_overlay_render(gobo_renderer *renderer, gobo_error *error);
/* Whether a task of the graph read the input in the latest frame, and so needs a whole frame after
 * every event. */
GOBO_API bool gobo_graph_reads_input(const gobo_renderer *renderer);

/* What gobo_overlay_update did. */
enum {
    GOBO_OVERLAY_REDRAW = 1 << 0,
    GOBO_OVERLAY_EDITED = 1 << 1,   /* the graph or its picture changed */
    GOBO_OVERLAY_REJECTED = 1 << 2, /* an edit failed, and `error` says why */
};

/* Call after each frame: applies what its tasks asked for. */
GOBO_API uint32_t gobo_overlay_update(gobo_renderer *renderer, gobo_error *error);

/* Has `edit` change the draft, and builds it. If either fails, the graph stays as it was. Otherwise
 * this is a step to undo, of which the last 200 are kept. */
GOBO_API bool gobo_graph_try(gobo_renderer *renderer,
                             bool (*edit)(void *user, gobo_renderer *renderer, gobo_error *error),
                             void *user, gobo_error *error);
/* With `redo`, these concern the step that was last undone. */
GOBO_API bool gobo_graph_can_undo(const gobo_renderer *renderer, bool redo);
GOBO_API bool gobo_graph_undo(gobo_renderer *renderer, bool redo, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
