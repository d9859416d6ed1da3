/* Starting a sub-graph's tasks, and taking its ports and parameters from theirs. That happens in
 * every build, so the tables follow a swap of any plugin inside. */
#include "graph/internal.h"
#include "graph/missing.h"

#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

gobo_node *gobo_subgraph_task(const gobo_node *node, const char *name)
{
    return gobo_names_find(&node->members, name);
}

static bool add_task(gobo_node *node, const gobo_entry *entry)
{
    gobo_build *build = node->build;
    gobo_error error;
    const gobo_type *type = gobo_entry_type(entry, build->catalog, &error);
    build->lacks_type |= !type && !*node->failed;
    if (!type)
        gobo_node_fail_code(node, gobo_error_code(&error), "%s: task '%s': %s",
                            gobo_subgraph_of(node)->body->path, entry->name, error.message);
    else if (build->nodes.count >= GOBO_MOST_SUBGRAPH_TASKS)
        gobo_node_fail_as(node, LIMIT, "with its sub-graphs, the graph has more than %d tasks",
                          GOBO_MOST_SUBGRAPH_TASKS);
    /* No name holds a line break, so no other node has this key. */
    gobo_node *task =
        *node->failed
            ? NULL
            : gobo_node_create(
                  build, node, type,
                  gobo_arena_print(&build->arena, "%s - %s", node->task.name, entry->name),
                  gobo_arena_print(&build->arena, "%s\n%s", node->key, entry->name));
    if (!task)
        return false;
    task->entry = entry;
    task->member = task;
    task->subtask_flags = GOBO_SUBTASK_WITH_DISABLED;
    task->is_off |= entry->disabled;
    if (!gobo_names_put(&node->members, entry->name, task))
        gobo_node_fail_memory(node);
    return !*node->failed;
}

/* The task of a TASK.MEMBER, or NULL. */
static gobo_node *task_of(const gobo_node *node, const char *link, const char **member)
{
    char name[GOBO_LONGEST_NAME + 1];
    *member = gobo_source_split(link, name);
    return *member ? gobo_subgraph_task(node, name) : NULL;
}

/* Gives `setting` to every parameter that `row` sets. */
static void hand_down(gobo_node *node, const gobo_exposed *row, gobo_assignment setting)
{
    for (uint32_t i = 0; i < row->link_count; i++) {
        gobo_node *task = task_of(node, row->links[i], &setting.name);
        gobo_assignment *copy = gobo_node_alloc(node, 1, sizeof *copy);
        if (!copy)
            return;
        *copy = setting;
        copy->next = task->settings;
        task->settings = copy;
    }
}

/* A task needs its files before it starts, and only then knows all its parameters. So it first gets
 * the node's settings as they were typed. */
static void hand_down_settings(gobo_node *node, const gobo_exposed *row)
{
    gobo_assignment found = {.document = node->entry ? gobo_node_document(node) : NULL};
    found.text = node->entry ? gobo_settings_find(&node->entry->params, row->name) : NULL;
    for (const gobo_assignment *setting = node->settings; setting; setting = setting->next)
        if (gobo_text_equal(setting->name, row->name))
            found = *setting;
    found.is_early = true;
    uint32_t own = gobo_param_index(&node->rows, row->name, NULL);
    bool names_own_file = own != UINT32_MAX && node->rows.params[own].type == GOBO_PARAM_FILE;
    if ((found.text || found.value) && !names_own_file)
        hand_down(node, row, found);
}

/* ---- Ports ---- */

static gobo_port describe_input(const gobo_node *node, const gobo_exposed *row)
{
    gobo_port port = {.flags = GOBO_PORT_OPTIONAL};
    bool is_read = false;
    for (const gobo_node *task = node->first_child; task; task = task->next_sibling) {
        for (uint32_t i = 0; task->entry && i < task->entry->inputs.count; i++) {
            const gobo_setting *wire = &task->entry->inputs.items[i];
            uint32_t index = gobo_port_index(&task->rows, wire->name, false, NULL);
            if (index == UINT32_MAX || !gobo_text_equal(wire->text, row->name))
                continue;
            const gobo_port *reader = &task->rows.ports[index];
            if (!is_read)
                port = *reader;
            port.flags &= reader->flags;
            port.meaning = port.meaning ? port.meaning : reader->meaning;
            port.formats = port.formats ? port.formats : reader->formats;
            is_read = true;
        }
    }
    port.name = row->name;
    port.doc = row->doc ? row->doc : port.doc;
    port.fallback = row->fallback ? row->fallback : port.fallback;
    port.flags = row->optional ? GOBO_PORT_OPTIONAL : is_read && !row->fallback ? port.flags : 0;
    return port;
}

static gobo_port describe_output(const gobo_node *node, const gobo_exposed *row)
{
    gobo_port port = {0};
    const char *name;
    const gobo_node *task = task_of(node, row->links[0], &name);
    const gobo_exposed *input = gobo_exposed_find(&gobo_subgraph_of(node)->inputs, row->links[0]);
    for (uint32_t i = 0; task && i < task->rows.port_count; i++)
        if (gobo_text_equal(task->rows.ports[i].name, name))
            port = task->rows.ports[i];
    if (input)
        port = describe_input(node, input);
    return (gobo_port){row->name, row->doc ? row->doc : port.doc, .kind = port.kind,
                       .flags = GOBO_PORT_OUTPUT | (port.flags & GOBO_PORT_OPTIONAL)};
}

/* ---- Parameters ---- */

static bool have_same_choices(const gobo_param *a, const gobo_param *b)
{
    size_t i = 0;
    while (a->choices[i] && b->choices[i] && strcmp(a->choices[i], b->choices[i]) == 0)
        i++;
    return !a->choices[i] && !b->choices[i];
}

