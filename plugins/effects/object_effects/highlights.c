/* Two ways to mark chosen objects, each a shader over two pictures that sub-tasks make. */
#include "object_effects.h"

#include "highlight_layer.comp.h"
#include "selection_outline.comp.h"

enum {
    OBJECTS = GOBO_EFFECT_NEXT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, OBJECTS_PORT};

static gobo_task *add_mask(gobo_task *task, const char *name)
{
    gobo_task *mask = gobo_subtask(task, name, "object_mask");
    gobo_connect(task, mask, "objects", gobo_input(task, OBJECTS));
    gobo_forward(task, QUERY, mask, "query");
    return mask;
}

static void add_pass(gobo_task *task, const gobo_shader *shader, gobo_resource mask,
                     gobo_resource other)
{
    gobo_pass pass = gobo_effect_record(task, shader, GOBO_EFFECT_NEXT);
    gobo_read(task, pass, GOBO_EFFECT_NEXT, mask);
    gobo_read(task, pass, GOBO_EFFECT_NEXT + 1, other);
}

/* ---- highlight_layer ---- */

enum {
    COLOR = QUERY + 1,
    RADIUS,
    OUTER,
    INNER,
    OCCLUSION
};

static const gobo_param highlight_params[] = {
    QUERY_PARAM,
    RGBA_PARAM("color", "Of the halo; alpha is its opacity", "0.1,1,0.3,1"),
    {.name = "radius", .doc = "Of the blur, in pixels", .initial = "6", .max = 1000},
    {.name = "outer", .doc = "Its strength outside the objects", .initial = "1", .max = 10},
    {.name = "inner", .doc = "Its strength inside them", .initial = "0.5", .max = 10},
    {.name = "occlusion",
     .doc = "Follow only the parts that are seen",
     .type = GOBO_PARAM_BOOL,
     .initial = "true"},
};

static gobo_status record_highlight(gobo_task *task)
{
    gobo_task *sub = add_mask(task, "mask");
    gobo_forward(task, OCCLUSION, sub, "occlusion");
    gobo_resource mask = gobo_record_subtask(task, sub);
    sub = gobo_subtask(task, "blur", "blur");
    gobo_connect(task, sub, "source", mask);
    gobo_forward(task, RADIUS, sub, "radius");
    add_pass(task, &highlight_layer_comp, mask, gobo_record_subtask(task, sub));
    return GOBO_OK;
}

static void execute_highlight(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float push[6] = {[4] = gobo_float(task, OUTER), gobo_float(task, INNER)};
    memcpy(push, gobo_vector(task, COLOR), sizeof(float[4]));
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type highlight_layer_type = {
    .size = sizeof(gobo_task_type),
    .id = "highlight_layer",
    .doc = "Gives chosen objects a soft halo, inside and outside their silhouette",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 320,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(highlight_params)),
    .record = record_highlight,
    .execute = execute_highlight,
};

/* ---- selection_outline ---- */

enum {
    HIDDEN_COLOR = COLOR + 1,
    WIDTH
};

static const gobo_param outline_params[] = {
    QUERY_PARAM,
    RGBA_PARAM("color", "Of the line; alpha is its opacity", "1,0.35,0.02,1"),
    RGBA_PARAM("hidden_color", "Of the line where other objects hide the edge", "1,0.35,0.02,0.15"),
    {.name = "width", .doc = "In pixels", .initial = "2", .max = 16},
};

static gobo_status record_outline(gobo_task *task)
{
    gobo_task *whole = add_mask(task, "whole");
    gobo_set(task, whole, "occlusion", "false");
    gobo_resource mask = gobo_record_subtask(task, whole);
    add_pass(task, &selection_outline_comp, mask,
             gobo_record_subtask(task, add_mask(task, "seen")));
    return GOBO_OK;
}

static void execute_outline(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float push[9] = {[8] = gobo_float(task, WIDTH)};
    memcpy(push, gobo_vector(task, COLOR), sizeof(float[4]));
    memcpy(push + 4, gobo_vector(task, HIDDEN_COLOR), sizeof(float[4]));
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type selection_outline_type = {
    .size = sizeof(gobo_task_type),
    .id = "selection_outline",
    .doc = "Draws a line around chosen objects, which is fainter where they are hidden",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 330,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(outline_params)),
    .record = record_outline,
    .execute = execute_outline,
};
