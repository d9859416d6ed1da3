/* Light that the air scatters towards the camera. This file has the tables and what changes from
 * frame to frame; volume.c and froxels.c each record one method. */
#include "air.h"

#include <gobo/ext/past.h>

#include <math.h>

#include "surroundings.comp.h"

enum {
    METHOD_AUTO,
    METHOD_VOLUME,
    METHOD_FROXEL
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT};

static const gobo_param params[] = {
    [METHOD] = {.name = "method",
                .doc = "volume: sharp shafts from directional lights in even air. froxel: every "
                       "light, in any air. auto: volume where it will do",
                .type = GOBO_PARAM_ENUM,
                .choices = GOBO_NAMES("auto", "volume", "froxel"),
                .initial = "auto",
                .flags = GOBO_PARAM_REBUILD},
    [QUALITY] = {.name = "quality",
                 .doc = "How fine the volume's shadow map or the froxels are",
                 .type = GOBO_PARAM_ENUM,
                 .choices = GOBO_NAMES("low", "medium", "high"),
                 .initial = "medium",
                 .flags = GOBO_PARAM_REBUILD},
    [SCATTERING] = {.name = "scattering",
                    .doc = "The share of light that a metre of air scatters. -1: to suit the "
                           "scene's size, or 0.02 if `extinction` is set",
                    .type = GOBO_PARAM_COLOR,
                    .initial = "-1,-1,-1",
                    .min = -1,
                    .max = 1000},
    [EXTINCTION] = {.name = "extinction",
                    .doc = "The share of light that a metre of air takes out of the view. -1: to "
                           "suit the scene's size, or 0.02 if `scattering` is set",
                    .type = GOBO_PARAM_COLOR,
                    .initial = "-1,-1,-1",
                    .min = -1,
                    .max = 1000},
    [ANISOTROPY] = {.name = "anisotropy",
                    .doc = "Above 0, air glows most when you look towards the light",
                    .initial = "0.4",
                    .min = -0.99,
                    .max = 0.99},
    [MAX_DISTANCE] = {.name = "max_distance",
                      .doc = "How far from the camera the air ends. 0: to suit the scene's size, "
                             "or 40 if `scattering` or `extinction` is set",
                      .initial = "0",
                      .max = 100000},
    [AMBIENT] = {.name = "ambient",
                 .doc = "Light from all sides that casts no shadow, in nits",
                 .type = GOBO_PARAM_COLOR,
                 .initial = "0,0,0",
                 .max = 1e6},
    [SKY_LIGHT] = {.name = "sky_light",
                   .doc = "How much of the environment's light reaches the air",
                   .initial = "0",
                   .max = 1},
    [HEIGHT] = {.name = "height",
                .doc = "The Y above which the air thins",
                .initial = "0",
                .min = -1e6,
                .max = 1e6},
    [HEIGHT_FALLOFF] = {.name = "height_falloff",
                        .doc = "Froxels: the density is exp(-this x metres above `height`)",
                        .initial = "0",
                        .max = 100,
                        .flags = GOBO_PARAM_REBUILD},
    [NOISE] = {.name = "noise",
               .doc = "Froxels: how patchy the air is",
               .initial = "0",
               .max = 1,
               .flags = GOBO_PARAM_REBUILD},
    [NOISE_SIZE] = {.name = "noise_size",
                    .doc = "The size of the patches, in metres",
                    .initial = "3",
                    .min = 0.001,
                    .max = 10000},
    [WIND] = {.name = "wind",
              .doc = "How the patches drift, in metres a second",
              .type = GOBO_PARAM_VECTOR,
              .initial = "0.3,0.05,0.1",
              .min = -1000,
              .max = 1000},
    [TEMPORAL] = {.name = "temporal",
                  .doc = "Froxels: refine shadows with those of earlier frames",
                  .type = GOBO_PARAM_BOOL,
                  .initial = "true",
                  .flags = GOBO_PARAM_REBUILD},
};

/* How many frames history stands for at most: while the lights rest, and while they change. */
enum {
    STEADY_FRAMES = 15,
    CHANGING_FRAMES = 1
};

/* What the last frame left for the next. */
typedef struct state {
    uint64_t lights_version;
    air_slices slices;
    float eye[4];
    uint32_t frames; /* that history stands for */
} state;

