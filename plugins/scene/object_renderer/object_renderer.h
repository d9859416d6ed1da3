/* What the files of object_renderer share. */
#ifndef OBJECT_RENDERER_H
#define OBJECT_RENDERER_H

#include <gobo/lighting.h>

enum {
    MOST_LAYERS = 32
};

/* The ids of the passes that draw. Each of the last two starts a run, with one for each layer. */
enum {
    PASS_SOLID,
    PASS_MIXED_MOTION,
    PASS_BLENDED_DEPTH,
    PASS_PEEL,
    PASS_LAYER = PASS_PEEL + MOST_LAYERS,
    PASS_COUNT = PASS_LAYER + MOST_LAYERS + 1
};

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource target, depth, objects, camera, material;
    bool is_scene_pass;
    uint32_t samples;
    gobo_drawing drawings[PASS_COUNT][2]; /* either may be zero */
} build;

/* Each is [record]. */

bool holds(gobo_task *task, gobo_filter filter);
/* Over the target and the depth. Without `solid`, the only scene output that it has is the id. */
gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, bool solid);
/* In the given material, or else in the glTF materials with that shader. */
gobo_drawing add_drawing(gobo_task *task, gobo_pass pass, gobo_filter filter,
                         const gobo_shader *shader, uint32_t parts);

/* The globals opaque_color and opaque_depth: what has been drawn so far, for materials to look
 * through. Unread, they cost nothing. */
void provide_opaque_globals(gobo_task *task);
/* The global mixed_motion, before any transparent object has left its velocity. */
void provide_mixed_motion(gobo_task *task);
/* Transparent objects in a given material, sorted whole. */
void add_sorted(gobo_task *task);
/* The same in their glTF materials, with the nearest `count` surfaces of each pixel in order. */
void add_layered(gobo_task *task, uint32_t count);
/* `least_alpha` is read in each frame. */
void add_blended_depth(gobo_task *task, const float *least_alpha);

#endif
