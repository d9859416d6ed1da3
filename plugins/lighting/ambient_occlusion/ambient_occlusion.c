/* Shades corners and contacts: Jimenez and others, "Practical Realtime Strategies for Accurate
 * Indirect Occlusion" (GTAO, 2016). It dims only the light that came from the environment. */
#include <gobo/chain.h>

#include "apply.comp.h"
#include "denoise.comp.h"
#include "horizons.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    NORMAL,
    AMBIENT,
    OCCLUSION
};

static const gobo_scene_output ambient = {
    .size = sizeof(gobo_scene_output),
    .name = "ambient",
    .meaning = "color.ambient",
    .format = GOBO_FORMAT_RGBA16F,
};

static const gobo_port ports[] = {
    GOBO_EFFECT_PORTS,
    GOBO_DEPTH_PORT,
    GOBO_NORMAL_PORT,
    {.name = "ambient",
     .doc = "The part of the colour that came from the environment",
     .meaning = GOBO_MEANING_COLOR,
     .fallback = "scene_ambient",
     .formats = GOBO_FORMATS_COLOR},
    {.name = "output_occlusion",
     .doc = "In red, how open each surface is, from 0 to 1",
     .flags = GOBO_PORT_OUTPUT},
};

enum {
    RADIUS,
    INTENSITY,
    DIRECT,
    QUALITY
};

static const gobo_param params[] = {
    {.name = "radius",
     .initial = "0",
     .min = 0,
     .max = 1e9,
     .doc = "How far occluders count, in the scene's units; 0: an eighth of the view's height"},
    {.name = "intensity",
     .initial = "1.3",
     .min = 0,
     .max = 8,
     .doc = "An exponent on the openness; 1 is physical"},
    {.name = "direct",
     .initial = "0",
     .min = 0,
     .max = 1,
     .doc = "How much all other light is dimmed too, for a stylised look"},
    {.name = "quality",
     .type = GOBO_PARAM_ENUM,
     .initial = "medium",
     .flags = GOBO_PARAM_REBUILD,
     .choices = GOBO_NAMES("low", "medium", "high"),
     .doc = "More samples; high also works at the scene's full size"},
};

static const struct {
    float scale;
    uint32_t slices, steps;
} qualities[] = {{0.5f, 1, 5}, {0.5f, 2, 7}, {1.0f, 3, 10}};

/* Below this height, half the size would be too coarse for any quality. */
enum {
    SMALL_PICTURE = 540
};

/* The chain's passes come first. */
enum {
    PASS_OPEN = GOBO_CHAIN_PASSES
};

/* Matches shaders/lighting/ambient_occlusion/settings.glsl. */
typedef struct settings {
    float radius, intensity, direct;
    uint32_t slices, steps;
} settings;

static gobo_status declare(gobo_task *task)
{
    task->graph->require_scene_output(task, &ambient);
    return GOBO_OK;
}

static gobo_pass add_step(gobo_task *task, const char *name, const gobo_shader *shader,
                          gobo_resource source, gobo_resource result)
{
    gobo_pass pass = gobo_chain_add(task, task->build, name, shader, source, result);
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
    gobo_read(task, pass, NORMAL, gobo_input(task, NORMAL));
    return pass;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource depth = gobo_input(task, DEPTH);
    bool small = gobo_info(task, depth).height <= SMALL_PICTURE;
    float scale = small ? 1.0f : qualities[gobo_int(task, QUALITY)].scale;
    gobo_resource noisy = gobo_add_texture(task, .name = "noisy", .like = depth, .scale = scale,
                                           .format = GOBO_FORMAT_RG32F);
    gobo_resource occlusion = gobo_add_texture(task, .name = "occlusion", .like = depth,
                                               .scale = scale, .format = GOBO_FORMAT_R16F);
    gobo_resolve(task, OCCLUSION, occlusion);

    add_step(task, "horizons", &horizons_comp, depth, noisy);
    add_step(task, "denoise", &denoise_comp, noisy, occlusion);
    gobo_pass apply = add_step(task, "apply", &apply_comp, gobo_input(task, GOBO_EFFECT_SOURCE),
                               gobo_effect_output(task));
    gobo_read(task, apply, AMBIENT, gobo_input(task, AMBIENT));
    gobo_read(task, apply, OCCLUSION, occlusion);

    gobo_pass open = gobo_add_pass(task, .name = "all open", .kind = GOBO_PASS_TRANSFER,
                                   .id = PASS_OPEN, .flags = GOBO_PASS_WHEN_DISABLED);
    gobo_use(task, open, .access = GOBO_COPY_TARGET, .resource = occlusion,
             .flags = GOBO_USE_OVERWRITE);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    if (id == PASS_OPEN) {
        cmd->api->clear(cmd, gobo_output(task, OCCLUSION), (const float[]){1, 1, 1, 1});
        return;
    }
    settings s = {
        .radius = gobo_float(task, RADIUS),
        .intensity = gobo_float(task, INTENSITY),
        .direct = gobo_float(task, DIRECT),
        .slices = qualities[gobo_int(task, QUALITY)].slices,
        .steps = qualities[gobo_int(task, QUALITY)].steps,
    };
    gobo_push(cmd, &s);
    gobo_chain_dispatch(cmd, task->build, id);
}

static const gobo_task_type ambient_occlusion = {
    .size = sizeof(gobo_task_type),
    .id = "ambient_occlusion",
    .doc = "Dims the environment's light in corners and contacts (GTAO)",
    .stage = GOBO_STAGE_AFTER_OPAQUE,
    .priority = -200,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(gobo_chain),
    .declare = declare,
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "ambient_occlusion", .version = "1.0", .types = GOBO_TYPES(&ambient_occlusion))
