/* Pictures that face the camera: one, or a buffer of them. They are drawn after anti-aliasing and
 * without its jitter, since they have no depth or velocity for it to follow. */
#include "sprites.h"

#include <gobo/ext/files.h>
#include <gobo/lighting.h>

#include <math.h>

#include "sort.comp.h"
#include "sprite.frag.h"
#include "sprite.vert.h"

enum {
    SPRITES = SHARED_PORT_COUNT
};

static const gobo_port ports[] = {
    SHARED_PORTS,
    {.name = "sprites",
     .doc = "Rows of <gobo/sprite.glsl>, in place of the one that the parameters place",
     .kind = GOBO_BUFFER,
     .flags = GOBO_PORT_OPTIONAL},
};

enum {
    POSITION = SHARED_PARAM_COUNT,
    SIZE,
    COLOR,
    ANGLE,
    CELL,
    RATE
};

static const gobo_param params[] = {
    SHARED_PARAMS("1", "0"),
    {.name = "position",
     .doc = "Of its middle",
     .type = GOBO_PARAM_VECTOR,
     .flags = GOBO_PARAM_POSITION,
     .initial = "0,0,0"},
    {.name = "size",
     .doc = "Its height; 0: a tenth of the scene's diagonal",
     .initial = "0",
     .max = 1e9},
    {.name = "color",
     .doc = "Multiplies the picture",
     .type = GOBO_PARAM_COLOR,
     .components = 4,
     .initial = "1,1,1,1",
     .max = 1},
    {.name = "angle", .doc = "Degrees, anticlockwise", .initial = "0"},
    {.name = "cell",
     .doc = "Of the sheet, from 0",
     .type = GOBO_PARAM_INT,
     .initial = "0",
     .max = 65535},
    {.name = "rate",
     .doc = "Cells a second by which every sprite plays the sheet",
     .initial = "0",
     .max = 1000},
};

/* As in the shaders. */
enum {
    SPRITES_SLOT,
    ORDER_SLOT,
    DEPTH_SLOT,
    PICTURE_SLOT
};

enum {
    BLOCK = 512,   /* sprites that a work group sorts */
    PASS_DRAW = 1, /* a sorting pass's id holds the logarithms of its run and its stride */
};

typedef struct build {
    const gobo_scene_api *scene;
    uint32_t count, padded;
    gobo_resource order;
} build;

static gobo_status init(gobo_task *task)
{
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    const char *path = gobo_text(task, PICTURE);
    *(gobo_resource *)task->state =
        *path ? files->load_picture(task, GOBO_DESC(gobo_picture_desc, .name = "picture",
                                                    .path = path, .flags = GOBO_LOAD_MIPS))
              : gobo_create_texture(task, .name = "white", .width = 1, .height = 1,
                                    .clear = {1, 1, 1, 1});
    return GOBO_OK;
}

static void add_sort_pass(gobo_task *task, uint32_t run, uint32_t stride)
{
    const build *self = task->build;
    gobo_pass pass = gobo_add_pass(task, .name = "sort", .id = run << 8 | stride,
                                   .flags = GOBO_PASS_CONDITIONAL);
    gobo_read(task, pass, SPRITES_SLOT, gobo_input(task, SPRITES));
    gobo_write(task, pass, ORDER_SLOT, self->order);
    gobo_add_pipeline(task, pass, .compute = &sort_comp);
}

/* Batcher's bitonic sort. Strides within a block take one pass together. */
static void record_sort(gobo_task *task)
{
    build *self = task->build;
    const uint32_t block_log = 9;
    for (self->padded = BLOCK; self->padded < self->count;)
        self->padded *= 2;
    self->order =
        gobo_add_buffer(task, .name = "order", .bytes = self->padded * sizeof(uint32_t[2]));
    add_sort_pass(task, block_log, 0);
    for (uint32_t run = block_log + 1; 1u << run <= self->padded; run++)
        for (uint32_t stride = run - 1; stride >= block_log - 1; stride--)
            add_sort_pass(task, run, stride);
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    gobo_resource sprites = gobo_input(task, SPRITES), target = gobo_input(task, TARGET);
    uint64_t count = sprites ? gobo_info(task, sprites).bytes / sizeof(sprite) : 1;
    if (!count || count > MOST_SPRITES)
        return gobo_fail_with(task, GOBO_ERROR_LIMIT,
                              "'sprites' must hold from 1 to %d rows of %d bytes", MOST_SPRITES,
                              (int)sizeof(sprite));
    self->count = (uint32_t)count;
    if (sprites)
        record_sort(task);

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_DRAW);
    gobo_color_target(task, pass, target);
    if (sprites) {
        gobo_read(task, pass, SPRITES_SLOT, sprites);
        gobo_read(task, pass, ORDER_SLOT, self->order);
    }
    gobo_read(task, pass, DEPTH_SLOT, gobo_input(task, DEPTH));
    gobo_read(task, pass, PICTURE_SLOT, *(const gobo_resource *)task->state);
    gobo_add_pipeline(task, pass, .vertex = &sprite_vert, .fragment = &sprite_frag,
                      .topology = GOBO_TRIANGLE_STRIP, .blend = GOBO_BLEND_OVER,
                      .globals = GOBO_NAMES(GOBO_SHADOW_GLOBALS, "environment"));
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

