/* A picture for red and cyan glasses, from two eyes' pictures, or from one and its depth. */
#include "filters.h"

#include <gobo/ext/scene_data.h>

#include <math.h>

#include "anaglyph.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    LEFT
};

static const gobo_port ports[] = {
    GOBO_EFFECT_PORTS,
    GOBO_DEPTH_PORT,
    {.name = "left",
     .doc = "The left eye's picture, which makes the source the right eye's. Without it, both are "
            "made from the source and the depth",
     .flags = GOBO_PORT_OPTIONAL,
     .formats = GOBO_FORMATS_COLOR},
};

enum {
    MODE,
    SEPARATION,
    CONVERGENCE
};

static const gobo_param params[] = {
    {.name = "mode",
     .doc =
         "half_color gives the left eye grey, which is easier on the eyes; grey gives it to both",
     .type = GOBO_PARAM_ENUM,
     .choices = GOBO_NAMES("color", "half_color", "grey"),
     .initial = "half_color"},
    {.name = "separation",
     .doc = "With no `left`: how far apart the furthest things are, as a share of the width",
     .initial = "0.015",
     .max = 0.1},
    {.name = "convergence",
     .doc = "With no `left`: the distance that lies in the screen; 0: that of the scene's middle",
     .initial = "0",
     .max = 1e9},
};

static gobo_status record(gobo_task *task)
{
    *(const gobo_scene_data_api **)task->build = gobo_scene_data_of(task);
    gobo_pass pass = gobo_effect_record(task, &anaglyph_comp, GOBO_COUNT(ports));
    if (!gobo_input(task, LEFT))
        gobo_read(task, pass, LEFT, gobo_input(task, GOBO_EFFECT_SOURCE));
    return GOBO_OK;
}

static float distance_to_scene(gobo_task *task)
{
    const gobo_scene_state *scene = (*(const gobo_scene_data_api **)task->build)->state(task);
    float distance = 0, diagonal = 0;
    for (int i = 0; i < 3; i++) {
        float middle = (scene->rest_min[i] + scene->rest_max[i]) / 2;
        distance = hypotf(distance, middle - task->camera->position[i]);
        diagonal = hypotf(diagonal, scene->rest_max[i] - scene->rest_min[i]);
    }
    return fmaxf(distance, diagonal / 8);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float convergence = gobo_float(task, CONVERGENCE);
    struct {
        int32_t mode;
        float separation, convergence;
    } push = {gobo_int(task, MODE), gobo_input(task, LEFT) ? 0 : gobo_float(task, SEPARATION),
              convergence > 0 ? convergence : distance_to_scene(task)};
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type anaglyph_type = {
    .size = sizeof(gobo_task_type),
    .id = "anaglyph",
    .doc = "Makes a stereo picture for red and cyan glasses",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 380,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(const gobo_scene_data_api *),
    .record = record,
    .execute = execute,
};
