/* A material that moves vertices: plants sway in the wind. It draws nothing itself. Every later
 * task that draws those plants runs wind.vert, so that shadows and velocity follow. */
#include <gobo/ext/scene.h>

#include "wind.vert.h"

#include <math.h>

enum {
    PLANTS,
    STRENGTH,
    HEIGHT,
    HEADING,
    PERIOD
};

static const gobo_param params[] = {
    [PLANTS] = {.name = "plants",
                .doc = "A query for what sways; each is rooted at its node's origin",
                .type = GOBO_PARAM_STRING,
                .initial = "Tree*, Bush*, Plant*, Grass*, extras.wind"},
    [STRENGTH] = {.name = "strength",
                  .doc = "How far a gust pushes the top of a plant",
                  .initial = "0.3",
                  .max = 1000},
    [HEIGHT] = {.name = "height",
                .doc = "Of the tallest plant; lower ones sway less",
                .initial = "2",
                .min = 0.001,
                .max = 1000},
    [HEADING] = {.name = "heading",
                 .doc = "Where the wind blows, in degrees from +X towards +Z",
                 .initial = "0",
                 .min = -360,
                 .max = 360},
    [PERIOD] = {.name = "period",
                .doc = "Seconds from one gust to the next",
                .initial = "3",
                .min = 0.01,
                .max = 1000},
};

/* The shader's GOBO_VERTEX_VALUES. They are read at each draw, so they live in `build`. */
typedef struct build {
    float direction[3], strength, height, period;
} build;

static gobo_status record(gobo_task *task)
{
    build *values = task->build;
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);

    /* No vertex goes further than `strength`. Told that, culling keeps a plant that stands outside
     * the picture and leans into it. */
    gobo_add_material(task, .name = "wind",
                      .pipeline = GOBO_DESC(gobo_pipeline_desc, .vertex = &wind_vert),
                      .push = values, .push_bytes = sizeof *values,
                      .moves = gobo_text(task, PLANTS), .displacement = &values->strength);
    return GOBO_OK;
}

/* The task has no pass, and so no `execute`. This runs before each frame's passes. */
static void event(gobo_task *task, uint32_t id, const gobo_event *frame)
{
    (void)id;
    (void)frame;
    const float radians_per_degree = 0.017453293f;
    float heading = gobo_float(task, HEADING) * radians_per_degree;
    *(build *)task->build = (build){.direction = {cosf(heading), 0, sinf(heading)},
                                    .strength = gobo_float(task, STRENGTH),
                                    .height = gobo_float(task, HEIGHT),
                                    .period = gobo_float(task, PERIOD)};
}

/* The stage puts it before the shadows are drawn. */
GOBO_PLUGIN(.name = "wind", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "wind", .doc = "Sways plants",
                                               .stage = GOBO_STAGE_BEFORE_SCENE,
                                               .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                                               .build_size = sizeof(build), .record = record,
                                               .event = event)))