void air_prepare_pass(gobo_task *task, gobo_pass pass, const gobo_shader *shader)
{
    air_build *self = task->build;
    uint32_t constants[sizeof self->grid / sizeof(uint32_t)];
    memcpy(constants, &self->grid, sizeof constants);
    gobo_read(task, pass, 0, gobo_input(task, DEPTH), .sampler = GOBO_SAMPLER_NEAREST);
    gobo_add_pipeline(task, pass, .compute = shader, .globals = AIR_GLOBALS, .constants = constants,
                      .constant_count = GOBO_COUNT(constants));
}

static void record_surroundings(gobo_task *task)
{
    air_build *self = task->build;
    self->surroundings = gobo_add_texture(task, .name = "surroundings", .shape = GOBO_SHAPE_3D,
                                          .width = 32, .height = 20, .layers = 16);
    gobo_pass pass = gobo_add_pass(task, .name = "surroundings", .id = PASS_SURROUNDINGS);
    air_prepare_pass(task, pass, &surroundings_comp);
    gobo_overwrite(task, pass, 1, self->surroundings);
    gobo_provide_global(task, AIR_SURROUNDINGS, self->surroundings, 0);
}

static gobo_status record(gobo_task *task)
{
    air_build *self = task->build;
    self->scene = gobo_scene_of(task);
    const gobo_scene_shape *shape = self->scene->shape(task);
    bool has_lamps = shape->lights[GOBO_LIGHT_POINT] || shape->lights[GOBO_LIGHT_SPOT];
    bool uneven = gobo_float(task, HEIGHT_FALLOFF) > 0 || gobo_float(task, NOISE) > 0;
    int32_t method = gobo_int(task, METHOD);
    gobo_resource output = gobo_effect_output(task);
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    self->grid.source_is_exposed =
        strcmp(gobo_info(task, gobo_input(task, SOURCE)).meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    self->grid.tinted_views = task->graph->find_global(task, GOBO_SHADOW_TINTS) != 0;
    self->grid.tinted_map = self->scene->can_hold(task, gobo_find(task, "scene_objects"),
                                                  &(gobo_filter){.kinds = GOBO_KIND_TRANSPARENT});
    if (task->graph->find_global(task, "bounced_light"))
        record_surroundings(task);

    if (method == METHOD_FROXEL || (method == METHOD_AUTO && (has_lamps || uneven))) {
        self->grid.uneven = uneven;
        self->grid.noisy = gobo_float(task, NOISE) > 0;
        air_record_froxels(task, output);
        return GOBO_OK;
    }
    if (has_lamps || uneven)
        gobo_log(task, GOBO_LOG_WARNING, "the method \"volume\" leaves out %s; \"froxel\" does not",
                 has_lamps ? "point and spot lights" : "height_falloff and noise");
    if (self->grid.tinted_map)
        air_record_fog_globals(task);
    air_record_volume(task, output);
    return GOBO_OK;
}

static float extent_of(const gobo_scene_state *scene)
{
    return hypotf(hypotf(scene->max[0] - scene->min[0], scene->max[1] - scene->min[1]),
                  scene->max[2] - scene->min[2]);
}

/* Slices are finest over the scene's own extent. The knee is a power of two, so that it stays put
 * while objects move. */
static air_slices choose_slices(const gobo_scene_state *scene, uint32_t count, float reach)
{
    float extent = extent_of(scene);
    extent = extent > 0 ? fminf(fmaxf(extent, reach / 512), reach) : reach;
    float knee = exp2f(roundf(log2f(extent / 4)));
    return (air_slices){(float)count, reach, knee,
                        count ? log2f(1 + reach / knee) / (float)count : 0};
}

static bool is_set(gobo_task *task, uint32_t coefficient)
{
    const float *color = gobo_vector(task, coefficient);
    return color[0] >= 0 || color[1] >= 0 || color[2] >= 0;
}

typedef struct default_air {
    float density, reach;
} default_air;

/* Air that suits the scene reaches across it, and is thicker for an eye inside: shafts need that in
 * a room, but it would veil a model. The reach goes in steps, so that history outlasts motion. */
static default_air choose_air(gobo_task *task, const gobo_scene_state *scene)
{
    const float depth_inside = 0.5f, depth_outside = 0.08f; /* optical, over the reach */
    const default_air in_metres = {0.02f, 40};
    float extent = extent_of(scene), outside = 0;
    if (is_set(task, SCATTERING) || is_set(task, EXTINCTION) || !(extent > 0))
        return in_metres;
    for (int i = 0; i < 3; i++) {
        float eye = task->camera->position[i];
        outside = hypotf(outside, eye - fminf(fmaxf(eye, scene->min[i]), scene->max[i]));
    }
    float reach = exp2f(ceilf(4 * log2f(extent + outside)) / 4);
    float inside = fmaxf(1 - 8 * outside / extent, 0);
    return (default_air){(depth_outside + inside * (depth_inside - depth_outside)) / reach, reach};
}

static float or_default(float value, float otherwise)
{
    return value < 0 ? otherwise : value;
}

static void read_params(gobo_task *task, air_settings *air, float density)
{
    air->anisotropy = gobo_float(task, ANISOTROPY);
    air->sky_light = gobo_float(task, SKY_LIGHT);
    air->height = gobo_float(task, HEIGHT);
    air->height_falloff = gobo_float(task, HEIGHT_FALLOFF);
    air->noise = gobo_float(task, NOISE);
    air->noise_frequency = 1 / (gobo_float(task, NOISE_SIZE) * NOISE_CELLS);
    for (int i = 0; i < 3; i++) {
        air->scattering[i] = or_default(gobo_vector(task, SCATTERING)[i], density);
        air->extinction[i] = or_default(gobo_vector(task, EXTINCTION)[i], density);
        air->ambient[i] = gobo_vector(task, AMBIENT)[i];
        air->drift[i] =
            fmodf(gobo_vector(task, WIND)[i] * task->frame->time * air->noise_frequency, 1);
    }
}

static void event(gobo_task *task, uint32_t id, const gobo_event *frame)
{
    (void)id, (void)frame;
    air_build *self = task->build;
    state *last = task->state;
    air_settings *air = &self->settings;
    const gobo_scene_state *scene = self->scene->state(task);
    default_air usual = choose_air(task, scene);
    read_params(task, air, usual.density);
    self->reach.v[0] =
        gobo_float(task, MAX_DISTANCE) > 0 ? gobo_float(task, MAX_DISTANCE) : usual.reach;
    air->slices = choose_slices(scene, self->grid.slices, self->reach.v[0]);
    memcpy(air->previous_eye, last->eye, sizeof last->eye);
    bool related = !(task->frame->flags & GOBO_FRAME_CUT) &&
                   air->slices.knee == last->slices.knee && air->slices.reach == last->slices.reach;
    uint32_t most = scene->lights_version == last->lights_version ? STEADY_FRAMES : CHANGING_FRAMES;
    last->frames = !related ? 0 : last->frames < most ? last->frames : most;

    last->lights_version = scene->lights_version;
    last->slices = air->slices;
    for (int i = 0; i < 4; i++)
        last->eye[i] =
            task->camera->orthographic ? -task->camera->view[4 * i + 2] : task->camera->position[i];
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    air_build *self = task->build;
    if (id == PASS_FILTER && self->history) {
        state *last = task->state;
        if (gobo_info(task, self->history).is_new)
            last->frames = 0;
        self->settings.history_weight = (float)last->frames / (float)(last->frames + 1);
        last->frames++;
    }
    gobo_push(cmd, &self->settings);
    if (id == PASS_APPLY || id == PASS_SURROUNDINGS)
        gobo_dispatch_over(cmd, id == PASS_APPLY ? self->screen : self->surroundings);
    else
        air_dispatch_froxels(&self->grid, cmd, id);
}

/* After this many frames, what history held before counts for less than 1/255. */
static void get_past(gobo_task *task, gobo_past *past)
{
    const air_build *self = task->build;
    if (self->history)
        past->frames = (uint32_t)ceilf(logf(255) / log1pf(1.0f / STEADY_FRAMES));
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

GOBO_PLUGIN(.name = "volumetric_lighting", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "volumetric_lighting",
                    .doc = "Shafts of light and fog: what the air scatters and absorbs",
                    .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = 300,
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(state), .build_size = sizeof(air_build), .record = record,
                    .event = event, .execute = execute, .extension = extension)))
