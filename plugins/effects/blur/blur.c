/* A Gaussian blur whose cost does not grow with its radius. A wide blur has no fine detail, so each
 * direction is evaluated only at points half a radius apart, and the last pass interpolates. */
#include <gobo/chain.h>

#include <math.h>

#include "enlarge.comp.h"
#include "gaussian.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    RADIUS
};

static const gobo_param params[] = {
    {.name = "radius",
     .initial = "4",
     .min = 0,
     .max = 1000,
     .doc = "The Gaussian's standard deviation in pixels, as in CSS"},
};

enum {
    PASS_X,
    PASS_Y,
    PASS_ENLARGE
};
enum {
    GROUP_SIZE = 8
};

/* Matches shaders/effects/blur/settings.glsl. */
typedef struct settings {
    uint32_t points[2];
    float sigma[2];
    uint32_t axis, straight;
} settings;

static gobo_status record(gobo_task *task)
{
    gobo_chain *chain = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource output = gobo_effect_output(task);
    gobo_resource across = gobo_add_texture(task, .name = "across", .like = output);
    gobo_resource both = gobo_add_texture(task, .name = "both", .like = output);
    gobo_chain_add(task, chain, "x", &gaussian_comp, source, across);
    gobo_chain_add(task, chain, "y", &gaussian_comp, across, both);
    gobo_chain_add(task, chain, "enlarge", &enlarge_comp, both, output);
    return GOBO_OK;
}

static settings plan(float sigma, const uint32_t size[2])
{
    const float least_spacing = 1.5f; /* any closer, and skipping texels saves nothing */
    settings s = {.points = {size[0], size[1]}, .sigma = {sigma, sigma}};
    if (sigma < 2 * least_spacing)
        return s;
    for (int axis = 0; axis < 2; axis++) {
        float length = (float)size[axis];
        float own = fminf(sigma, 2 * length); /* by then the picture is flat */
        s.points[axis] = (uint32_t)fminf(fmaxf(ceilf(2 * length / own), 2), length);
        /* The interpolating spline adds a variance of its own. */
        float spacing = length / (float)s.points[axis];
        s.sigma[axis] = sqrtf(own * own - spacing * spacing / 3);
    }
    return s;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource_info info = gobo_info(task, source);
    float sigma = gobo_float(task, RADIUS) * gobo_texels_per_pixel(task, source);
    settings s = plan(sigma, (const uint32_t[]){info.width, info.height});
    s.axis = id == PASS_Y;
    s.straight = id != PASS_Y && gobo_is_straight(task, source);
    gobo_push(cmd, &s);

    uint32_t width = id == PASS_ENLARGE ? info.width : s.points[0];
    uint32_t height = id == PASS_Y ? s.points[1] : info.height;
    cmd->api->dispatch(cmd, (width + GROUP_SIZE - 1) / GROUP_SIZE,
                       (height + GROUP_SIZE - 1) / GROUP_SIZE, 1);
}

static const gobo_task_type blur = {
    .size = sizeof(gobo_task_type),
    .id = "blur",
    .doc = "A Gaussian blur of any radius, conserving energy",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(gobo_chain),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "blur", .version = "1.0", .types = GOBO_TYPES(&blur))
