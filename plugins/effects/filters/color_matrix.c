/* Each channel becomes a weighted sum of all four, as in SVG's feColorMatrix. */
#include "filters.h"

#include "color_matrix.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

#define ROW(text, line, numbers)                                                                   \
    {                                                                                              \
        .name = (text), .doc = (line), .type = GOBO_PARAM_VECTOR, .components = 4,                 \
        .initial = (numbers)                                                                       \
    }

static const gobo_param params[] = {
    ROW("red", "How much of red, green, blue and alpha goes into red", "1,0,0,0"),
    ROW("green", "Into green", "0,1,0,0"),
    ROW("blue", "Into blue", "0,0,1,0"),
    ROW("alpha", "Into alpha", "0,0,0,1"),
    ROW("offset", "Is added to the four", "0,0,0,0"),
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &color_matrix_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    struct {
        float rows[GOBO_COUNT(params)][4];
        float exposure;
        gobo_bool straight;
    } push = {.exposure = gobo_exposure_of(task, source),
              .straight = gobo_is_straight(task, source)};
    for (uint32_t i = 0; i < GOBO_COUNT(params); i++)
        memcpy(push.rows[i], gobo_vector(task, i), sizeof push.rows[i]);
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type color_matrix_type = {
    .size = sizeof(gobo_task_type),
    .id = "color_matrix",
    .doc = "Mixes the channels of linear colour with a matrix and an offset",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = -150,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};
