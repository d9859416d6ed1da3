/* The C side of <gobo/rays.glsl>, with which a compute shader traces rays against the scene.
 * C or C++20. Nothing here is ABI but the names. */
#ifndef GOBO_RAYS_H
#define GOBO_RAYS_H

#include <gobo/ext/scene_data.h>

/* For the start of a pipeline's `globals`. */
#define GOBO_RAYS_GLOBALS "ray_settings", "ray_triangles", "ray_tree", "ray_emitters", "ray_maps"
/* The buffer that holds the acceleration structures, where there are any. */
#define GOBO_RAYS_STRUCTURES "ray_structures"

/* The constant_id of a shader's first own specialisation constant, and how many it can have. */
#define GOBO_RAY_CONSTANT 8
#define GOBO_RAY_CONSTANTS 24

/* The values of GOBO_RAYS, for each of which a shader is compiled. */
enum {
    GOBO_RAYS_PLAIN,    /* in compute, with small copies of the materials' maps */
    GOBO_RAYS_TEXTURED, /* in compute, with the maps themselves */
    GOBO_RAYS_HARDWARE, /* with ray queries */
    GOBO_RAYS_METHODS,
};

/* The shaders NAME_plain.comp, NAME_textured.comp and NAME_hardware.comp, in that order. */
#define GOBO_RAY_SHADERS(name) &name##_plain_comp, &name##_textured_comp, &name##_hardware_comp

/* [record] Adds a ray_scene sub-task, unless the graph has had such a task. False if the scene is
 * too large for rays, or the device cannot give shaders its triangles. */
static inline bool gobo_prepare_rays(gobo_task *task)
{
    if (!task->graph->find_global(task, "ray_settings"))
        task->graph->record_subtask(task, gobo_subtask(task, "rays", "ray_scene"), 0);
    return task->graph->find_global(task, "ray_triangles") != 0;
}

/* [record] Gives a pass the one of three shaders that suits, with the rest of `desc`. Its
 * `constants` start at GOBO_RAY_CONSTANT. Those before let the shader leave out what the scene does
 * not have.
 */
static inline gobo_pipeline gobo_add_ray_pipeline(gobo_task *task, gobo_pass pass,
                                                  const gobo_shader *plain,
                                                  const gobo_shader *textured,
                                                  const gobo_shader *hardware,
                                                  const gobo_pipeline_desc *desc)
{
    gobo_resource structures = task->graph->find_global(task, GOBO_RAYS_STRUCTURES);
    if (structures)
        gobo_use(task, pass, .resource = structures);
    const gobo_scene_data_api *scene = gobo_scene_data_of(task);
    const gobo_scene_shape *shape = scene->shape(task);
    uint32_t constants[GOBO_RAY_CONSTANT + GOBO_RAY_CONSTANTS] = {shape->kinds, shape->features};
    for (uint32_t i = 0; i < shape->variant_count; i++)
        constants[2] |= scene->variants(task)[i].maps;
    gobo_pipeline_desc chosen = *desc;
    chosen.constants = constants;
    chosen.constant_count = GOBO_RAY_CONSTANT;
    for (uint32_t i = 0; i < desc->constant_count && i < GOBO_RAY_CONSTANTS; i++)
        constants[chosen.constant_count++] = desc->constants[i];
    chosen.compute = structures                                   ? hardware
                     : task->graph->find_global(task, "ray_maps") ? plain
                                                                  : textured;
    return task->gpu->add_pipeline(task, pass, &chosen);
}

#endif
