// Throws from the function that its parameter "in" names.
#include <gobo/ext/files.h>
#include <gobo/sdk.h>

#include <stdexcept>

static const gobo_param params[] = {{.name = "in", .type = GOBO_PARAM_STRING}};

static gobo_status visit(gobo_task *task, const char *place)
{
    if (strcmp(gobo_text(task, 0), place) == 0)
        throw std::runtime_error(place);
    return GOBO_OK;
}

static gobo_status init(gobo_task *task)
{
    if (strcmp(gobo_text(task, 0), "job") == 0)
        gobo_files_of(task)->parallel_for(
            task, 4, [](void *, uint32_t index) { throw index; }, nullptr);
    return visit(task, "init");
}

static gobo_status record(gobo_task *task)
{
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    gobo_add_pass(task, .kind = GOBO_PASS_CPU,
                  .flags = GOBO_PASS_SIDE_EFFECT | GOBO_PASS_CONDITIONAL);
    gobo_add_pass(
        task, .kind = GOBO_PASS_CPU, .name = "own", .flags = GOBO_PASS_SIDE_EFFECT,
        .execute = [](gobo_cmd *cmd, void *) { visit(cmd->task, "pass"); });
    return visit(task, "record");
}

static gobo_bool condition(gobo_task *task, uint32_t /* id */)
{
    return visit(task, "condition") == GOBO_OK;
}

GOBO_PLUGIN(.name = "thrower",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "thrower", .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                    .create = [](gobo_task *task) { return visit(task, "create"); }, .init = init,
                    .record = record,
                    .is_ready = [](gobo_task *task) { return visit(task, "is_ready"); },
                    .execute = [](gobo_task *task, gobo_cmd *,
                                  uint32_t) { visit(task, "execute"); },
                    .condition = condition,
                    .event = [](gobo_task *task, uint32_t,
                                const gobo_event *) { visit(task, "event"); },
                    .destroy = [](gobo_task *) { throw std::runtime_error("destroy"); })))