/* A value is read in place by all that it sets, so they must agree on what it means. */
static bool join(gobo_param *param, const gobo_param *other)
{
    if (param->type != other->type || param->components != other->components ||
        (param->flags ^ other->flags) & GOBO_PARAM_POSITION ||
        (param->type == GOBO_PARAM_ENUM && !have_same_choices(param, other)))
        return false;
    param->flags |= other->flags;
    if (other->min == other->max)
        return true;
    bool is_free = param->min == param->max;
    param->min = is_free ? other->min : fmax(param->min, other->min);
    param->max = is_free ? other->max : fmin(param->max, other->max);
    return param->min < param->max;
}

static bool describe_param(gobo_node *node, const gobo_exposed *row, gobo_param *param,
                           gobo_error *error)
{
    for (uint32_t i = 0; i < row->link_count; i++) {
        const char *name;
        const gobo_node *task = task_of(node, row->links[i], &name);
        uint32_t index = gobo_param_index(&task->rows, name, error);
        if (index == UINT32_MAX)
            return gobo_error_prefix(error, "on task '%s', ", task->entry->name);
        if (gobo_entry_has_keys(task->entry, name))
            return gobo_error_as(error, DUPLICATE,
                                 "%s has keys, which it would override; give the keys to the "
                                 "sub-graph's task, or leave it out here",
                                 row->links[i]);
        if (i > 0 && !join(param, &task->rows.params[index]))
            return gobo_error_as(error, WRONG_KIND, "%s and %s do not take the same values",
                                 row->links[0], row->links[i]);
        if (i > 0)
            continue;
        *param = task->rows.params[index];
        const char *text = gobo_settings_find(&task->entry->params, name);
        if (text && param->type == GOBO_PARAM_FILE &&
            !(text = gobo_document_resolve(gobo_node_document(task), text, &node->build->arena)))
            return gobo_error_memory(error);
        param->initial = text ? text : param->initial;
    }
    param->name = row->name;
    param->doc = row->doc ? row->doc : param->doc;
    uint32_t own = gobo_param_index(&node->rows, row->name, NULL);
    if (own == UINT32_MAX)
        return true;
    gobo_param shared = node->rows.params[own];
    return (shared.type != GOBO_PARAM_FILE && join(&shared, param)) ||
           gobo_error_as(error, DUPLICATE, "the type %s has a parameter of that name",
                         node->type->vtable.id);
}

static bool describe(gobo_node *node, gobo_error *error)
{
    const gobo_subgraph *subgraph = gobo_subgraph_of(node);
    gobo_port *ports =
        gobo_node_alloc(node, subgraph->inputs.count + subgraph->outputs.count, sizeof *ports);
    gobo_param *params = gobo_node_alloc(node, subgraph->params.count, sizeof *params);
    if (!ports || !params)
        return gobo_error_memory(error);
    gobo_interface added = {ports, params};
    for (uint32_t i = 0; i < subgraph->inputs.count; i++)
        if (gobo_port_index(&node->rows, subgraph->inputs.items[i].name, false, NULL) == UINT32_MAX)
            ports[added.port_count++] = describe_input(node, &subgraph->inputs.items[i]);
    for (uint32_t i = 0; i < subgraph->outputs.count; i++)
        if (gobo_port_index(&node->rows, subgraph->outputs.items[i].name, true, NULL) == UINT32_MAX)
            ports[added.port_count++] = describe_output(node, &subgraph->outputs.items[i]);
    for (uint32_t i = 0; i < subgraph->params.count; i++) {
        const gobo_exposed *row = &subgraph->params.items[i];
        if (!describe_param(node, row, &params[added.param_count], error))
            return gobo_error_prefix(error, "params: '%s': ", row->name);
        added.param_count += gobo_param_index(&node->rows, row->name, NULL) == UINT32_MAX;
    }
    gobo_tables tables = gobo_interface_tables(&added);
    return gobo_interface_extend(&node->rows, &tables, &node->build->arena, error);
}

void gobo_subgraph_start(gobo_node *node)
{
    const gobo_subgraph *subgraph = gobo_subgraph_of(node);
    for (uint32_t i = 0; i < subgraph->body->entries.count; i++)
        if (!add_task(node, &subgraph->body->entries.items[i]))
            return;
    for (uint32_t i = 0; i < subgraph->params.count; i++)
        hand_down_settings(node, &subgraph->params.items[i]);
    for (gobo_node *task = node->first_child; task; task = task->next_sibling) {
        gobo_node_start(task);
        task->settings = NULL;
    }
    gobo_error error;
    if (!*node->failed && !describe(node, &error)) {
        uint32_t code = gobo_error_code(&error);
        gobo_node_fail_code(node, code == GOBO_ERROR_PLUGIN_MISUSE ? GOBO_ERROR_MALFORMED : code,
                            "%s: %s", subgraph->body->path, error.message);
    }
}

void gobo_subgraph_forward(gobo_node *node)
{
    const gobo_subgraph *subgraph = gobo_subgraph_of(node);
    for (gobo_node *task = node->first_child; task; task = task->next_sibling)
        if (task->entry)
            task->settings = NULL;
    for (uint32_t i = 0; i < subgraph->params.count; i++) {
        const gobo_exposed *row = &subgraph->params.items[i];
        uint32_t index = gobo_param_index(&node->rows, row->name, NULL);
        hand_down(node, row, (gobo_assignment){.value = gobo_node_value(node, index)});
    }
    for (gobo_node *task = node->first_child; task; task = task->next_sibling)
        if (task->entry && task->settings)
            gobo_node_read_params(task, true);
}
