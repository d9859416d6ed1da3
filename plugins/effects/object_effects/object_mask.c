/* Draws chosen objects flat, into a picture of their own. It has its own depth and samples and no
 * jitter, so what is made of it stands still on the finished picture. */
#include "object_effects.h"

#include "mask.frag.h"

enum {
    OBJECTS,
    OCCLUDERS,
    OUTPUT
};

static const gobo_port ports[] = {
    OBJECTS_PORT,
    {.name = "occluders", .doc = "What can hide them", .kind = GOBO_OBJECTS},
    {.name = "output", .doc = "The mask, at the output's size", .flags = GOBO_PORT_OUTPUT},
};

enum {
    COLOR = QUERY + 1,
    INTENSITY,
    OCCLUSION,
    AS_LIGHT
};

static const gobo_param params[] = {
    QUERY_PARAM,
    {.name = "color",
     .doc = "Of the objects",
     .type = GOBO_PARAM_COLOR,
     .initial = "1,1,1",
     .max = 1e6},
    {.name = "intensity", .doc = "Multiplies the colour", .initial = "1", .max = 1e6},
    {.name = "occlusion",
     .doc = "Leave out the parts that are hidden",
     .type = GOBO_PARAM_BOOL,
     .initial = "true"},
    {.name = "as_light",
     .doc = "Give scene colour with no alpha: each object's emission, plus `color` in nits",
     .type = GOBO_PARAM_BOOL,
     .initial = "false",
     .flags = GOBO_PARAM_REBUILD},
};

enum {
    SAMPLES = 4
};

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource camera;
    gobo_drawing occluders, chosen;
} build;

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    self->camera = gobo_record_subtask(task, gobo_subtask(task, "camera", "view_camera"));
    uint32_t as_light = (uint32_t)gobo_int(task, AS_LIGHT);
    gobo_resource mask = gobo_add_texture(
        task, .name = "output", .sizing = GOBO_SIZE_OUTPUT, .samples = SAMPLES,
        .meaning = as_light ? GOBO_MEANING_SCENE_COLOR : GOBO_MEANING_DISPLAY_COLOR);
    gobo_resource depth = gobo_add_texture(task, .name = "depth", .sizing = GOBO_SIZE_OUTPUT,
                                           .format = GOBO_FORMAT_D32F, .samples = SAMPLES);
    gobo_resolve(task, OUTPUT, mask);
    gobo_resource chosen = gobo_add_list(
        task, .name = "chosen", .source = gobo_input(task, OBJECTS),
        .select = gobo_text(task, QUERY), .cameras = &self->camera, .camera_count = 1);
    gobo_resource occluders = gobo_add_list(
        task, .name = "occluders", .source = gobo_input(task, OCCLUDERS),
        .filter = {.kinds = GOBO_KIND_SOLID}, .cameras = &self->camera, .camera_count = 1);

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER);
    gobo_color_target(task, pass, mask, .flags = GOBO_USE_CLEAR);
    gobo_depth_target(task, pass, depth, .flags = GOBO_USE_CLEAR);
    gobo_use(task, pass, .resource = self->camera);
    /* The bias keeps an object from hiding itself. */
    gobo_resource material = gobo_add_material(
        task, .name = "depth",
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .depth_bias = -64, .depth_slope_bias = -0.1f));
    self->occluders = gobo_add_drawing(task, pass, .objects = occluders, .material = material);
    material = gobo_add_material(
        task, .name = "mask", .flags = GOBO_MATERIAL_OWN_BLENDING,
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &mask_frag, .constants = &as_light,
                              .constant_count = 1, .flags = GOBO_RASTER_NO_DEPTH_WRITE,
                              .blend = GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_MAX, GOBO_FACTOR_ONE)));
    self->chosen = gobo_add_drawing(task, pass, .objects = chosen, .material = material);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    const build *self = task->build;
    const float *color = gobo_vector(task, COLOR);
    const float push[] = {color[0], color[1], color[2], gobo_float(task, INTENSITY)};
    cmd->api->bind_camera(cmd, self->camera);
    if (gobo_int(task, OCCLUSION))
        self->scene->draw(cmd, self->occluders);
    gobo_push(cmd, &push);
    self->scene->draw(cmd, self->chosen);
}

const gobo_task_type object_mask_type = {
    .size = sizeof(gobo_task_type),
    .id = "object_mask",
    .doc =
        "Draws chosen objects in one colour, or only their emission, into a picture of their own",
    .stage = GOBO_STAGE_AFTER_TRANSPARENT,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
};
