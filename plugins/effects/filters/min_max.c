/* The least and the greatest value of a texture, for later tasks to read. */
#include "filters.h"

#include "min_max.comp.h"
#include "min_max_result.comp.h"

/* The first three are also slots. */
enum {
    INPUT,
    OUTPUT,
    OUTPUT_BUFFER,
    KEYS_SLOT
};

static const gobo_port ports[] = {
    {.name = "input",
     .doc = "The texture to measure",
     .fallback = "scene_color",
     .formats = GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH},
    {.name = "output",
     .doc = "One texel, with the least in red and the greatest in green; zeros if none counted",
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_buffer",
     .doc = "The same, as two floats",
     .kind = GOBO_BUFFER,
     .flags = GOBO_PORT_OUTPUT},
};

enum {
    CHANNEL,
    SKIP_ZERO
};

static const gobo_param params[] = {
    {.name = "channel",
     .doc = "What to measure; distance turns the scene's depth into its units, and skips the sky",
     .type = GOBO_PARAM_ENUM,
     .choices = GOBO_NAMES("red", "green", "blue", "alpha", "luminance", "distance"),
     .initial = "red"},
    {.name = "skip_zero", .doc = "Leave zeros out", .type = GOBO_PARAM_BOOL, .initial = "false"},
};

enum {
    PASS_REDUCE,
    PASS_RESULT
};

enum {
    TILE = 32 /* texels along a work group's, as in min_max.comp */
};

static gobo_status record(gobo_task *task)
{
    gobo_resource keys = gobo_add_buffer(task, .name = "keys", .bytes = sizeof(uint32_t[2]));
    gobo_resource buffer = gobo_add_buffer(task, .name = "range", .bytes = sizeof(float[2]));
    gobo_resource texture = gobo_add_texture(task, .name = "output", .width = 1, .height = 1,
                                             .format = GOBO_FORMAT_RGBA32F);
    gobo_resolve(task, OUTPUT, texture);
    gobo_resolve(task, OUTPUT_BUFFER, buffer);

    gobo_pass pass = gobo_add_pass(task, .name = "reduce", .id = PASS_REDUCE);
    gobo_read(task, pass, INPUT, gobo_input(task, INPUT));
    gobo_write(task, pass, KEYS_SLOT, keys);
    gobo_add_pipeline(task, pass, .compute = &min_max_comp);

    pass = gobo_add_pass(task, .name = "result", .id = PASS_RESULT);
    gobo_read(task, pass, KEYS_SLOT, keys);
    gobo_overwrite(task, pass, OUTPUT, texture);
    gobo_overwrite(task, pass, OUTPUT_BUFFER, buffer);
    gobo_add_pipeline(task, pass, .compute = &min_max_result_comp);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    if (id == PASS_RESULT) {
        cmd->api->dispatch(cmd, 1, 1, 1);
        return;
    }
    gobo_resource input = gobo_input(task, INPUT);
    gobo_resource_info info = gobo_info(task, input);
    struct {
        int32_t channel, skip_zero;
        float exposure;
    } push = {gobo_int(task, CHANNEL), gobo_int(task, SKIP_ZERO), gobo_exposure_of(task, input)};
    gobo_push(cmd, &push);
    cmd->api->dispatch(cmd, (info.width + TILE - 1) / TILE, (info.height + TILE - 1) / TILE, 1);
}

const gobo_task_type min_max_type = {
    .size = sizeof(gobo_task_type),
    .id = "min_max",
    .doc = "Finds the least and the greatest value of a texture",
    .stage = GOBO_STAGE_AFTER_TRANSPARENT,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};
