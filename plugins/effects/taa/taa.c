/* Temporal anti-aliasing and upscaling. The camera is shifted a little each frame, and the samples
 * are gathered in a history of the output's size, whatever the scene's `resolution` is. */
#include <gobo/effect.h>
#include <gobo/ext/past.h>

#include <math.h>

#include "meter.comp.h"
#include "resize.comp.h"
#include "taa.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    VELOCITY,
    SLOT_OLD_COLOR,
    SLOT_OLD_TRUST,
    SLOT_COLOR,
    SLOT_TRUST,
    SLOT_METER
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_VELOCITY_PORT};

enum {
    FRAMES,
    FILTER_WIDTH,
    TAME_HIGHLIGHTS
};

static const gobo_param params[] = {
    {.name = "frames",
     .initial = "20",
     .min = 1,
     .max = 64,
     .doc = "About how many frames are blended; fewer in motion, and more in a still"},
    {.name = "filter_width",
     .initial = "1",
     .min = 0.5,
     .max = 2,
     .doc = "The size of a pixel's footprint: less is sharper, more is smoother"},
    {.name = "tame_highlights",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .doc = "Keeps edges smooth against light far above white; false conserves all energy"},
};

enum {
    PASS_METER,
    PASS_BLEND,
    PASS_RESIZE
};

typedef struct build {
    gobo_resource history;
} build;

/* Matches shaders/effects/taa/taa.comp. */
typedef struct settings {
    float frames, filter_width;
    float history_gain;
    uint32_t has_history, tame_highlights;
} settings;

static gobo_status declare(gobo_task *task)
{
    task->graph->require_jitter(task);
    return GOBO_OK;
}

/* A texture like the source, but as large as it would be at a `resolution` of 1. */
static gobo_resource add_upscaled(gobo_task *task, const char *name, gobo_format format,
                                  const char *meaning, uint32_t keep)
{
    gobo_resource_info source = gobo_info(task, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_texture_desc desc = {
        .size = sizeof desc, .name = name, .format = format, .meaning = meaning, .keep = keep};
    if (source.sizing == GOBO_SIZE_FIXED) {
        desc.width = source.width;
        desc.height = source.height;
    } else {
        desc.sizing = GOBO_SIZE_OUTPUT;
        desc.scale = source.scale;
    }
    return task->graph->add_texture(task, &desc);
}

static gobo_resource record_meter(gobo_task *task)
{
    gobo_resource meter = gobo_add_buffer(task, .name = "white", .bytes = sizeof(float[4]));
    gobo_pass pass = gobo_add_pass(task, .name = "meter", .id = PASS_METER);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
    gobo_overwrite(task, pass, SLOT_METER, meter);
    gobo_add_pipeline(task, pass, .compute = &meter_comp);
    return meter;
}

static void record_disabled(gobo_task *task, gobo_resource output)
{
    gobo_pass pass = gobo_add_pass(task, .name = "pass through", .id = PASS_RESIZE,
                                   .flags = GOBO_PASS_WHEN_DISABLED);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    gobo_add_pipeline(task, pass, .compute = &resize_comp);
}

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    const char *meaning = gobo_info(task, source).meaning;

    /* The output is not the history itself, so that later tasks may draw on it. */
    gobo_resource output =
        add_upscaled(task, "output", GOBO_FORMAT_RGBA16F, meaning, GOBO_KEEP_TRANSIENT);
    b->history = add_upscaled(task, "history", GOBO_FORMAT_RGBA16F, meaning, GOBO_KEEP_HISTORY);
    gobo_resource trust = add_upscaled(task, "trust", GOBO_FORMAT_RGBA16F, NULL, GOBO_KEEP_HISTORY);
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, output);
    record_disabled(task, output);

    gobo_resource meter = record_meter(task);
    gobo_pass pass = gobo_add_pass(task, .id = PASS_BLEND);
    gobo_read(task, pass, SLOT_METER, meter);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
    gobo_read(task, pass, VELOCITY, gobo_input(task, VELOCITY));
    gobo_read(task, pass, SLOT_OLD_COLOR, gobo_previous(task, b->history));
    gobo_read(task, pass, SLOT_OLD_TRUST, gobo_previous(task, trust));
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    gobo_overwrite(task, pass, SLOT_COLOR, b->history);
    gobo_overwrite(task, pass, SLOT_TRUST, trust);
    gobo_add_pipeline(task, pass, .compute = &taa_comp, .globals = GOBO_NAMES("mixed_motion"));
    return GOBO_OK;
}

static void push_settings(gobo_task *task, gobo_cmd *cmd)
{
    const build *b = task->build;
    const gobo_frame_block *frame = task->frame;
    gobo_resource_info history = gobo_info(task, b->history);
    bool pre_exposed = strcmp(history.meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    settings s = {
        .frames = gobo_float(task, FRAMES),
        .filter_width = gobo_float(task, FILTER_WIDTH),
        .history_gain = pre_exposed ? frame->pre_exposure / frame->previous_pre_exposure : 1.0f,
        .has_history = !history.is_new && !(frame->flags & GOBO_FRAME_CUT),
        .tame_highlights = gobo_int(task, TAME_HIGHLIGHTS),
    };
    gobo_push(cmd, &s);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    if (id == PASS_BLEND)
        push_settings(task, cmd);
    if (id == PASS_METER)
        cmd->api->dispatch(cmd, 1, 1, 1);
    else
        gobo_effect_dispatch(task, cmd);
}

/* Each frame replaces one part in `frames` + 1 of the history, and fewer when it is upscaled much,
 * until a 255th of what it held is left. */
static void get_past(gobo_task *task, gobo_past *past)
{
    const float least_density = 0.4f; /* as in taa.comp */
    const build *b = task->build;
    float scale = (float)gobo_info(task, gobo_input(task, GOBO_EFFECT_SOURCE)).height /
                  (float)gobo_info(task, b->history).height;
    float frames = gobo_float(task, FRAMES) * fmaxf(least_density / (scale * scale), 1);
    past->frames = (uint32_t)ceilf(logf(255) / log1pf(1 / frames));
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

static const gobo_task_type taa = {
    .size = sizeof(gobo_task_type),
    .id = "taa",
    .doc = "Anti-aliases over several frames, and upscales from a lower resolution",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = -200,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .declare = declare,
    .record = record,
    .execute = execute,
    .extension = extension,
};

GOBO_PLUGIN(.name = "taa", .version = "1.0", .types = GOBO_TYPES(&taa))
