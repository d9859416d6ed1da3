/* A renderer that is set up as the options say. */
#ifndef GOBO_APPS_COMMAND_SESSION_H
#define GOBO_APPS_COMMAND_SESSION_H

#include "apps/command/options.h"

#include <gobo/edit.h>

enum {
    /* Frames that history needs to settle, unless --warmup says otherwise. */
    GOBO_USUAL_WARMUP = 16
};

typedef struct gobo_session {
    const gobo_options *options;
    gobo_renderer *renderer;
    gobo_scene *posed; /* a reference to the scene that has --clip and --sun */
    const char *graph;
    uint32_t width, height;
} gobo_session;

/* The graph is not yet built. `vulkan` may be NULL. Close the session even if this fails. */
bool gobo_session_open(gobo_session *session, const gobo_options *options,
                       const struct gobo_vulkan_desc *vulkan, gobo_error *error);
/* The first build. It warns of an --input that nothing reads. */
bool gobo_session_build(gobo_session *session, gobo_error *error);
void gobo_session_close(gobo_session *session);

/* `index` is as in gobo_scene_options. */
gobo_scene *gobo_session_load_scene(const gobo_options *options, const char *path, uint32_t index,
                                    gobo_error *error);
/* Applies --clip and --sun, once to each scene: one that was read again has lost them. */
bool gobo_session_pose_scene(gobo_session *session, gobo_error *error);

/* Each does what the option does. */
bool gobo_session_set_env(gobo_renderer *renderer, const char *env, gobo_error *error);
/* `what` is a task type or a .glsl file, and `stage` may be NULL. */
bool gobo_session_add(gobo_renderer *renderer, const char *what, const char *stage,
                      gobo_error *error);

#endif
