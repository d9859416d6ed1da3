/* In gobo-frei0r, what stands for one instance of the filter or the mixer. */
#ifndef GOBO_APPS_FREI0R_EFFECT_H
#define GOBO_APPS_FREI0R_EFFECT_H

#include "protocol.h"

#include <gobo/edit.h>

/* A request, with what follows it in its message. */
typedef struct gobo_order {
    gobo_frei0r_request request;
    const char *texts[GOBO_TEXTS];
    gobo_image pictures[2];
} gobo_order;

typedef struct gobo_effect {
    uint64_t instance;
    gobo_stamp file;
    gobo_renderer *renderer;
    double used_at; /* by gobo_clock_ms */

    gobo_arena arena;              /* holds the names and texts below */
    const char *texts[GOBO_TEXTS]; /* that the graph was made from; NULL before the first frame */
    const char *task;              /* NULL: the effect is a whole graph */
    gobo_paths tasks;              /* all of the graph's */
} gobo_effect;

/* Delivers the picture before it returns. After a failure, the effect can only be closed. */
bool gobo_effect_render(gobo_effect *effect, const gobo_order *order, gobo_picture_fn deliver,
                        void *user, gobo_error *error);
void gobo_effect_close(gobo_effect *effect);

/* ---- settings.c ---- */

/* Sets what the text names, before the graph is built. */
bool gobo_effect_apply_settings(gobo_effect *effect, const char *text, gobo_error *error);
/* Sets what the sliders and the mixer's progress move, in the running graph. */
bool gobo_effect_apply_numbers(gobo_effect *effect, const gobo_order *order, gobo_error *error);

#endif
