/* One of the eight effects. Each library is built with its own INDEX, NAME and shader. */
#include <gobo/effect.h>

#include "amounts.h"
#include "look.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &look_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    gobo_push(cmd, &amounts[INDEX]);
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = NAME, .version = "1",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = NAME, .doc = "An everyday effect",
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .record = record, .execute = execute)))
