/* Smears each surface along its motion while the shutter is open. Tiles tell a pixel what could
 * move over it, as in McGuire and others, "A Reconstruction Filter for Plausible Motion Blur"
 * (2012). */
#include <gobo/chain.h>

#include "gather.comp.h"
#include "spread_tiles.comp.h"
#include "streaks.comp.h"
#include "tiles.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    VELOCITY
};
enum {
    SLOT_STREAKS = GOBO_EFFECT_NEXT,
    SLOT_TILES
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_VELOCITY_PORT};

enum {
    SHUTTER,
    MAX_BLUR,
    SAMPLES
};

static const gobo_param params[] = {
    {.name = "shutter",
     .initial = "0.5",
     .min = 0,
     .max = 16,
     .doc = "How long the shutter is open, in frames; 0.5 is film's 180 degrees"},
    {.name = "max_blur",
     .initial = "0.1",
     .min = 0,
     .max = 0.25,
     .doc = "The longest streak, as a share of the picture's height"},
    {.name = "samples",
     .type = GOBO_PARAM_INT,
     .initial = "32",
     .min = 4,
     .max = 256,
     .doc = "The most reads for one streak"},
};

enum {
    TILE_SIZE = 16
};

/* Matches shaders/effects/motion_blur/settings.glsl. */
typedef struct settings {
    float shutter, max_blur;
    int32_t samples;
} settings;

static gobo_status record(gobo_task *task)
{
    gobo_chain *chain = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource streaks =
        gobo_add_texture(task, .name = "streaks", .like = source, .format = GOBO_FORMAT_RGBA16F);
    gobo_resource tiles = gobo_add_texture(task, .name = "tiles", .like = source,
                                           .format = GOBO_FORMAT_RG16F, .scale = 1.0f / TILE_SIZE);
    gobo_resource nearby = gobo_add_texture(task, .name = "nearby tiles", .like = tiles);

    gobo_pass pass =
        gobo_chain_add(task, chain, "streaks", &streaks_comp, gobo_input(task, VELOCITY), streaks);
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));

    gobo_chain_add(task, chain, "tiles", &tiles_comp, streaks, tiles);
    pass = gobo_chain_add(task, chain, "spread tiles", &spread_tiles_comp, tiles, nearby);
    gobo_read(task, pass, SLOT_STREAKS, streaks);

    pass = gobo_chain_add(task, chain, "gather", &gather_comp, source, gobo_effect_output(task));
    gobo_read(task, pass, SLOT_STREAKS, streaks);
    gobo_read(task, pass, SLOT_TILES, nearby);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    bool cut = task->frame->flags & GOBO_FRAME_CUT;
    settings s = {
        .shutter = cut ? 0 : gobo_float(task, SHUTTER),
        .max_blur = gobo_float(task, MAX_BLUR),
        .samples = gobo_int(task, SAMPLES),
    };
    gobo_push(cmd, &s);
    gobo_chain_dispatch(cmd, task->build, id);
}

static const gobo_task_type motion_blur = {
    .size = sizeof(gobo_task_type),
    .id = "motion_blur",
    .doc = "Streaks whatever moved since the last frame, the sky included",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = -100,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(gobo_chain),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "motion_blur", .version = "1.0", .types = GOBO_TYPES(&motion_blur))
