/* The scene and its environment on the GPU, and the extension through which plugins read them. */
#ifndef GOBO_VULKAN_SCENE_WORLD_H
#define GOBO_VULKAN_SCENE_WORLD_H

#include "vulkan/frame/engine.h"

#include <gobo/ext/scene_data.h>

typedef struct gobo_world gobo_world;

/* All that a build may know of the scene, as build->world_shape. Shapes are compared as bytes, and
 * a different one needs a new build. */
typedef struct gobo_world_shape {
    gobo_scene_shape offered; /* to plugins */
    uint32_t environment;     /* counts changes of the picture */
    gobo_variant variants[GOBO_MOST_VARIANTS];
} gobo_world_shape;

/* Every call but the last two is for the render thread. */
gobo_world *gobo_world_create(gobo_engine *engine, gobo_error *error);
void gobo_world_destroy(gobo_world *world); /* the GPU is done, and builds are gone. Accepts NULL */

/* Borrows the scene, which may be NULL, until the next call. */
void gobo_world_set_scene(gobo_world *world, gobo_scene *scene);
bool gobo_world_set_environment(gobo_world *world, uint32_t kind, const gobo_image *image,
                                gobo_error *error);

/* Before each frame and each build, so perhaps several times between frames: takes up the scene's
 * changes with gobo_scene_update, and fills all of `shape`, padding included. */
bool gobo_world_sync(gobo_world *world, bool fallback_sun, gobo_world_shape *shape,
                     gobo_error *error);
/* Asks a running build's tasks what they want of the sun and the environment, for the next sync. */
void gobo_world_follow_daylight(gobo_world *world, gobo_build *build);
float gobo_world_pre_exposure(const gobo_world *world);

/* In each frame, once the runtime's blocks are filled in, and before the graph's events: records
 * uploads and skinning into engine->flight->commands, and sets the frame block's origin and the
 * engine's lights and sets. The graph's opening barrier follows; order these commands after earlier
 * frames yourself. If `build` failed to be replaced, its shape differs from the world's. */
bool gobo_world_record(gobo_world *world, gobo_build *build, gobo_error *error);
/* What gobo_world_record recorded was never submitted. */
void gobo_world_frame_lost(gobo_world *world);

/* Any thread. The table of an extension that the world serves, or NULL. */
const void *gobo_world_extension(const char *id);
/* Build thread. "scene_objects", "sun", "light:NAME", "camera:NAME" or "scene_environment", made on
 * `host`; NULL for any other name, or one that the scene lacks. */
gobo_res *gobo_world_find(gobo_node *host, const char *name);

#endif
