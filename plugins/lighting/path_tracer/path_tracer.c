/* A progressive path tracer with the materials and lights of object_renderer. Paths add up for as
 * long as nothing changes. A pixel's nth path is always the same, so every run that gets to
 * `most_samples` ends with the same picture. */
#include <gobo/effect.h>
#include <gobo/ext/past.h>
#include <gobo/ext/scene_data.h>
#include <gobo/rays.h>

#include <math.h>

#include "filter.comp.h"
#include "sky.comp.h"
#include "trace_hardware.comp.h"
#include "trace_plain.comp.h"
#include "trace_textured.comp.h"

static const gobo_port ports[] = {
    [GOBO_EFFECT_SOURCE] = {.name = "source",
                            .doc = "The background",
                            .formats = GOBO_FORMATS_COLOR},
    [GOBO_EFFECT_OUTPUT] = {.name = "output",
                            .doc = "The scene's light, over it",
                            .meaning = GOBO_MEANING_SCENE_COLOR,
                            .flags = GOBO_PORT_OUTPUT},
};

enum {
    SAMPLES,
    MOST_SAMPLES,
    BOUNCES,
    DENOISE
};

static const gobo_param params[] = {
    [SAMPLES] = {.name = "samples",
                 .doc =
                     "Paths for each pixel in a frame; 0: as many as suit the device and the size",
                 .type = GOBO_PARAM_INT,
                 .initial = "0",
                 .max = 1024,
                 .flags = GOBO_PARAM_REBUILD},
    [MOST_SAMPLES] = {.name = "most_samples",
                      .doc = "A pixel is finished once it has this many",
                      .type = GOBO_PARAM_INT,
                      .initial = "2048",
                      .min = 1,
                      .max = 1 << 20},
    [BOUNCES] = {.name = "bounces",
                 .doc = "The most surfaces that a path goes on from; 1 is direct light alone",
                 .type = GOBO_PARAM_INT,
                 .initial = "16",
                 .min = 1,
                 .max = 32},
    [DENOISE] = {.name = "denoise",
                 .doc = "How much of the remaining noise is smoothed away",
                 .initial = "1",
                 .max = 2},
};

enum {
    SUMS = 3, /* of light, albedo and normals, in slots from 1 */
    SLOT_EARLIER = SUMS + 1,
    SLOT_BACKGROUND,
    SKY_BYTES = 4 + 4 * 64 * 32,
    FILTER_STEPS = 5,
    SAMPLES_PER_PASS = 4, /* drivers end a dispatch that runs long */
};

/* The ids of the passes. The last kind is one for each SAMPLES_PER_PASS. */
enum {
    PASS_SKY,
    PASS_FILTER,
    PASS_TRACE = PASS_FILTER + FILTER_STEPS
};

/* As in settings.glsl. */
typedef struct settings {
    uint32_t restarts, samples, most_samples, bounces;
    int32_t stride;
    float denoise;
} settings;

/* All that the sums depend on, except the environment's parameters, which sky.comp watches. */
typedef struct recipe {
    uint64_t objects, lights, environment;
    uint32_t view[16], exposure; /* the bits of floats */
    uint32_t width, height, transparent;
    int32_t bounces, most_samples;
} recipe;

typedef struct build {
    const gobo_scene_data_api *scene;
    gobo_resource sums[SUMS];
    uint32_t samples;
} build;

static uint32_t choose_samples(gobo_task *task)
{
    const double most = 32, paths = task->gpu->is_software(task) ? 1.5e5 : 8e6;
    gobo_resource_info size = gobo_info(task, gobo_input(task, GOBO_EFFECT_SOURCE));
    int32_t given = gobo_int(task, SAMPLES);
    return (uint32_t)(given ? given : fmin(ceil(paths / size.width / size.height), most));
}

static void record_tracing(gobo_task *task)
{
    const build *self = task->build;
    gobo_resource sky =
        gobo_add_buffer(task, .name = "sky", .bytes = SKY_BYTES, .keep = GOBO_KEEP_PERSISTENT);
    gobo_pass pass = gobo_add_pass(task, .name = "sky", .id = PASS_SKY);
    gobo_write(task, pass, 0, sky);
    gobo_add_pipeline(task, pass, .compute = &sky_comp, .globals = GOBO_NAMES("environment"));
    for (uint32_t first = 0; first < self->samples; first += SAMPLES_PER_PASS) {
        char name[24];
        snprintf(name, sizeof name, "paths from %u", (unsigned)first);
        pass = gobo_add_pass(task, .name = name, .id = PASS_TRACE + first);
        gobo_read(task, pass, 0, sky);
        for (uint32_t i = 0; i < SUMS; i++)
            gobo_write(task, pass, 1 + i, self->sums[i]);
        gobo_add_ray_pipeline(task, pass, GOBO_RAY_SHADERS(trace),
                              GOBO_DESC(gobo_pipeline_desc, .constants = &(uint32_t){first == 0},
                                        .constant_count = 1,
                                        .globals = GOBO_NAMES(GOBO_RAYS_GLOBALS, "environment")));
    }
}

