/* An effect that needs the scene's depth and normals: haze thickens with distance, and frost
 * settles on what faces up. */
#include <gobo/effect.h>

#include "haze.comp.h"

enum {
    COLOR,
    DISTANCE,
    FROST
};

/* A port's index is its slot in the shader: source 0, output 1, depth 2, normal 3. */
static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_NORMAL_PORT};

static const gobo_param params[] = {
    [COLOR] = {.name = "color",
               .doc = "Of the haze and the frost",
               .type = GOBO_PARAM_COLOR,
               .initial = "0.6,0.68,0.8"},
    [DISTANCE] = {.name = "distance",
                  .doc = "At which haze hides half of a surface",
                  .initial = "40",
                  .min = 0.001,
                  .max = 1e6},
    [FROST] = {.name = "frost", .doc = "How much frost", .initial = "0.3", .max = 1},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &haze_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const float *color = gobo_vector(task, COLOR);
    struct {
        float color[3], distance, frost;
    } settings = {
        {color[0], color[1], color[2]}, gobo_float(task, DISTANCE), gobo_float(task, FROST)};
    gobo_push(cmd, &settings);
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "haze", .version = "1.0",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "haze", .doc = "Adds haze and frost",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports),
                                                                     GOBO_PARAMS(params)),
                                               .record = record, .execute = execute)))
