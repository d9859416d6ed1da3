/* The method "froxel": light a grid that follows the view's frustum, filter it, and sum it along
 * the rays. The result is also the globals that <gobo/fog.glsl> reads. */
#include "air.h"

#include <math.h>

#include "froxel_apply.comp.h"
#include "froxel_columns.comp.h"
#include "froxel_filter.comp.h"
#include "froxel_lamps.comp.h"
#include "froxel_light.comp.h"
#include "froxel_sum.comp.h"

typedef struct preset {
    float columns;      /* at most, over the whole picture */
    float least_pixels; /* along a column's side */
    uint32_t slices;    /* a multiple of RUN */
    uint32_t samples;
} preset;

static const preset presets[] = {
    [QUALITY_LOW] = {160 * 90, 2, 48, 2},
    [QUALITY_MEDIUM] = {240 * 135, 1, 64, 3},
    [QUALITY_HIGH] = {480 * 270, 1, 96, 4},
};

/* As in froxels.glsl. */
enum {
    GROUP = 8,
    CLUSTER_WIDTH = 8,
    RUN = 4,
    LAMPS_PER_WORD = 32
};

typedef struct fog {
    gobo_resource farthest, grid, settings;
} fog;

static uint32_t groups(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

static gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, const gobo_shader *shader)
{
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE, .id = id, .name = name);
    air_prepare_pass(task, pass, shader);
    return pass;
}

static void choose_grid(gobo_task *task, air_grid *grid)
{
    const preset *quality = &presets[gobo_int(task, QUALITY)];
    gobo_resource_info depth = gobo_info(task, gobo_input(task, DEPTH));
    float width = (float)depth.width, height = (float)depth.height;
    float pixels = fmaxf(sqrtf(width * height / quality->columns), quality->least_pixels);
    grid->columns = (uint32_t)ceilf(width / pixels);
    grid->rows = (uint32_t)ceilf(height / pixels);
    grid->slices = quality->slices;
    grid->samples = quality->samples;
}

static gobo_resource add_grid(gobo_task *task, const char *name, uint32_t layers, uint32_t keep)
{
    const air_grid *grid = &((air_build *)task->build)->grid;
    return gobo_add_texture(task, .name = name, .format = GOBO_FORMAT_RGBA16F,
                            .shape = GOBO_SHAPE_3D, .width = grid->columns, .height = grid->rows,
                            .layers = layers, .keep = keep);
}

static gobo_resource create_noise(gobo_task *task)
{
    enum {
        COUNT = NOISE_CELLS * NOISE_CELLS * NOISE_CELLS
    };
    uint8_t *cells = task->host->alloc(task, COUNT);
    uint32_t random = 1;
    for (int i = 0; cells && i < COUNT; i++) {
        /* Marsaglia's xorshift. */
        random ^= random << 13;
        random ^= random >> 17;
        random ^= random << 5;
        cells[i] = (uint8_t)(random >> 24);
    }
    return gobo_create_texture(task, .name = "noise", .format = GOBO_FORMAT_R8,
                               .shape = GOBO_SHAPE_3D, .width = NOISE_CELLS, .height = NOISE_CELLS,
                               .layers = NOISE_CELLS, .data = cells);
}

static gobo_resource add_lamp_lists(gobo_task *task, const air_grid *grid)
{
    uint64_t clusters = (uint64_t)groups(grid->columns, CLUSTER_WIDTH) *
                        groups(grid->rows, CLUSTER_WIDTH) * groups(grid->slices, RUN);
    uint64_t words = grid->lamp_words ? clusters * grid->lamp_words : 1;
    gobo_resource lamps = gobo_add_buffer(task, .name = "lamps", .bytes = words * sizeof(uint32_t));
    if (grid->lamp_words)
        gobo_overwrite(task, add_pass(task, PASS_LAMPS, "lamps", &froxel_lamps_comp), 1, lamps);
    return lamps;
}

