/* One task type under test, in the simplest graph in which it builds. Every call that fails has
 * set `why`. */
#ifndef GOBO_APPS_PROBE_RIG_H
#define GOBO_APPS_PROBE_RIG_H

#include "trial.h"

#define GOBO_RIG_PAINTER "probe.painter"
#define GOBO_RIG_USER "probe.user"

enum {
    GOBO_RIG_NAME_BYTES = 256
};

typedef struct gobo_rig {
    gobo_trial *trial;
    gobo_renderer *renderer;
    const char *path; /* of the plugin */
    uint32_t rank;
    gobo_type_info type;

    const char *graph;              /* that holds or takes the task; NULL: it stands alone */
    char task[GOBO_RIG_NAME_BYTES]; /* its name there */
    gobo_type_info feeder;          /* whose outputs are its inputs; none if it has no id */
    const char *shown;              /* the output that pictures show, or NULL */
    int32_t frame;
    gobo_image picture; /* linear floats, of the last frame */
    gobo_error why;
} gobo_rig;

/* The painter copies its "source" over its "target". The user only requires `extensions`, and is
 * left out if that list is empty. */
bool gobo_rig_register_types(gobo_renderer *renderer, const char *const *extensions,
                             gobo_error *error);

/* Finds a graph for `type`, and builds it. */
bool gobo_rig_open(gobo_rig *rig, const gobo_type_info *type);
/* Drafts that graph again, with a new instance and history, at the usual size and frame 0. */
bool gobo_rig_reset(gobo_rig *rig);
/* Drafts a second task of the type, with textures of its own. */
bool gobo_rig_add_twin(gobo_rig *rig, const char *name);
bool gobo_rig_build(gobo_rig *rig);
/* Builds if need be and renders. Fails if the last picture holds a NaN or an infinity. */
bool gobo_rig_render(gobo_rig *rig, uint32_t frames);
/* Renders a new instance with no disturbance, and compares the picture that the rig had. A task
 * whose pictures never repeat passes. `fault` says what a difference means. */
bool gobo_rig_compare(gobo_rig *rig, const char *fault);

/* The checks that need a device. Each starts from a rig that was just opened. */
bool gobo_check_access(gobo_rig *rig);
bool gobo_check_instances(gobo_rig *rig);
bool gobo_check_record(gobo_rig *rig);
bool gobo_check_resize(gobo_rig *rig);
bool gobo_check_disabled(gobo_rig *rig);
bool gobo_check_extremes(gobo_rig *rig);
bool gobo_check_swap(gobo_rig *rig);
bool gobo_check_leaks(gobo_rig *rig);
bool gobo_check_validation(gobo_rig *rig);

#endif
