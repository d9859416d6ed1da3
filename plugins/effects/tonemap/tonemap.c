/* Turns scene light into display colour: exposure, a tone curve and dither.
 *
 * Automatic exposure stays on the GPU. One pass counts a histogram, a second derives the exposure
 * from it, and the curve uses that in the same frame, so the first picture is already right. */
#include <gobo/effect.h>
#include <gobo/ext/past.h>
#include <gobo/lighting.h>

#include <math.h>

#include "adapt.comp.h"
#include "histogram.comp.h"
#include "samples.comp.h"
#include "tonemap.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT
};

static const gobo_port ports[] = {
    {.name = "source",
     .doc = "The scene's light",
     .meaning = GOBO_MEANING_COLOR,
     .formats = GOBO_FORMATS_COLOR},
    {.name = "output",
     .doc = "Linear display colour",
     .meaning = GOBO_MEANING_DISPLAY_COLOR,
     .flags = GOBO_PORT_OUTPUT},
    {.name = "depth",
     .doc = "Tells the subject from the background, for automatic exposure",
     .meaning = GOBO_MEANING_SCREEN_DEPTH,
     .fallback = "scene_depth",
     .flags = GOBO_PORT_OPTIONAL},
};

enum {
    CURVE,
    EXPOSURE,
    AUTO_EXPOSURE,
    AUTO_RANGE,
    AUTO_SPEED,
    DITHER,
    DISPLAY
};

static const gobo_param params[] = {
    {.name = "curve",
     .type = GOBO_PARAM_ENUM,
     .initial = "aces",
     .choices = GOBO_NAMES("aces", "agx", "neutral", "reinhard", "none"),
     .doc = "Hill's ACES fit, AgX, Khronos PBR Neutral, x / (1 + x), or no curve and no clamp"},
    {.name = "exposure",
     .initial = "1",
     .min = 0,
     .max = 1e9,
     .doc = "Multiplies the light, on top of automatic exposure"},
    {.name = "auto_exposure",
     .type = GOBO_PARAM_BOOL,
     .initial = "false",
     .flags = GOBO_PARAM_REBUILD,
     .doc = "Exposes for the picture's midtones and highlights"},
    {.name = "auto_range",
     .type = GOBO_PARAM_VECTOR,
     .components = 2,
     .initial = "-32,12",
     .min = -32,
     .max = 32,
     .doc = "The least and the most that automatic exposure adds, in stops"},
    {.name = "auto_speed",
     .initial = "2",
     .min = 0,
     .max = 1000,
     .doc = "How fast automatic exposure follows a change, per second"},
    {.name = "dither",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .doc = "Hides the bands of 8-bit pictures; float pictures are never dithered"},
    {.name = "display",
     .type = GOBO_PARAM_ENUM,
     .initial = "srgb",
     .choices = GOBO_NAMES("srgb", "gamma_2_2"),
     .doc = "How the screen decodes sRGB values: by sRGB's curve, or by a plain power, which makes "
            "darks darker unless they are lifted for it"},
};

/* These match shaders/effects/tonemap/settings.glsl. */
enum {
    SLOT_DEPTH = 2,
    SLOT_SAMPLES = 2,
    SLOT_HISTOGRAM,
    SLOT_ADAPTED
};
enum {
    BINS = 256,
    METER_GROUPS = 16
};

typedef struct settings {
    float auto_range[2];
    float auto_speed;
    float exposure, to_light;
    int32_t curve;
    uint32_t automatic, is_new, dither, straight, for_power;
} settings;

enum {
    PASS_HISTOGRAM,
    PASS_ADAPT,
    PASS_CURVE
};

typedef struct build {
    gobo_resource adapted;
} build;