static void record_filter(gobo_task *task, gobo_resource output)
{
    const build *self = task->build;
    gobo_resource earlier = self->sums[0];
    for (uint32_t step = 0; step < FILTER_STEPS; step++) {
        const uint32_t ends[] = {step == 0, step == FILTER_STEPS - 1};
        char name[16];
        snprintf(name, sizeof name, "filter %u", (unsigned)step);
        gobo_resource result =
            ends[1] ? output : gobo_add_texture(task, .name = name, .like = self->sums[0]);
        gobo_pass pass = gobo_add_pass(task, .name = name, .id = PASS_FILTER + step);
        gobo_overwrite(task, pass, 0, result);
        for (uint32_t i = 0; i < SUMS; i++)
            gobo_read(task, pass, 1 + i, self->sums[i], .sampler = GOBO_SAMPLER_NEAREST);
        gobo_read(task, pass, SLOT_EARLIER, earlier, .sampler = GOBO_SAMPLER_NEAREST);
        gobo_read(task, pass, SLOT_BACKGROUND, gobo_input(task, GOBO_EFFECT_SOURCE),
                  .sampler = GOBO_SAMPLER_NEAREST);
        gobo_add_pipeline(task, pass, .compute = &filter_comp, .constants = ends,
                          .constant_count = GOBO_COUNT(ends));
        earlier = result;
    }
}

static gobo_status record(gobo_task *task)
{
    static const char *const names[SUMS] = {"light", "albedo", "normals"};
    build *self = task->build;
    self->scene = gobo_scene_data_of(task);
    if (!gobo_prepare_rays(task))
        return gobo_fail_with(task, GOBO_ERROR_LIMIT,
                              "the scene has too many triangles for rays on this device");
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    for (uint32_t i = 0; i < SUMS; i++)
        self->sums[i] =
            gobo_add_texture(task, .name = names[i], .like = source, .samples = 1,
                             .format = GOBO_FORMAT_RGBA32F, .keep = GOBO_KEEP_PERSISTENT);
    self->samples = choose_samples(task);
    record_tracing(task);
    record_filter(task, gobo_effect_output(task));
    return GOBO_OK;
}

static bool restarts(gobo_task *task)
{
    const build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    gobo_resource_info sums = gobo_info(task, self->sums[0]);
    recipe now = {scene->objects_version,
                  scene->lights_version,
                  scene->environment_version,
                  .width = sums.width,
                  .height = sums.height,
                  .transparent = task->frame->flags & GOBO_FRAME_TRANSPARENT,
                  .bounces = gobo_int(task, BOUNCES),
                  .most_samples = gobo_int(task, MOST_SAMPLES)};
    memcpy(now.view, task->camera->steady_view_projection, sizeof now.view);
    memcpy(&now.exposure, &task->frame->pre_exposure, sizeof now.exposure);
    bool changed = memcmp(&now, task->state, sizeof now) != 0;
    memcpy(task->state, &now, sizeof now);
    return changed || sums.is_new || task->frame->flags & GOBO_FRAME_CUT;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    if (id == PASS_SKY) {
        cmd->api->dispatch(cmd, 1, 1, 1);
        return;
    }
    uint32_t left = self->samples - (id - PASS_TRACE);
    settings now = {.restarts = id == PASS_TRACE && restarts(task),
                    .samples = left < SAMPLES_PER_PASS ? left : SAMPLES_PER_PASS,
                    .most_samples = (uint32_t)gobo_int(task, MOST_SAMPLES),
                    .bounces = (uint32_t)gobo_int(task, BOUNCES),
                    .stride = id < PASS_TRACE ? 1 << (id - PASS_FILTER) : 0,
                    .denoise = gobo_float(task, DENOISE)};
    gobo_push(cmd, &now);
    gobo_dispatch_over(cmd, self->sums[0]);
}

static void get_past(gobo_task *task, gobo_past *past)
{
    const build *self = task->build;
    past->frames = ((uint32_t)gobo_int(task, MOST_SAMPLES) - 1) / self->samples;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

GOBO_PLUGIN(.name = "path_tracer", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE_DATA),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "path_tracer", .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = -400,
                    .doc = "Draws the scene by tracing paths of light, which add up while nothing "
                           "changes",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(recipe), .build_size = sizeof(build), .record = record,
                    .execute = execute, .extension = extension)))
