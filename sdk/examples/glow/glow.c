/* A composite with no shader of its own: it blurs the picture, and screens that over a copy. */
#include <gobo/effect.h>

enum {
    AMOUNT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [AMOUNT] = {.name = "amount", .doc = "How much glow to add", .initial = "0.5", .max = 1},
};

static gobo_status record(gobo_task *task)
{
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource output = gobo_effect_output(task);

    gobo_task *copy = gobo_subtask(task, "copy", "copy");
    gobo_connect(task, copy, "source", source);
    gobo_connect(task, copy, "target", output);
    gobo_record_subtask(task, copy);

    gobo_task *blur = gobo_subtask(task, "blur", "blur");
    gobo_connect(task, blur, "source", source);
    gobo_resource blurred = gobo_record_subtask(task, blur);

    gobo_task *blend = gobo_subtask(task, "blend", "blend");
    gobo_connect(task, blend, "source", blurred);
    gobo_connect(task, blend, "target", output);
    gobo_set(task, blend, "mode", "screen");
    gobo_forward(task, AMOUNT, blend, "opacity");
    gobo_record_subtask(task, blend);
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "glow", .version = "1.0",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "glow", .doc = "Softens the picture with a glow",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .record = record)))
