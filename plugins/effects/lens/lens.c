/* The marks of a real camera, in one pass. */
#include <gobo/effect.h>

#include "lens.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

/* In the order of the shader's settings. */
static const gobo_param params[] = {
    {.name = "vignette",
     .initial = "0.45",
     .min = 0,
     .max = 1,
     .doc = "The share of light that the corners lose"},
    {.name = "grain",
     .initial = "0.015",
     .min = 0,
     .max = 0.5,
     .doc = "The noise's standard deviation in the midtones, on sRGB's scale of 0 to 1"},
    {.name = "chromatic_aberration",
     .initial = "0.002",
     .min = 0,
     .max = 0.05,
     .doc = "How much larger red's picture is than green's, and green's than blue's"},
    {.name = "sharpen",
     .initial = "0.3",
     .min = 0,
     .max = 2,
     .doc = "Raises the contrast of fine detail, without halos"},
};

/* Matches shaders/effects/lens/lens.comp. */
typedef struct settings {
    float amounts[GOBO_COUNT(params)];
    uint32_t straight;
} settings;

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &lens_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    settings s = {.straight = gobo_is_straight(task, gobo_input(task, GOBO_EFFECT_SOURCE))};
    for (uint32_t i = 0; i < GOBO_COUNT(params); i++)
        s.amounts[i] = gobo_float(task, i);
    gobo_push(cmd, &s);
    gobo_effect_dispatch(task, cmd);
}

static const gobo_task_type lens = {
    .size = sizeof(gobo_task_type),
    .id = "lens",
    .doc = "Vignette, film grain, chromatic aberration and sharpening",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 300,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "lens", .version = "1.0", .types = GOBO_TYPES(&lens))
