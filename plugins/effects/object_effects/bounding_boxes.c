/* Draws the edges of the box around each chosen object. */
#include "object_effects.h"

#include "box.frag.h"
#include "box.vert.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    CHOSEN_SLOT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT};

enum {
    COLOR = QUERY + 1,
    HIDDEN_COLOR,
    WIDTH
};

static const gobo_param params[] = {
    QUERY_PARAM,
    RGBA_PARAM("color", "Of the lines; alpha is their opacity", "1,1,1,1"),
    RGBA_PARAM("hidden_color", "Of the lines behind a surface", "1,1,1,0.08"),
    {.name = "width", .doc = "In pixels", .initial = "1", .max = 16},
};

enum {
    BOX_VERTICES = 12 * 6
};

static gobo_status record(gobo_task *task)
{
    chosen_record(task, task->build);
    gobo_resource output = gobo_effect_output(task);
    task->graph->add_copy(task,
                          GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER, .name = "copy"),
                          gobo_input(task, GOBO_EFFECT_SOURCE), output);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER);
    gobo_color_target(task, pass, output);
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
    gobo_add_pipeline(task, pass, .vertex = &box_vert, .fragment = &box_frag,
                      .blend = GOBO_BLEND_OVER);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    gobo_resource_info info = gobo_info(task, gobo_output(task, GOBO_EFFECT_OUTPUT));
    float push[11] = {[8] = (float)info.width,
                      (float)info.height,
                      gobo_float(task, WIDTH) *
                          gobo_texels_per_pixel(task, gobo_input(task, GOBO_EFFECT_SOURCE))};
    memcpy(push, gobo_vector(task, COLOR), sizeof(float[4]));
    memcpy(push + 4, gobo_vector(task, HIDDEN_COLOR), sizeof(float[4]));
    gobo_push(cmd, &push);
    cmd->api->draw(cmd, BOX_VERTICES, chosen_bind(cmd, task->build, CHOSEN_SLOT), 0);
}

const gobo_task_type bounding_boxes_type = {
    .size = sizeof(gobo_task_type),
    .id = "bounding_boxes",
    .doc = "Draws the box around each chosen object, along the world's axes",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 340,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(chosen_objects),
    .record = record,
    .execute = execute,
};