static void record_metering(gobo_task *task, gobo_resource source, gobo_resource adapted)
{
    gobo_resource histogram =
        gobo_add_buffer(task, .name = "histogram", .bytes = sizeof(uint32_t[2][BINS]));
    gobo_resource depth = gobo_input(task, DEPTH);
    const uint32_t has_depth = depth != 0;

    gobo_pass count = gobo_add_pass(task, .name = "histogram", .id = PASS_HISTOGRAM);
    gobo_read(task, count, GOBO_EFFECT_SOURCE, source);
    gobo_read(task, count, SLOT_DEPTH, has_depth ? depth : source);
    gobo_write(task, count, SLOT_HISTOGRAM, histogram);
    gobo_add_pipeline(task, count, .compute = &histogram_comp, .constants = &has_depth,
                      .constant_count = 1, .globals = GOBO_NAMES(GOBO_GROUND_PLANE));

    gobo_pass adapt = gobo_add_pass(task, .name = "adapt", .id = PASS_ADAPT);
    gobo_read(task, adapt, SLOT_HISTOGRAM, histogram);
    gobo_write(task, adapt, SLOT_ADAPTED, adapted);
    gobo_add_pipeline(task, adapt, .compute = &adapt_comp);
}

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    if (gobo_int(task, AUTO_EXPOSURE)) {
        b->adapted = gobo_add_buffer(task, .name = "adapted", .bytes = sizeof(float[4]),
                                     .keep = GOBO_KEEP_PERSISTENT);
        record_metering(task, source, b->adapted);
    }

    gobo_resource output = gobo_effect_output(task);
    task->graph->set_meaning(task, output, GOBO_MEANING_DISPLAY_COLOR);
    uint32_t samples = gobo_info(task, source).samples;
    gobo_pass pass = gobo_add_pass(task, .id = PASS_CURVE, .flags = GOBO_PASS_PER_PIXEL);
    if (samples > 1)
        gobo_use(task, pass, .resource = source, .flags = GOBO_USE_BIND | GOBO_USE_SAMPLES,
                 .slot = SLOT_SAMPLES);
    else
        gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    if (b->adapted)
        gobo_read(task, pass, SLOT_ADAPTED, b->adapted);
    gobo_add_pipeline(task, pass, .compute = samples > 1 ? &samples_comp : &tonemap_comp,
                      .constants = &samples, .constant_count = samples > 1);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *b = task->build;
    const float *range = gobo_vector(task, AUTO_RANGE);
    settings s = {
        .auto_range = {range[0], range[1]},
        .auto_speed = gobo_float(task, AUTO_SPEED),
        .exposure = gobo_float(task, EXPOSURE),
        .to_light = 1.0f / gobo_exposure_of(task, gobo_input(task, GOBO_EFFECT_SOURCE)),
        .curve = gobo_int(task, CURVE),
        .automatic = b->adapted != 0,
        .is_new = b->adapted && gobo_info(task, b->adapted).is_new,
        .dither = gobo_int(task, DITHER),
        .for_power = gobo_int(task, DISPLAY),
        .straight = gobo_is_straight(task, gobo_input(task, GOBO_EFFECT_SOURCE)),
    };
    gobo_push(cmd, &s);

    if (id == PASS_HISTOGRAM) {
        cmd->api->dispatch(cmd, METER_GROUPS, METER_GROUPS, 1);
    } else if (id == PASS_ADAPT) {
        cmd->api->dispatch(cmd, 1, 1, 1);
    } else {
        static const float no_stops[4];
        if (!b->adapted)
            gobo_bind_data(cmd, SLOT_ADAPTED, no_stops, sizeof no_stops);
        gobo_effect_dispatch(task, cmd);
    }
}

/* The exposure that a run starts with can be wrong by the whole range, and the error decays at
 * auto_speed until it is less than one 8-bit step. */
static void get_past(gobo_task *task, gobo_past *past)
{
    const float steps_per_stop = 80; /* near white, with no curve */
    const float *range = gobo_vector(task, AUTO_RANGE);
    float steps = steps_per_stop * fabsf(range[1] - range[0]), speed = gobo_float(task, AUTO_SPEED);
    if (!gobo_int(task, AUTO_EXPOSURE) || steps <= 1)
        return;
    if (speed > 0)
        past->seconds = logf(steps) / speed;
    else
        past->flags = GOBO_PAST_ALL;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

static const gobo_task_type tonemap = {
    .size = sizeof(gobo_task_type),
    .id = "tonemap",
    .doc = "Exposes the scene's light and maps it to the display's range",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = 400,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
    .extension = extension,
};

GOBO_PLUGIN(.name = "tonemap", .version = "1.0", .types = GOBO_TYPES(&tonemap))
