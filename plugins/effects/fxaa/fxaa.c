/* Anti-aliasing from the finished picture alone. */
#include <gobo/effect.h>

#include "fxaa.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    THRESHOLD,
    SOFTNESS
};

static const gobo_param params[] = {
    {.name = "threshold",
     .initial = "0.125",
     .min = 0.01,
     .max = 1,
     .doc = "The least contrast that counts as an edge"},
    {.name = "softness",
     .initial = "0.4",
     .min = 0,
     .max = 1,
     .doc = "How much details of a single pixel are blended away"},
};

/* Matches shaders/effects/fxaa/fxaa.comp. */
typedef struct settings {
    float threshold, softness;
    uint32_t straight;
} settings;

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &fxaa_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    settings s = {
        .threshold = gobo_float(task, THRESHOLD),
        .softness = gobo_float(task, SOFTNESS),
        .straight = gobo_is_straight(task, gobo_input(task, GOBO_EFFECT_SOURCE)),
    };
    gobo_push(cmd, &s);
    gobo_effect_dispatch(task, cmd);
}

static const gobo_task_type fxaa = {
    .size = sizeof(gobo_task_type),
    .id = "fxaa",
    .doc = "Smooths stair-stepped edges in one pass, with no history",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "fxaa", .version = "1.0", .types = GOBO_TYPES(&fxaa))
