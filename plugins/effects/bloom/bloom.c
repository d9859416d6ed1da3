/* Glare around bright things. The picture is halved again and again, and the levels are summed on
 * the way back up, as in Jimenez, "Next Generation Post Processing in Call of Duty" (2014).
 * Light is moved, never added: the glow is taken from the pixel that it came from. */
#include <gobo/chain.h>

#include <math.h>

#include "combine.comp.h"
#include "enlarge.comp.h"
#include "shrink.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    INTENSITY,
    RADIUS,
    THRESHOLD
};

static const gobo_param params[] = {
    {.name = "intensity",
     .initial = "0.06",
     .min = 0,
     .max = 1,
     .doc = "The share of light that is spread"},
    {.name = "radius",
     .initial = "0.2",
     .min = 0,
     .max = 1,
     .doc = "How far the glow reaches, as a share of the picture's height"},
    {.name = "threshold",
     .initial = "0",
     .min = 0,
     .max = 1e9,
     .doc = "Only light above this luminance glows; 0 suits scenes of any brightness"},
};

enum {
    MOST_LEVELS = 10,
    SMALLEST_LEVEL = 4 /* texels high */
};

/* Passes 0 to levels - 1 shrink into that level, and the rest come back up. */
typedef struct build {
    gobo_chain chain;
    uint32_t levels;
} build;

/* Matches shaders/effects/bloom/settings.glsl. */
typedef struct settings {
    float intensity, threshold;
    float smaller_weight;
    uint32_t straight;
} settings;

static gobo_resource add_level(gobo_task *task, const char *name, uint32_t level)
{
    return gobo_add_texture(task, .name = name, .like = gobo_input(task, GOBO_EFFECT_SOURCE),
                            .format = GOBO_FORMAT_RGBA16F, .scale = ldexpf(0.5f, -(int)level));
}

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    uint32_t height = gobo_info(task, source).height;
    b->levels = 1;
    while (b->levels < MOST_LEVELS && height >> (b->levels + 1) >= SMALLEST_LEVEL)
        b->levels++;

    char name[32];
    gobo_resource glow = source;
    for (uint32_t level = 0; level < b->levels; level++) {
        snprintf(name, sizeof name, "down %u", level);
        gobo_resource smaller = add_level(task, name, level);
        gobo_chain_add(task, &b->chain, name, &shrink_comp, glow, smaller);
        glow = smaller;
    }
    for (uint32_t level = b->levels - 1; level-- > 0;) {
        snprintf(name, sizeof name, "up %u", level);
        gobo_resource sum = add_level(task, name, level);
        gobo_pass pass =
            gobo_chain_add(task, &b->chain, name, &enlarge_comp, b->chain.results[level], sum);
        gobo_read(task, pass, GOBO_EFFECT_NEXT, glow);
        glow = sum;
    }
    gobo_pass pass =
        gobo_chain_add(task, &b->chain, "combine", &combine_comp, source, gobo_effect_output(task));
    gobo_read(task, pass, GOBO_EFFECT_NEXT, glow);
    return GOBO_OK;
}

/* The weight of `first` and all smaller levels. Equal weights up to the radius give the inverse
 * square falloff of real glare. Following the picture's height keeps the look at any resolution. */
static float weight_from(gobo_task *task, uint32_t first)
{
    const build *b = task->build;
    float height = (float)gobo_info(task, gobo_input(task, GOBO_EFFECT_SOURCE)).height;
    float levels = log2f(fmaxf(gobo_float(task, RADIUS) * height * 0.5f, 2.0f));
    return fmaxf(fminf(levels, (float)b->levels) - (float)first, 0.0f);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *b = task->build;
    settings s = {.intensity = gobo_float(task, INTENSITY)};
    if (id == 0 || id == b->chain.count - 1) {
        gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
        s.threshold = gobo_float(task, THRESHOLD) * gobo_exposure_of(task, source);
        s.straight = gobo_is_straight(task, source);
    } else if (id >= b->levels) {
        uint32_t level = 2 * b->levels - 2 - id;
        float total = weight_from(task, level);
        s.smaller_weight = total > 0 ? weight_from(task, level + 1) / total : 0;
    }
    gobo_push(cmd, &s);
    gobo_chain_dispatch(cmd, &b->chain, id);
}

static const gobo_task_type bloom = {
    .size = sizeof(gobo_task_type),
    .id = "bloom",
    .doc = "Spreads a share of the light into a glow, conserving its energy",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = 100,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "bloom", .version = "1.0", .types = GOBO_TYPES(&bloom))
