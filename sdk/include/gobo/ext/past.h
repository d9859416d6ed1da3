/* How many earlier frames a task's picture depends on. A task type offers this table from its
 * `extension`. Programs render that much before a range of frames, so that ranges rendered apart
 * equal one whole run.
 *
 * Without the table, a task needs no past unless it reads last frame's side of a history, or
 * updates a persistent resource in every frame. Then it counts as 16 frames and GOBO_PAST_ALL.
 * The host adds the frame that the scene's velocity needs. */
#ifndef GOBO_EXT_PAST_H
#define GOBO_EXT_PAST_H

#include <gobo/plugin.h>

#define GOBO_EXT_PAST "gobo.past/1"

/* Flags of a past. */
enum {
    /* It never forgets, as a counter or a simulation does not: every frame since 0 matters. */
    GOBO_PAST_ALL = 1 << 0,
};

/* After `frames` frames and `seconds` seconds more, what came before changes the picture by less
 * than 1/255. */
typedef struct gobo_past {
    uint32_t size;
    uint32_t flags;
    uint32_t frames;
    float seconds;
} gobo_past;

typedef struct gobo_past_api {
    uint32_t size;
    uint32_t reserved;
    /* Between frames, on the render thread, while the task is enabled: fills in `past`, which
     * starts as none. It may read parameters, `state` and `build`. Sub-tasks state their own. */
    void (*get)(gobo_task *task, gobo_past *past);
} gobo_past_api;

#endif
