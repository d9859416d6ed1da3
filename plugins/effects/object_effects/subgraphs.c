/* The types that are nothing but a sub-graph. Their tables here are what `gobo list` shows. */
#include "object_effects.h"

#include <gobo/ext/subgraph.h>

static const char glow_layer[] = {
#include "glow_layer.inc"
};

static const char utility_layer[] = {
#include "utility_layer.inc"
};

static const gobo_port ports[] = {
    {.name = "target", .doc = "The picture to draw over", .formats = GOBO_FORMATS_COLOR},
    OBJECTS_PORT,
    {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param glow_params[] = {
    QUERY_PARAM,
    {.name = "color",
     .doc = "Nits that they glow with, on top of their emission",
     .type = GOBO_PARAM_COLOR,
     .initial = "0,0,0",
     .max = 1e6},
    {.name = "intensity", .doc = "Multiplies the glow", .initial = "1", .max = 1e6},
    {.name = "radius", .doc = "Of the blur, in pixels", .initial = "12", .max = 1000},
    {.name = "occlusion",
     .doc = "Parts that are hidden do not glow",
     .type = GOBO_PARAM_BOOL,
     .initial = "true"},
};

static const gobo_param utility_params[] = {
    QUERY_PARAM,
    {.name = "opacity", .doc = "Of the layer", .initial = "1", .max = 1},
    {.name = "exposure", .doc = "Multiplies the layer's light", .initial = "1", .max = 1e6},
    {.name = "auto_exposure",
     .doc = "Expose the layer for its own objects",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .flags = GOBO_PARAM_REBUILD},
};

static const gobo_subgraph_api *subgraphs(gobo_task *task)
{
    return task->host->extension(task, GOBO_EXT_SUBGRAPH);
}

static gobo_status load_glow(gobo_task *task)
{
    subgraphs(task)->load(task, glow_layer, sizeof glow_layer, "glow_layer.json");
    return GOBO_OK;
}

static gobo_status load_utility(gobo_task *task)
{
    subgraphs(task)->load(task, utility_layer, sizeof utility_layer, "utility_layer.json");
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    subgraphs(task)->record(task);
    return GOBO_OK;
}

const gobo_task_type glow_layer_type = {
    .size = sizeof(gobo_task_type),
    .id = "glow_layer",
    .doc = "Spreads the emission of chosen objects, or a colour, into a glow",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = 50,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(glow_params)),
    .init = load_glow,
    .record = record,
};

const gobo_task_type utility_layer_type = {
    .size = sizeof(gobo_task_type),
    .id = "utility_layer",
    .doc = "Draws chosen objects over the finished picture, with a depth of their own",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 360,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(utility_params)),
    .init = load_utility,
    .record = record,
};