void air_dispatch_froxels(const air_grid *grid, gobo_cmd *cmd, uint32_t id)
{
    uint32_t width = GROUP, depth = groups(grid->slices, RUN);
    if (id == PASS_LAMPS) {
        width *= CLUSTER_WIDTH;
        depth *= grid->lamp_words;
    } else if (id == PASS_COLUMNS || id == PASS_SUM) {
        depth = 1;
    }
    cmd->api->dispatch(cmd, groups(grid->columns, width), groups(grid->rows, width), depth);
}

static fog add_fog(gobo_task *task, bool temporal)
{
    air_build *self = task->build;
    air_grid *grid = &self->grid;
    choose_grid(task, grid);
    fog made = {
        .farthest = gobo_add_texture(task, .name = "farthest", .format = GOBO_FORMAT_RGBA32F,
                                     .width = grid->columns, .height = grid->rows),
        .grid = add_grid(task, "fog", grid->slices + 1, GOBO_KEEP_TRANSIENT),
        .settings = gobo_add_buffer(task, .name = "fog settings",
                                    .bytes = sizeof(float[4]) + sizeof(air_slices)),
    };
    gobo_resource froxels = add_grid(task, "froxels", grid->slices, GOBO_KEEP_TRANSIENT);
    gobo_resource filtered = add_grid(task, "filtered", grid->slices,
                                      temporal ? GOBO_KEEP_HISTORY : GOBO_KEEP_TRANSIENT);
    self->history = temporal ? gobo_previous(task, filtered) : 0;

    gobo_pass pass = add_pass(task, PASS_COLUMNS, "columns", &froxel_columns_comp);
    gobo_overwrite(task, pass, 1, made.farthest);
    gobo_overwrite(task, pass, 2, made.settings);
    gobo_resource lamps = add_lamp_lists(task, grid);

    pass = add_pass(task, PASS_LIGHT, "light", &froxel_light_comp);
    gobo_read(task, pass, 1, made.farthest, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_overwrite(task, pass, 2, froxels);
    gobo_read(task, pass, 3, create_noise(task), .sampler = GOBO_SAMPLER_REPEAT);
    gobo_read(task, pass, 4, lamps);

    pass = add_pass(task, PASS_FILTER, "filter", &froxel_filter_comp);
    gobo_read(task, pass, 1, froxels);
    gobo_overwrite(task, pass, 2, filtered);
    gobo_read(task, pass, 3, temporal ? self->history : froxels);

    pass = add_pass(task, PASS_SUM, "sum", &froxel_sum_comp);
    gobo_read(task, pass, 1, froxels);
    gobo_read(task, pass, 2, filtered);
    gobo_overwrite(task, pass, 3, made.grid);

    gobo_provide_global(task, "fog", made.grid, 0);
    gobo_provide_global(task, "fog_settings", made.settings, 0);
    return made;
}

/* Without history, its passes run only if something reads the globals. */
void air_record_fog_globals(gobo_task *task)
{
    add_fog(task, false);
}

void air_record_froxels(gobo_task *task, gobo_resource output)
{
    air_build *self = task->build;
    const uint32_t *lights = self->scene->shape(task)->lights;
    gobo_resource source = gobo_input(task, SOURCE);
    self->grid.lamp_words =
        groups(lights[GOBO_LIGHT_POINT] + lights[GOBO_LIGHT_SPOT], LAMPS_PER_WORD);
    fog made = add_fog(task, gobo_int(task, TEMPORAL));

    gobo_pass pass = add_pass(task, PASS_APPLY, "apply", &froxel_apply_comp);
    self->screen = output;
    gobo_read(task, pass, 1, made.farthest, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_read(task, pass, 2, source);
    gobo_overwrite(task, pass, 3, output);
    gobo_read(task, pass, 4, made.grid);
    gobo_read(task, pass, 5, made.settings);
}
