/* The built-in scene: a stone hall, made in code through the public scene API alone.
 * The hall runs along Z from its great window at 0, with the floor at Y = 0. */
#ifndef GOBO_APPS_DEMO_DEMO_H
#define GOBO_APPS_DEMO_DEMO_H

#include <gobo/scene.h>
#include <gobo/system.h>

#include <cglm/struct.h>

#define DEMO_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define DEMO_NEW(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define DEMO_TURN (2 * GLM_PIf)

/* In metres. */
#define DEMO_BAYS 7
#define DEMO_BAY 4.5f    /* from one column to the next */
#define DEMO_NAVE 4.0f   /* from the axis to the columns */
#define DEMO_WALL 8.0f   /* from the axis to the walls */
#define DEMO_SPRING 7.6f /* where the arches leave the columns */
#define DEMO_RISE 4.6f   /* from there to the vault's crown */

enum {
    DEMO_ASHLAR,
    DEMO_LIMESTONE,
    DEMO_PAVING,
    DEMO_ROSE_GLASS,
    DEMO_LANCET_GLASS,
    DEMO_SUNNY_GLASS,
    DEMO_BRASS,
    DEMO_SILVER,
    DEMO_LACQUER,
    DEMO_VELVET,
    DEMO_MATERIALS
};

/* After a failure, which `error` describes, every later step does nothing. */
typedef struct demo_builder {
    gobo_scene *scene;
    gobo_error *error;
    bool failed;
    gobo_scene_id materials[DEMO_MATERIALS];
} demo_builder;

/* Makes one of the scene's `add` calls, unless an earlier one failed. */
#define DEMO_ADD(builder, call, ...)                                                               \
    gobo_demo_check(builder,                                                                       \
                    (builder)->failed ? 0 : call((builder)->scene, __VA_ARGS__, (builder)->error))

static inline gobo_scene_id gobo_demo_check(demo_builder *builder, gobo_scene_id id)
{
    builder->failed |= !id;
    return id;
}

static inline vec3s demo_xyz(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

/* A node for a mesh, turned about the vertical. */
gobo_scene_id gobo_demo_place(demo_builder *builder, gobo_scene_id mesh, vec3s at, float turn);

void gobo_demo_add_materials(demo_builder *builder);
void gobo_demo_add_hall(demo_builder *builder);
/* Returns the node of the armillary sphere's rings. */
gobo_scene_id gobo_demo_add_furnishings(demo_builder *builder);

#endif
