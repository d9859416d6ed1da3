/* Turns the environment image, or a sky made for the scene's sun, into light for materials: the
 * global "environment" of <gobo/environment.glsl>. The results are persistent, and every pass is
 * conditional, so a frame in which nothing changed does no work. */
#include <gobo/ext/scene.h>

#include <math.h>

#include "atmosphere.comp.h"
#include "capture.comp.h"
#include "halve.comp.h"
#include "prefilter.comp.h"

enum {
    OUTPUT
};
enum {
    INTENSITY,
    LUMINANCE,
    TURN
};
enum {
    SOURCE_SLOT,
    RESULT_SLOT
};

/* The ids of the passes. Halving into mip m is PASS_HALVE + m. */
enum {
    PASS_SKY,
    PASS_CAPTURE,
    PASS_PREFILTER,
    PASS_DARKEN,
    PASS_HALVE
};

enum {
    PANORAMA_WIDTH = 64,
    PANORAMA_HEIGHT = 128,
    SMALL_CUBE_SIZE = 64,
    SMALL_CUBE_MIPS = 4,
    LARGE_CUBE_SIZE = 256,
    LARGE_CUBE_MIPS = 5, /* with one more, diffuse light from small lamps would be 5% out */
    SKY_SAMPLES = 48,    /* enough for a smooth sky, which a moving sun changes every frame */
    MOST_SAMPLES = 1024,
};

static const gobo_port ports[] = {
    [OUTPUT] = {.name = "output",
                .doc = "The blurred cube, which is also the global binding environment",
                .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
};

static const gobo_param params[] = {
    [INTENSITY] = {.name = "intensity",
                   .doc = "Multiplies the light that it gives, but not the background",
                   .initial = "1",
                   .max = 1e6},
    [LUMINANCE] = {.name = "luminance",
                   .doc = "The built-in sky's mean, in nits; 0: it follows the sun, or is 1",
                   .initial = "0",
                   .max = 1e6},
    [TURN] = {.name = "turn",
              .doc = "Degrees about the vertical, for its light, its sun and the background",
              .initial = "0"},
};

/* All that a result depends on. */
typedef struct recipe {
    uint64_t environment_version; /* 0: nothing has been made */
    float values[9];
} recipe;

typedef struct state {
    recipe panorama, cube;
} state;

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource panorama; /* of the built-in sky */
    gobo_resource sharp, cube;
    uint32_t mips;
} build;

typedef struct push {
    float luminance, intensity, roughness;
    uint32_t samples;
    float fading;
} push;

static gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, const gobo_shader *shader)
{
    const build *self = task->build;
    uint32_t from_image = !self->panorama;
    gobo_pass pass = gobo_add_pass(task, .name = name, .id = id, .flags = GOBO_PASS_CONDITIONAL);
    gobo_add_pipeline(task, pass, .compute = shader, .constants = &from_image,
                      .constant_count = id == PASS_CAPTURE);
    return pass;
}

static gobo_resource add_sky(gobo_task *task)
{
    build *self = task->build;
    self->panorama = gobo_add_texture(task, .name = "sky", .width = PANORAMA_WIDTH,
                                      .height = PANORAMA_HEIGHT, .keep = GOBO_KEEP_PERSISTENT);
    gobo_overwrite(task, add_pass(task, PASS_SKY, "sky", &atmosphere_comp), RESULT_SLOT,
                   self->panorama);
    gobo_provide_global(task, "sky", self->panorama, 0);
    return self->panorama;
}

/* The unblurred cube, with the mips that the prefilter reads. */
static void add_capture(gobo_task *task, gobo_resource source, uint32_t size)
{
    build *self = task->build;
    uint32_t mips = self->mips + 1;
    self->sharp = gobo_add_texture(task, .name = "sharp", .shape = GOBO_SHAPE_CUBE, .width = size,
                                   .height = size, .mips = mips);
    gobo_pass pass = add_pass(task, PASS_CAPTURE, "capture", &capture_comp);
    gobo_read(task, pass, SOURCE_SLOT, source, .sampler = self->panorama ? 0 : GOBO_SAMPLER_REPEAT);
    gobo_overwrite(task, pass, RESULT_SLOT, self->sharp);
    for (uint32_t mip = 1; mip < mips; mip++) {
        char name[24];
        snprintf(name, sizeof name, "mip %u", (unsigned)mip);
        pass = add_pass(task, PASS_HALVE + mip, name, &halve_comp);
        gobo_read(task, pass, SOURCE_SLOT, self->sharp, .mip = mip - 1, .mips = 1);
        gobo_overwrite(task, pass, RESULT_SLOT, self->sharp, .mip = mip);
    }
}

