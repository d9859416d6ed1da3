/* The task types that the probe brings to a check. */
#include "rig.h"

enum {
    SOURCE,
    TARGET,
    OUTPUT
};

/* An imported picture has a fixed size. Its copy in a graph texture follows the output's. */
static gobo_status record_painter(gobo_task *task)
{
    gobo_resource source = gobo_input(task, SOURCE), target = gobo_input(task, TARGET);
    task->graph->add_copy(task, GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER), source,
                          target);
    task->graph->set_meaning(task, target, gobo_info(task, source).meaning);
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

/* Its library requires the extensions under test, so the host opens their provider for it. */
static gobo_status record_user(gobo_task *task)
{
    (void)task;
    return GOBO_OK;
}

bool gobo_rig_register_types(gobo_renderer *renderer, const char *const *extensions,
                             gobo_error *error)
{
    static const gobo_port ports[] = {[SOURCE] = {.name = "source"},
                                      [TARGET] = {.name = "target"},
                                      [OUTPUT] = {.name = "output", .flags = GOBO_PORT_OUTPUT}};
    const gobo_task_type *painter = GOBO_TASK_TYPE(.id = GOBO_RIG_PAINTER, .record = record_painter,
                                                   .tables = GOBO_TABLES(GOBO_PORTS(ports)));
    const gobo_task_type *user = GOBO_TASK_TYPE(.id = GOBO_RIG_USER, .record = record_user);
    return gobo_renderer_register(renderer, GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(painter)),
                                  error) &&
           (!*extensions || gobo_renderer_register(renderer,
                                                   GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(user),
                                                             .required_extensions = extensions),
                                                   error));
}