static gobo_bool is_sorted(gobo_task *task, uint32_t id)
{
    (void)id;
    return gobo_input(task, SPRITES) && gobo_int(task, SORT) && gobo_float(task, ADDITIVE) < 1;
}

float sprites_usual_length(gobo_task *task, const gobo_scene_api *scene)
{
    const gobo_scene_state *state = scene->state(task);
    float diagonal = 0;
    for (int i = 0; i < 3; i++)
        diagonal = hypotf(diagonal, state->rest_max[i] - state->rest_min[i]);
    return diagonal > 0 ? diagonal / 10 : 1;
}

static void bind_one_sprite(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    const float radians_per_degree = 0.017453293f, size = gobo_float(task, SIZE);
    sprite one = {.size = size > 0 ? size : sprites_usual_length(task, self->scene),
                  .angle = gobo_float(task, ANGLE) * radians_per_degree,
                  .cell = gobo_float(task, CELL)};
    memcpy(one.position, gobo_vector(task, POSITION), sizeof one.position);
    memcpy(one.color, gobo_vector(task, COLOR), sizeof one.color);
    gobo_bind_data(cmd, SPRITES_SLOT, &one, sizeof one);
    gobo_bind_data(cmd, ORDER_SLOT, (uint32_t[2]){0}, sizeof(uint32_t[2]));
}

static void draw(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    gobo_resource target = gobo_input(task, TARGET);
    gobo_resource_info info = gobo_info(task, target);
    gobo_resource_info picture = gobo_info(task, *(const gobo_resource *)task->state);
    float columns = floorf(gobo_vector(task, SHEET)[0]), rows = floorf(gobo_vector(task, SHEET)[1]);
    struct { /* as in settings.glsl */
        float target_size[2], sheet[2];
        float aspect, emission, lighting, additive, softness, played;
        gobo_bool sorted, has_picture, in_scene;
    } push = {
        {(float)info.width, (float)info.height},
        {columns, rows},
        *gobo_text(task, PICTURE) ? (float)picture.width * rows / ((float)picture.height * columns)
                                  : 1,
        gobo_float(task, INTENSITY),
        gobo_float(task, LIGHTING),
        gobo_float(task, ADDITIVE),
        gobo_float(task, SOFTNESS),
        floorf(gobo_float(task, RATE) * task->frame->time + 1e-3f),
        is_sorted(task, 0),
        *gobo_text(task, PICTURE) != 0,
        strcmp(info.meaning, GOBO_MEANING_SCENE_COLOR) == 0,
    };
    if (!gobo_input(task, SPRITES))
        bind_one_sprite(task, cmd);
    gobo_push(cmd, &push);
    cmd->api->draw(cmd, 4, self->count, 0);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    if (id == PASS_DRAW) {
        draw(task, cmd);
        return;
    }
    const uint32_t push[] = {1u << (id >> 8), id & 255 ? 1u << (id & 255) : 0, self->count};
    gobo_push(cmd, &push);
    cmd->api->dispatch(cmd, self->padded / BLOCK, 1, 1);
}

static const gobo_task_type sprites_type = {
    .size = sizeof(gobo_task_type),
    .id = "sprites",
    .doc = "Draws a picture that faces the camera, or a buffer of them, into the scene",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = -50,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .state_size = sizeof(gobo_resource),
    .build_size = sizeof(build),
    .init = init,
    .record = record,
    .condition = is_sorted,
    .execute = execute,
};

GOBO_PLUGIN(.name = "sprites", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE, GOBO_EXT_FILES),
            .types = GOBO_TYPES(&particles_type, &sprites_type))
