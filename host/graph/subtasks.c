/* Composite tasks. */
#include "graph/internal.h"

#include <string.h>

#define BUILDING (GOBO_PHASE_DECLARE | GOBO_PHASE_RECORD)

static bool check_no_cycle(gobo_node *node, const gobo_type *type)
{
    gobo_error chain;
    gobo_error_format(&chain, "%s", type->vtable.id);
    for (const gobo_node *above = node; above; above = above->parent) {
        gobo_error_prepend(&chain, "%s -> ", above->type->vtable.id);
        if (strcmp(above->type->vtable.id, type->vtable.id) == 0 && !gobo_subgraph_of(above)) {
            gobo_node_fail_as(node, CYCLE, "its sub-tasks form a cycle: %s", chain.message);
            return false;
        }
    }
    return true;
}

gobo_task *gobo_api_subtask(gobo_task *task, const char *name, const char *id)
{
    gobo_node *node = gobo_node_of(task);
    gobo_build *build = node->build;
    if (gobo_node_may(node, BUILDING, "subtask") && (!name || !id))
        gobo_node_fail(node, "subtask: expected a name and a type");
    if (*node->failed)
        return NULL;
    gobo_error error;
    const gobo_type *type = gobo_catalog_find(build->catalog, id, &error);
    if (!type) {
        gobo_node_fail_code(node, gobo_error_code(&error), "it needs a sub-task of type '%s': %s",
                            id, error.message);
        return NULL;
    }
    const char *key = gobo_arena_print(&build->arena, "%s/%s", node->key, name);
    gobo_node *sub = key ? gobo_names_find(&build->by_key, key) : NULL;
    if (sub && sub->type != type)
        gobo_node_fail(node, "sub-task '%s' is a %s, not a %s", name, sub->type->vtable.id, id);
    else if (!sub && check_no_cycle(node, type))
        sub = gobo_node_create(build, node, type,
                               gobo_arena_print(&build->arena, "%s - %s", task->name, name), key);
    return *node->failed ? NULL : &sub->task;
}

static gobo_node *child_of(gobo_node *node, gobo_task *sub, uint32_t phases, const char *call)
{
    if (!gobo_node_may(node, phases, call))
        return NULL;
    for (gobo_node *child = node->first_child; child; child = child->next_sibling)
        if (&child->task == sub)
            return child;
    gobo_node_fail(node, "%s: that is not one of its sub-tasks in this build", call);
    return NULL;
}

/* Later assignments come later in the list, and so win. */
static void assign(gobo_task *task, gobo_task *sub, gobo_assignment assignment, bool wire,
                   const char *call)
{
    gobo_node *node = gobo_node_of(task);
    gobo_node *child = child_of(node, sub, BUILDING, call);
    if (child && child->recorded)
        gobo_node_fail(node, "%s: sub-task '%s' has recorded already", call, sub->name);
    gobo_assignment *copy = child && !*node->failed ? gobo_node_alloc(node, 1, sizeof *copy) : NULL;
    if (!copy)
        return;
    *copy = assignment;
    copy->name = gobo_node_copy_text(node, assignment.name);
    copy->text = assignment.text ? gobo_node_copy_text(node, assignment.text) : NULL;
    gobo_assignment **link = wire ? &child->wires : &child->settings;
    while (*link)
        link = &(*link)->next;
    *link = copy;
    if (!wire && child->instance)
        gobo_node_read_params(child, true);
}

void gobo_api_connect(gobo_task *task, gobo_task *sub, const char *port, gobo_resource resource)
{
    assign(task, sub, (gobo_assignment){port, .resource = resource}, true, "connect");
}

void gobo_api_set_text(gobo_task *task, gobo_task *sub, const char *param, const char *text)
{
    assign(task, sub, (gobo_assignment){param, text}, false, "set_text");
}

void gobo_api_forward(gobo_task *task, gobo_task *sub, const char *param, const gobo_value *value)
{
    assign(task, sub, (gobo_assignment){param, .value = value}, false, "forward");
}

void gobo_api_record_subtask(gobo_task *task, gobo_task *sub, uint32_t flags)
{
    gobo_node *node = gobo_node_of(task);
    gobo_node *child = child_of(node, sub, GOBO_PHASE_RECORD, "record_subtask");
    if (!child)
        return;
    if (child->recorded)
        gobo_node_fail(node, "sub-task '%s' is recorded twice; ask for a second by another name",
                       sub->name);
    child->subtask_flags = flags;
    gobo_node_declare(child);
    gobo_node_record(child, NULL);
}

gobo_resource gobo_api_subtask_output(gobo_task *task, gobo_task *sub, const char *port)
{
    gobo_node *node = gobo_node_of(task);
    gobo_node *child = child_of(node, sub, BUILDING, "subtask_output");
    if (!child || !gobo_node_start(child))
        return 0;
    gobo_error error;
    uint32_t index = gobo_port_index(&child->rows, port ? port : "", true, &error);
    if (index == UINT32_MAX) {
        gobo_node_fail_with(child, &error);
        return 0;
    }
    return child->recorded ? gobo_res_handle(child->ports[index]) : gobo_api_output(sub, index);
}