static void add_prefilter(gobo_task *task, uint32_t size)
{
    build *self = task->build;
    self->cube = gobo_add_texture(task, .name = "cube", .shape = GOBO_SHAPE_CUBE, .width = size,
                                  .height = size, .mips = self->mips, .keep = GOBO_KEEP_PERSISTENT);
    gobo_pass pass = add_pass(task, PASS_PREFILTER, "prefilter", &prefilter_comp);
    gobo_read(task, pass, SOURCE_SLOT, self->sharp);
    for (uint32_t mip = 0; mip < self->mips; mip++)
        gobo_use(task, pass, .access = GOBO_WRITE, .flags = GOBO_USE_OVERWRITE,
                 .resource = self->cube, .mip = mip);

    pass = gobo_add_pass(task, .name = "darken", .id = PASS_DARKEN, .kind = GOBO_PASS_TRANSFER,
                         .flags = GOBO_PASS_WHEN_DISABLED | GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .flags = GOBO_USE_OVERWRITE,
             .resource = self->cube, .mips = self->mips);
}

static void turn(gobo_task *task, gobo_daylight *daylight)
{
    const float radians_per_degree = 0.017453293f;
    daylight->environment_turn += gobo_float(task, TURN) * radians_per_degree;
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    uint32_t sky = self->scene->shape(task)->sky;
    if (sky == GOBO_SKY_NONE)
        return GOBO_OK;
    gobo_scene_data_of(task)->adjust_daylight(task, turn);

    gobo_resource source =
        sky == GOBO_SKY_IMAGE ? gobo_find(task, "scene_environment") : add_sky(task);
    bool is_smooth = gobo_info(task, source).width <= 4 * SMALL_CUBE_SIZE;
    uint32_t size = is_smooth ? SMALL_CUBE_SIZE : LARGE_CUBE_SIZE;
    self->mips = is_smooth ? SMALL_CUBE_MIPS : LARGE_CUBE_MIPS;
    add_capture(task, source, size);
    add_prefilter(task, size);
    gobo_provide_global(task, "environment", self->cube, 0);
    gobo_resolve(task, OUTPUT, self->cube);
    return GOBO_OK;
}

static recipe current_recipe(gobo_task *task)
{
    const build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    recipe now = {scene->environment_version,
                  {gobo_float(task, INTENSITY), gobo_float(task, LUMINANCE)}};
    if (self->panorama) {
        memcpy(&now.values[2], scene->sun_direction, sizeof scene->sun_direction);
        if (scene->sun != GOBO_NO_LIGHT) {
            memcpy(&now.values[5], scene->lights[scene->sun].color, 3 * sizeof(float));
            now.values[8] = 1.0f;
        }
    }
    return now;
}

static gobo_bool has_work(gobo_task *task, uint32_t id)
{
    const build *self = task->build;
    const state *made = task->state;
    if (id == PASS_DARKEN)
        return made->cube.environment_version != 0;
    const recipe *last = id == PASS_SKY ? &made->panorama : &made->cube;
    recipe now = current_recipe(task);
    bool changed = now.environment_version != last->environment_version;
    for (uint32_t i = 0; i < GOBO_COUNT(now.values); i++)
        changed = changed || now.values[i] != last->values[i];
    return changed || gobo_info(task, id == PASS_SKY ? self->panorama : self->cube).is_new;
}

/* A wider lobe needs more samples, and its smaller mip can afford them. */
static void prefilter(const build *self, gobo_cmd *cmd)
{
    /* In a scene, much of the shade's light has bounced off something, and is less blue than the
     * sky that a mirror shows. */
    const float sky_fading = 0.7f;
    for (uint32_t mip = 0; mip < self->mips; mip++) {
        uint32_t samples = self->panorama ? SKY_SAMPLES : MOST_SAMPLES >> (self->mips - 1 - mip);
        push blur = {.roughness = powf((float)mip / (float)(self->mips - 1), 1.5f),
                     .samples = mip == 0   ? 0
                                : mip == 1 ? samples / 2
                                           : samples};
        blur.fading = self->panorama ? sky_fading * blur.roughness : 0;
        cmd->api->bind(cmd, RESULT_SLOT, GOBO_REGION(self->cube, .mip = mip), 0);
        gobo_push(cmd, &blur);
        cmd->api->dispatch_over(cmd, self->cube, mip);
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    state *made = task->state;
    push light = {gobo_float(task, LUMINANCE), gobo_float(task, INTENSITY)};
    switch (id) {
    case PASS_SKY:
        gobo_push(cmd, &light.luminance);
        gobo_dispatch_over(cmd, self->panorama);
        made->panorama = current_recipe(task);
        break;
    case PASS_CAPTURE:
        gobo_push(cmd, &light);
        gobo_dispatch_over(cmd, self->sharp);
        break;
    case PASS_PREFILTER:
        prefilter(self, cmd);
        made->cube = current_recipe(task);
        break;
    case PASS_DARKEN:
        cmd->api->clear(cmd, self->cube, (const float[4]){0});
        made->cube = (recipe){0};
        break;
    default: cmd->api->dispatch_over(cmd, self->sharp, id - PASS_HALVE);
    }
}

GOBO_PLUGIN(.name = "environment", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "environment", .stage = GOBO_STAGE_BEFORE_OPAQUE,
                    .doc = "Lights later materials with the environment image or a built-in sky",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(state), .build_size = sizeof(build), .record = record,
                    .condition = has_work, .execute = execute)))
