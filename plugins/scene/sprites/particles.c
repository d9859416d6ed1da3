/* An emitter of particles, which a sub-task draws as sprites. Each particle's place is a formula of
 * the time, so any frame can be rendered alone, and time can run either way. */
#include "sprites.h"

#include <math.h>

#include "particles.comp.h"

enum {
    OUTPUT_SPRITES = SHARED_PORT_COUNT
};

static const gobo_port ports[] = {
    SHARED_PORTS,
    {.name = "output_sprites",
     .doc = "The particles, as rows of <gobo/sprite.glsl>",
     .kind = GOBO_BUFFER,
     .flags = GOBO_PORT_OUTPUT},
};

/* The shader gets a vec4 for each, from POSITION on. */
enum {
    COUNT = SHARED_PARAM_COUNT,
    SCALE,
    POSITION
};

#define VECTOR(text, line, value)                                                                  \
    {                                                                                              \
        .name = (text), .doc = (line), .type = GOBO_PARAM_VECTOR, .initial = (value)               \
    }
#define RGBA(text, line, value)                                                                    \
    {                                                                                              \
        .name = (text), .doc = (line), .type = GOBO_PARAM_COLOR, .components = 4,                  \
        .initial = (value), .max = 1                                                               \
    }

static const gobo_param params[] = {
    SHARED_PARAMS("8", "1"),
    {.name = "count",
     .doc = "How many live at once",
     .type = GOBO_PARAM_INT,
     .initial = "2000",
     .min = 1,
     .max = MOST_SPRITES,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "scale",
     .doc = "The unit of the lengths that follow `position`; 0: a tenth of the scene's diagonal",
     .initial = "0",
     .max = 1e9},
    {.name = "position",
     .doc = "Of the emitter, which carries its particles along",
     .type = GOBO_PARAM_VECTOR,
     .flags = GOBO_PARAM_POSITION,
     .initial = "0,0,0"},
    VECTOR("extent", "Half the sides of the box in which they are born", "0,0,0"),
    VECTOR("velocity", "At birth, in lengths a second", "0,3,0"),
    VECTOR("gravity", "Their acceleration", "0,-1.5,0"),
    {.name = "spread",
     .doc = "Degrees by which they stray from `velocity`",
     .initial = "20",
     .max = 180},
    {.name = "drag", .doc = "The rate at which the air slows them", .initial = "0.2", .max = 100},
    {.name = "turbulence", .doc = "How far they wander in a life", .initial = "0.1", .max = 1e6},
    {.name = "lifetime", .doc = "In seconds", .initial = "3", .min = 0.001, .max = 1e6},
    {.name = "variation",
     .doc = "The share by which speeds, sizes and lives fall short at random",
     .initial = "0.4",
     .max = 1},
    {.name = "size",
     .doc = "At birth and at death",
     .type = GOBO_PARAM_VECTOR,
     .components = 2,
     .initial = "0.06,0.02",
     .max = 1e6},
    RGBA("color", "At birth", "1,0.6,0.2,1"),
    RGBA("end_color", "At death", "1,0.1,0.02,0"),
    {.name = "spin", .doc = "The most degrees a second that they turn", .initial = "0", .max = 1e5},
    {.name = "burst",
     .doc = "From a steady stream, to all being born together",
     .initial = "0",
     .max = 1},
    {.name = "start", .doc = "The time of the first birth", .initial = "0"},
    {.name = "cycles",
     .doc = "How many lives each has from `start` on; 0: they have always been coming",
     .type = GOBO_PARAM_INT,
     .initial = "0",
     .max = 1e6},
    {.name = "seed",
     .doc = "Of their randomness",
     .type = GOBO_PARAM_INT,
     .initial = "0",
     .max = 1e6},
};

enum {
    GROUP_SIZE = 64,
    SPRITES_SLOT = 0,
    EMITTER_SLOT
};

static gobo_status record(gobo_task *task)
{
    *(const gobo_scene_api **)task->build = gobo_scene_of(task);
    gobo_resource sprites = gobo_add_buffer(
        task, .name = "sprites", .bytes = (uint64_t)gobo_int(task, COUNT) * sizeof(sprite));
    gobo_resolve(task, OUTPUT_SPRITES, sprites);
    gobo_pass pass = gobo_add_pass(task, .name = "move");
    gobo_overwrite(task, pass, SPRITES_SLOT, sprites);
    gobo_add_pipeline(task, pass, .compute = &particles_comp);

    gobo_task *draw = gobo_subtask(task, "draw", "sprites");
    gobo_connect(task, draw, "target", gobo_input(task, TARGET));
    gobo_connect(task, draw, "depth", gobo_input(task, DEPTH));
    gobo_connect(task, draw, "sprites", sprites);
    for (uint32_t i = 0; i < SHARED_PARAM_COUNT; i++)
        gobo_forward(task, i, draw, params[i].name);
    gobo_resolve(task, OUTPUT, gobo_record_subtask(task, draw));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float emitter[GOBO_COUNT(params) - POSITION][4];
    for (uint32_t i = POSITION; i < GOBO_COUNT(params); i++)
        memcpy(emitter[i - POSITION], gobo_vector(task, i), sizeof *emitter);
    gobo_bind_data(cmd, EMITTER_SLOT, emitter, sizeof emitter);
    const float *sheet = gobo_vector(task, SHEET), scale = gobo_float(task, SCALE);
    const float push[] = {
        scale > 0 ? scale : sprites_usual_length(task, *(const gobo_scene_api **)task->build),
        floorf(sheet[0]) * floorf(sheet[1])};
    gobo_push(cmd, &push);
    cmd->api->dispatch(cmd, ((uint32_t)gobo_int(task, COUNT) + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
}

const gobo_task_type particles_type = {
    .size = sizeof(gobo_task_type),
    .id = "particles",
    .doc =
        "Sparks, smoke, snow and the like, moved on the GPU. Each plays the sheet once in its life",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = -40,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(const gobo_scene_api *),
    .record = record,
    .execute = execute,
};
