/* A composite of one `subject`, from another library. */
#include <gobo/effect.h>

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static gobo_status record(gobo_task *task)
{
    gobo_task *inner = gobo_subtask(task, "inner", "subject");
    gobo_connect(task, inner, "source", gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, gobo_record_subtask(task, inner));
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "wrapper",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "wrapper", .doc = "Holds a subject",
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .record = record)))
