/* Lightens ridges and darkens valleys, by how the normals change across the screen. */
#include "filters.h"

#include "curvature.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_NORMAL_PORT};

enum {
    RIDGE,
    VALLEY,
    RADIUS
};

static const gobo_param params[] = {
    {.name = "ridge", .doc = "Stops by which a sharp ridge is lighter", .initial = "1", .max = 8},
    {.name = "valley",
     .doc = "Stops by which a sharp valley is darker",
     .initial = "1.5",
     .max = 8},
    {.name = "radius", .doc = "In pixels", .initial = "1", .min = 1, .max = 16},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &curvature_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float push[] = {gobo_float(task, RIDGE), gobo_float(task, VALLEY),
                    gobo_float(task, RADIUS) *
                        gobo_texels_per_pixel(task, gobo_input(task, DEPTH))};
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type curvature_type = {
    .size = sizeof(gobo_task_type),
    .id = "curvature",
    .doc = "Lightens ridges and darkens valleys, to bring out a model's form",
    .stage = GOBO_STAGE_AFTER_OPAQUE,
    .priority = -150,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};
