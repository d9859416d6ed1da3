/* What a clip can animate besides nodes' poses. */
#include "scene/maths.h"

#include <string.h>

gobo_properties gobo_scene_properties(const gobo_scene *scene, uint32_t path, uint32_t index)
{
    gobo_properties out = {0};
    if (path == GOBO_PATH_MATERIAL)
        out.material = scene->data.materials.items[index];
    else if (path == GOBO_PATH_LIGHT)
        out.light = scene->lamps.items[index].values;
    else if (path == GOBO_PATH_CAMERA)
        out.camera = scene->cameras.items[index];
    else
        out.visible = scene->nodes.items[index].hidden ? 0.0f : 1.0f;
    return out;
}

static void set_material(gobo_scene *scene, uint32_t index, gobo_material_data *next)
{
    gobo_material_data *own = &scene->data.materials.items[index];
    for (int i = 0; i < 3; i++)
        if (next->glow[i] != own->glow[i] || next->glow[3] != own->glow[3])
            next->values.emissive[i] = next->glow[i] * next->glow[3];
    if (gobo_scene_set_material(scene, gobo_scene_make_id(scene, GOBO_SCENE_MATERIAL, index),
                                &next->values, NULL))
        memcpy(own->glow, next->glow, sizeof own->glow);
}

void gobo_scene_set_properties(gobo_scene *scene, uint32_t path, uint32_t index,
                               gobo_properties *next)
{
    if (path == GOBO_PATH_MATERIAL) {
        set_material(scene, index, &next->material);
    } else if (path == GOBO_PATH_LIGHT) {
        gobo_light_keep_black(&next->light);
        next->light.intensity = fmaxf(next->light.intensity, 0); /* a spline can overshoot */
        gobo_scene_set_light(scene, gobo_scene_make_id(scene, GOBO_SCENE_LIGHT, index),
                             &next->light, NULL);
    } else if (path == GOBO_PATH_CAMERA) {
        gobo_scene_set_camera(scene, gobo_scene_make_id(scene, GOBO_SCENE_CAMERA, index),
                              &next->camera, NULL);
    } else if (!scene->nodes.items[index].removed) {
        scene->nodes.items[index].hidden = next->visible == 0;
        gobo_scene_mark_node(scene, index);
    }
}
