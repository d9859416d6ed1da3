/* The method "volume": for each directional light, have the sub-task `shadow_map` draw a map, bound
 * its depths in a quadtree, and trace every pixel's ray through that. */
#include "air.h"

#include <math.h>

#include "volume_bounds.comp.h"
#include "volume_trace.comp.h"

static const int32_t map_sizes[] = {
    [QUALITY_LOW] = 512, [QUALITY_MEDIUM] = 1024, [QUALITY_HIGH] = 2048};

enum {
    LEVELS = 7, /* of the quadtree, above the map's cells */
    SUN_SLOT = 5,
    TINT_SLOT,
};

typedef struct sun {
    uint32_t index;
    gobo_resource map, tint, camera, bounds; /* 0 in a scene with no directional light */
    gobo_resource result;
    struct level {
        const struct sun *sun;
        uint32_t mip;
    } levels[LEVELS];
} sun;

/* As the block Sun of volume_trace.comp. */
typedef struct sun_block {
    float to_map[16];
    float texel;
    uint32_t index, levels, reserved;
} sun_block;

static void add_map(gobo_task *task, sun *it)
{
    air_build *self = task->build;
    char name[32];
    snprintf(name, sizeof name, "map %u", (unsigned)it->index);
    gobo_task *map = gobo_subtask(task, name, "shadow_map");
    snprintf(name, sizeof name, "directional:%u", (unsigned)it->index);
    gobo_connect(task, map, "light", gobo_find(task, name));
    gobo_set(task, map, "globals", "false");
    task->graph->forward(task, map, "map_distance", &self->reach);
    task->graph->forward(task, map, "map_size", &self->map_size);
    task->graph->record_subtask(task, map, 0);
    it->map = task->graph->subtask_output(task, map, "output_depth");
    it->camera = task->graph->subtask_output(task, map, "output_camera");
    if (self->grid.tinted_map)
        it->tint = task->graph->subtask_output(task, map, "output_tint");
}

static void find_bounds(gobo_cmd *cmd, void *user)
{
    const struct level *level = user;
    cmd->api->dispatch_over(cmd, level->sun->bounds, level->mip);
}

static void add_bounds(gobo_task *task, sun *it)
{
    uint32_t side = (uint32_t)((air_build *)task->build)->map_size.i / 2;
    char name[32];
    snprintf(name, sizeof name, "bounds %u", (unsigned)it->index);
    it->bounds = gobo_add_texture(task, .name = name, .format = GOBO_FORMAT_RG32F, .width = side,
                                  .height = side, .mips = LEVELS);
    for (uint32_t mip = 0; mip < LEVELS; mip++) {
        const uint32_t from_map = mip == 0, constants[] = {from_map, from_map && it->tint};
        it->levels[mip] = (struct level){it, mip};
        snprintf(name, sizeof name, "bounds %u.%u", (unsigned)it->index, (unsigned)mip);
        gobo_pass pass =
            gobo_add_pass(task, .name = name, .execute = find_bounds, .user = &it->levels[mip]);
        gobo_read(task, pass, 0, from_map ? it->map : it->bounds, .mip = from_map ? 0 : mip - 1,
                  .mips = 1, .sampler = GOBO_SAMPLER_NEAREST);
        gobo_overwrite(task, pass, 1, it->bounds, .mip = mip);
        gobo_read(task, pass, TINT_SLOT, constants[1] ? it->tint : it->map,
                  .sampler = GOBO_SAMPLER_NEAREST);
        gobo_add_pipeline(task, pass, .compute = &volume_bounds_comp, .constants = constants,
                          .constant_count = GOBO_COUNT(constants));
    }
}

static void trace(gobo_cmd *cmd, void *user)
{
    const sun *it = user;
    const air_build *self = cmd->task->build;
    sun_block block = {.index = it->index};
    if (it->map) {
        const gobo_camera_block *camera = cmd->api->get_camera(cmd, it->camera);
        memcpy(block.to_map, camera->view_projection, sizeof block.to_map);
        block.texel =
            2 * fabsf(camera->projection[10] / camera->projection[0]) / (float)self->map_size.i;
        block.levels = LEVELS;
    }
    gobo_bind_data(cmd, SUN_SLOT, &block, sizeof block);
    gobo_push(cmd, &self->settings);
    gobo_dispatch_over(cmd, it->result);
}

static void add_trace(gobo_task *task, sun *it, gobo_resource source)
{
    char name[32];
    snprintf(name, sizeof name, "trace %u", (unsigned)it->index);
    gobo_pass pass = gobo_add_pass(task, .name = name, .execute = trace, .user = it);
    air_prepare_pass(task, pass, &volume_trace_comp);
    gobo_read(task, pass, 1, source, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_overwrite(task, pass, 2, it->result);
    gobo_resource unused = gobo_input(task, DEPTH);
    gobo_read(task, pass, 3, it->map ? it->map : unused, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_read(task, pass, 4, it->map ? it->bounds : unused,
              .sampler = GOBO_SAMPLER_NEAREST | GOBO_SAMPLER_NEAREST_MIP);
    gobo_read(task, pass, TINT_SLOT, it->tint ? it->tint : unused, .sampler = GOBO_SAMPLER_NEAREST);
    if (it->map)
        gobo_use(task, pass, .resource = it->camera);
}

/* The first light's pass also dims the picture and adds the ambient light, so there is always one.
 */
void air_record_volume(gobo_task *task, gobo_resource output)
{
    air_build *self = task->build;
    self->map_size.i = map_sizes[gobo_int(task, QUALITY)];
    uint32_t lights = self->scene->shape(task)->lights[GOBO_LIGHT_DIRECTIONAL];
    uint32_t count = lights ? lights : 1;
    sun *suns = task->host->alloc(task, count * sizeof *suns);
    for (uint32_t i = 0; suns && i < count; i++) {
        suns[i].index = i;
        suns[i].result =
            i + 1 == count ? output : gobo_add_texture(task, .name = "partly lit", .like = output);
        if (lights) {
            add_map(task, &suns[i]);
            add_bounds(task, &suns[i]);
        }
        add_trace(task, &suns[i], i ? suns[i - 1].result : gobo_input(task, SOURCE));
    }
}
