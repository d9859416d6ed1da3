/* An effect that mixes in red, or in its second version green, and can log the frames it sees. */
#include <gobo/effect.h>

#include "tint.comp.h"

enum {
    AMOUNT,
    LOG,
    NOTES,
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [AMOUNT] = {.name = "amount", .doc = "How much colour to mix in", .initial = "0", .max = 1},
    [LOG] = {.name = "log", .doc = "Whether to log each frame", .type = GOBO_PARAM_BOOL},
    [NOTES] = {.name = "notes", .doc = "A file that nothing reads", .type = GOBO_PARAM_FILE},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &tint_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    if (gobo_int(task, LOG))
        gobo_log(task, GOBO_LOG_INFO, "[%d %g%s]", task->frame->number, task->frame->time,
                 task->frame->flags & GOBO_FRAME_CUT ? " cut" : "");
    const float tint[4] = {VERSION == 1, VERSION == 2, 0, gobo_float(task, AMOUNT)};
    gobo_push(cmd, &tint);
    gobo_effect_dispatch(task, cmd);
}

static const gobo_task_type tint = {
    .size = sizeof tint,
    .id = "tint",
    .doc = "Mixes in a colour",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "tint", .version = VERSION == 1 ? "1" : "2", .types = GOBO_TYPES(&tint))
