/* The C side of <gobo/lighting.glsl>, and what tasks that draw the scene have in common.
 * C or C++20. Nothing here is ABI but the names. */
#ifndef GOBO_LIGHTING_H
#define GOBO_LIGHTING_H

#include <gobo/ext/scene.h>
#include <gobo/shadow.h>

/* For <gobo/sky_occlusion.glsl> and <gobo/bounced_light.glsl>. */
#define GOBO_SKY_OCCLUSION_GLOBALS "sky_occlusion", "sky_occlusion_settings"
/* For the start of a pipeline's list: .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS, "mine") */
#define GOBO_LIGHTING_GLOBALS                                                                      \
    GOBO_SHADOW_GLOBALS, "environment", "light_clusters", GOBO_SKY_OCCLUSION_GLOBALS
/* What follows them for <gobo/transparency.glsl>. */
#define GOBO_TRANSPARENCY_GLOBALS "fog", "fog_settings", "opaque_color"

/* A pipeline's `outputs`, for <gobo/scene_outputs.glsl>. */
#define GOBO_SCENE_OUTPUTS "color", "normal", "velocity", "id", "albedo", "material", "ambient"

/* Of the scene output "ambient": the part of the scene's colour that the environment gave. */
#define GOBO_MEANING_AMBIENT "color.ambient"

/* Bits of GOBO_LIGHTING_PARTS, with which a shader leaves out the code for what is not there. */
enum {
    GOBO_PART_LIGHTS = 1 << 0,
    GOBO_PART_CLUSTERS = 1 << 1,
    GOBO_PART_SHADOWS = 1 << 2,
    GOBO_PART_ENVIRONMENT = 1 << 3,
    GOBO_PART_FOG = 1 << 4,
    GOBO_PART_SKY_OCCLUSION = 1 << 5,
    GOBO_PART_TINTS = 1 << 6, /* the shadows of transparent surfaces */
    GOBO_PART_WIDE_SUN = 1 << 12,
    GOBO_PART_BOUNCED_LIGHT = 1 << 15,
};

/* A global that nothing reads. It is there if a directional light can have a `spread`. */
#define GOBO_WIDE_SUN "wide_sun"
/* A global with the four numbers of a plane that has depth, but belongs to the background. */
#define GOBO_GROUND_PLANE "ground_plane"

/* [record] Call before adding a pass that shades. If the scene has many lights, it has them sorted
 * into clusters for `camera`, unless that has been done. Returns the GOBO_PART_* that are there. */
static inline uint32_t gobo_prepare_lighting(gobo_task *task, gobo_resource camera)
{
    const uint32_t few_lights = 8;
    const uint32_t *lights = gobo_scene_of(task)->shape(task)->lights;
    uint32_t local = lights[GOBO_LIGHT_POINT] + lights[GOBO_LIGHT_SPOT];
    if (local > few_lights && !task->graph->find_global(task, "light_clusters")) {
        gobo_task *clusters = gobo_subtask(task, "light clusters", "light_clusters");
        gobo_connect(task, clusters, "camera", camera);
        gobo_record_subtask(task, clusters);
    }
    return (local || lights[GOBO_LIGHT_DIRECTIONAL] ? GOBO_PART_LIGHTS : 0) |
           (task->graph->find_global(task, "light_clusters") ? GOBO_PART_CLUSTERS : 0) |
           (task->graph->find_global(task, "shadow_views") ? GOBO_PART_SHADOWS : 0) |
           (task->graph->find_global(task, GOBO_SHADOW_TINTS) ? GOBO_PART_TINTS : 0) |
           (task->graph->find_global(task, GOBO_WIDE_SUN) ? GOBO_PART_WIDE_SUN : 0) |
           (task->graph->find_global(task, "environment") ? GOBO_PART_ENVIRONMENT : 0) |
           (task->graph->find_global(task, "sky_occlusion") ? GOBO_PART_SKY_OCCLUSION : 0) |
           (task->graph->find_global(task, "bounced_light") ? GOBO_PART_BOUNCED_LIGHT : 0) |
           (task->graph->find_global(task, "fog") ? GOBO_PART_FOG : 0);
}

/* [record] Makes and provides a scene output, with the size and the samples of `like`. */
static inline gobo_resource gobo_make_scene_output(gobo_task *task, const gobo_scene_output *output,
                                                   gobo_resource like)
{
    gobo_texture_desc desc = {.size = sizeof desc,
                              .format = output->format,
                              .name = output->name,
                              .meaning = output->meaning,
                              .like = like,
                              .samples = gobo_info(task, like).samples};
    memcpy(desc.clear, output->clear, sizeof desc.clear);
    gobo_resource texture = task->graph->add_texture(task, &desc);
    task->graph->provide_scene_output(task, output->name, texture);
    return texture;
}

/* [record] Does so for each that is still wanted, except the one named `except`, if not NULL. */
static inline void gobo_make_scene_outputs(gobo_task *task, gobo_resource like, const char *except)
{
    gobo_scene_output output = {.size = sizeof output};
    /* One that has been provided leaves the list. */
    for (uint32_t index = 0; task->graph->wanted_scene_output(task, index, &output);)
        if ((except && strcmp(output.name, except) == 0) ||
            !gobo_make_scene_output(task, &output, like))
            index++;
}

/* [record] Makes each scene output so far, except `except`, a target of a raster pass. */
static inline void gobo_target_scene_outputs(gobo_task *task, gobo_pass pass, gobo_resource except)
{
    gobo_resource texture;
    for (uint32_t i = 0; (texture = task->graph->provided_scene_output(task, i)) != 0; i++)
        if (texture != except)
            gobo_color_target(task, pass, texture);
}

#endif
