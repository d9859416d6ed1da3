/* The method "volume", a composite of tasks from other libraries: `clear` a sum, have
 * `object_renderer` add to it the faces of a `lighting_volume` for each directional light, and
 * `blend` the light in. After James, "True Volumetric Shadows" (2003). */
#include "air.h"

#include "volume_faces.frag.h"
#include "volume_total.comp.h"

static const int32_t map_sizes[] = {
    [QUALITY_LOW] = 512, [QUALITY_MEDIUM] = 1024, [QUALITY_HIGH] = 2048};

static gobo_task *subtask_for(gobo_task *task, uint32_t light, const char *role, const char *type)
{
    char name[32];
    snprintf(name, sizeof name, "%s %u", role, (unsigned)light);
    return gobo_subtask(task, name, type);
}

/* Returns a list that holds the mesh. */
static gobo_resource add_shadow_volume(gobo_task *task, uint32_t light)
{
    air_build *self = task->build;
    char handle[32];
    snprintf(handle, sizeof handle, "directional:%u", (unsigned)light);
    gobo_task *map = subtask_for(task, light, "map", "shadow_map");
    gobo_connect(task, map, "light", gobo_find(task, handle));
    gobo_set(task, map, "globals", "false");
    gobo_forward(task, MAX_DISTANCE, map, "map_distance");
    task->graph->forward(task, map, "map_size", &self->map_size);
    task->graph->record_subtask(task, map, 0);

    gobo_task *volume = subtask_for(task, light, "volume", "lighting_volume");
    gobo_connect(task, volume, "shadow", task->graph->subtask_output(task, map, "output_depth"));
    gobo_connect(task, volume, "shadow_camera",
                 task->graph->subtask_output(task, map, "output_camera"));
    gobo_forward(task, MAX_DISTANCE, volume, "distance");
    task->graph->forward(task, volume, "detail", &self->map_size);
    return gobo_record_subtask(task, volume);
}

/* Both faces add to the sum, wherever they are: neither a plane nor a depth test may drop one. */
static gobo_resource add_faces(gobo_task *task, uint32_t light, gobo_resource sum)
{
    air_build *self = task->build;
    gobo_resource volume = add_shadow_volume(task, light);
    gobo_resource material = gobo_add_material(
        task, .name = "shadow faces",
        .flags = GOBO_MATERIAL_OWN_CULLING | GOBO_MATERIAL_OWN_BLENDING, .push = &self->settings,
        .push_bytes = sizeof self->settings,
        .pipeline =
            GOBO_DESC(gobo_pipeline_desc, .fragment = &volume_faces_frag, .constants = &light,
                      .constant_count = 1, .blend = GOBO_BLEND_ADD, .depth_test = GOBO_TEST_ALWAYS,
                      .flags = GOBO_RASTER_DEPTH_CLAMP | GOBO_RASTER_NO_DEPTH_WRITE));
    gobo_material_read(task, material, 0, gobo_input(task, DEPTH), .sampler = GOBO_SAMPLER_NEAREST);

    gobo_task *faces = subtask_for(task, light, "faces", "object_renderer");
    gobo_connect(task, faces, "target", sum);
    gobo_connect(task, faces, "objects", volume);
    gobo_connect(task, faces, "material", material);
    return gobo_record_subtask(task, faces);
}

static gobo_resource add_screen_texture(gobo_task *task, const char *name, gobo_format format,
                                        const char *meaning)
{
    return gobo_add_texture(task, .name = name, .like = gobo_input(task, DEPTH), .format = format,
                            .meaning = meaning, .samples = 1);
}

gobo_status air_record_volume(gobo_task *task, gobo_resource output)
{
    air_build *self = task->build;
    /* The faces' terms nearly cancel, so 16 bits would leave moire. */
    if (!(task->gpu->format_can(task, GOBO_FORMAT_RGBA32F) & GOBO_CAN_BLEND))
        return gobo_fail(
            task,
            "this device cannot blend rgba32f, as the method \"volume\" needs: use \"froxel\"");
    self->map_size.i = map_sizes[gobo_int(task, QUALITY)];

    gobo_task *clear = gobo_subtask(task, "clear", "clear");
    gobo_connect(task, clear, "target",
                 add_screen_texture(task, "faces", GOBO_FORMAT_RGBA32F, NULL));
    gobo_resource sum = gobo_record_subtask(task, clear);
    for (uint32_t light = 0; light < self->scene->shape(task)->lights[GOBO_LIGHT_DIRECTIONAL];
         light++)
        sum = add_faces(task, light, sum);

    gobo_resource scattered =
        add_screen_texture(task, "scattered", GOBO_FORMAT_RGBA16F, GOBO_MEANING_SCENE_COLOR);
    gobo_resource transmittance =
        add_screen_texture(task, "transmittance", GOBO_FORMAT_RGBA16F, NULL);
    gobo_pass total = air_add_pass(task, PASS_TOTAL, "total", &volume_total_comp);
    self->screen = scattered;
    gobo_read(task, total, 1, sum, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_overwrite(task, total, 2, scattered);
    gobo_overwrite(task, total, 3, transmittance);

    task->graph->add_copy(task,
                          GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER, .name = "surfaces"),
                          gobo_input(task, SOURCE), output);
    gobo_task *blend = gobo_subtask(task, "blend", "blend");
    gobo_connect(task, blend, "source", scattered);
    gobo_connect(task, blend, "transmittance", transmittance);
    gobo_connect(task, blend, "target", output);
    gobo_set(task, blend, "mode", "transmittance");
    gobo_record_subtask(task, blend);
    return GOBO_OK;
}
