/* An effect whose shader is HLSL. Only the shader's name shows that here. */
#include <gobo/effect.h>

#include "fringe.comp.hlsl.h"

enum {
    AMOUNT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [AMOUNT] = {.name = "amount", .doc = "How far the colours part", .initial = "0.01", .max = 1},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &fringe_comp_hlsl, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    float amount = gobo_float(task, AMOUNT);
    gobo_push(cmd, &amount);
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "fringe", .version = "1.0",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "fringe", .doc = "Parts colours at the rim",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports),
                                                                     GOBO_PARAMS(params)),
                                               .record = record, .execute = execute)))
