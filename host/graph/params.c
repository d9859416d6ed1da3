/* A node's parameter values, from its defaults and what its document or its parent sets. */
#include "graph/internal.h"

#include "plugin/value.h"

#include <string.h>

uint32_t gobo_param_index(const gobo_interface *rows, const char *name, gobo_error *error)
{
    for (uint32_t i = 0; i < rows->param_count; i++) /* two names may differ only in case */
        if (strcmp(rows->params[i].name, name) == 0)
            return i;
    for (uint32_t i = 0; i < rows->param_count; i++)
        if (gobo_text_equal(rows->params[i].name, name))
            return i;
    gobo_suggestion suggestion = {.wanted = name};
    gobo_error list = {""};
    for (uint32_t i = 0; error && i < rows->param_count; i++) {
        gobo_suggestion_offer(&suggestion, rows->params[i].name);
        gobo_error_format(&list, "%s%s%s", list.message, i ? ", " : "; it has ",
                          rows->params[i].name);
    }
    gobo_error_as(error, UNKNOWN_NAME, "there is no parameter '%s'%s", name,
                  suggestion.best ? gobo_suggestion_hint(&suggestion) : list.message);
    return UINT32_MAX;
}

static bool assign(gobo_node *node, const gobo_assignment *setting, bool all_known,
                   gobo_error *error)
{
    uint32_t index = gobo_param_index(&node->rows, setting->name, all_known ? error : NULL);
    if (index == UINT32_MAX)
        return !all_known;
    const gobo_param *param = &node->rows.params[index];
    if (setting->value) {
        node->params[index] = setting->value;
        return true;
    }
    gobo_value value;
    if (!gobo_value_parse(param, setting->text, &value, error))
        return false;
    if (param->type == GOBO_PARAM_FILE && setting->document)
        value.text = gobo_document_resolve(setting->document, value.text, &node->build->arena);
    if (!value.text)
        return gobo_error_memory(error);
    node->values[index] = value;
    node->params[index] = &node->values[index];
    return true;
}

static void read_entry(gobo_node *node, bool all_known)
{
    for (uint32_t i = 0; i < node->entry->params.count; i++) {
        const gobo_setting *setting = &node->entry->params.items[i];
        gobo_error error;
        gobo_assignment typed = {setting->name, setting->text,
                                 .document = gobo_node_document(node)};
        if (!assign(node, &typed, all_known, &error) &&
            (!gobo_node_tolerates(node, setting) || gobo_error_code(&error) == GOBO_ERROR_MEMORY))
            gobo_node_fail_with(node, &error);
    }
    gobo_node_read_keys(node, all_known);
}

static void place_positions(gobo_node *node, const double origin[3])
{
    for (uint32_t i = 0; node->placed && i < node->value_count; i++)
        if (gobo_param_is_position(&node->rows.params[i]))
            node->placed[i] = gobo_value_place(&node->values[i], origin);
}

void gobo_build_place_positions(gobo_build *build, const double origin[3])
{
    for (uint32_t i = 0; build->has_positions && i < build->nodes.count; i++)
        place_positions(build->nodes.items[i], origin);
}

/* A value that a parent forwards is in the world already. */
const gobo_value *gobo_node_value(const gobo_node *node, uint32_t index)
{
    return node->placed && node->params[index] == &node->values[index] &&
                   gobo_param_is_position(&node->rows.params[index])
               ? &node->placed[index]
               : node->params[index];
}

static void add_positions(gobo_node *node)
{
    for (uint32_t i = 0; !node->placed && i < node->value_count; i++)
        if (gobo_param_is_position(&node->rows.params[i]))
            node->placed = gobo_node_alloc(node, node->value_count, sizeof *node->placed);
    node->build->has_positions |= node->placed != NULL;
    place_positions(node, (double[3]){0});
}

bool gobo_node_read_params(gobo_node *node, bool all_known)
{
    uint32_t count = node->rows.param_count;
    if (!node->params || count > node->value_count) {
        gobo_value *values = gobo_node_alloc(node, count, sizeof *values);
        const gobo_value **params = gobo_node_alloc(node, count, sizeof(gobo_value *));
        if (!values || !params)
            return false;
        node->values = values;
        node->params = params;
        node->value_count = count;
        node->placed = NULL;
    }
    gobo_error error;
    for (uint32_t i = 0; i < count; i++) {
        node->params[i] = &node->values[i];
        if (!gobo_value_parse(&node->rows.params[i], NULL, &node->values[i], &error))
            gobo_node_fail_code(node, gobo_error_code(&error), "the default of %s", error.message);
    }
    if (node->entry && !node->type->stands_in)
        read_entry(node, all_known);
    for (const gobo_assignment *setting = node->settings; setting; setting = setting->next)
        if (!assign(node, setting, all_known, &error) && !setting->is_early)
            gobo_node_fail_with(node, &error);
    add_positions(node);
    if (all_known && node->members.count && !*node->failed)
        gobo_subgraph_forward(node);
    return !*node->failed;
}

uint64_t gobo_node_identity(const gobo_node *node)
{
    uint64_t hash = GOBO_HASH_SEED;
    for (uint32_t i = 0; i < node->type->rows.param_count; i++)
        if (node->type->rows.params[i].type == GOBO_PARAM_FILE)
            hash = gobo_hash(hash, node->params[i]->text, strlen(node->params[i]->text) + 1);
    return hash;
}

bool gobo_node_needs_build(const gobo_node *node, const gobo_value *value)
{
    for (uint32_t i = 0; node->params && i < node->rows.param_count; i++) {
        const gobo_param *param = &node->rows.params[i];
        if (node->params[i] == value &&
            (param->flags & GOBO_PARAM_REBUILD || param->type == GOBO_PARAM_STRING ||
             param->type == GOBO_PARAM_FILE))
            return true;
    }
    for (const gobo_node *child = node->first_child; child; child = child->next_sibling)
        if (gobo_node_needs_build(child, value))
            return true;
    return false;
}

/* False if the text does not fit the parameter. A value that needs a build is left as built. */
static bool refresh(gobo_node *node, uint32_t index, const char *text, gobo_error *why)
{
    gobo_value value;
    if (index == UINT32_MAX || !gobo_value_parse(&node->rows.params[index], text, &value, why))
        return false;
    if (!gobo_node_needs_build(node, &node->values[index]))
        node->values[index] = value;
    return true;
}

void gobo_node_accept(gobo_node *node, gobo_entry *entry)
{
    node->disabled = entry->disabled || node->instance->halted;
    if (node->type->stands_in)
        return;
    for (uint32_t i = 0; i < node->rows.param_count; i++)
        refresh(node, i, NULL, NULL);
    bool is_new = node->instance->serial > node->build->serial;
    for (uint32_t i = 0; i < gobo_entry_setting_count(entry); i++) {
        gobo_setting *setting = gobo_entry_setting(entry, i);
        gobo_error why;
        gobo_track_key key;
        bool fits = i < entry->inputs.count
                        ? gobo_port_index(&node->rows, setting->name, false, &why) != UINT32_MAX
                    : i >= entry->inputs.count + entry->params.count
                        ? gobo_key_parse(&node->rows, setting, &key, &why)
                        : refresh(node, gobo_param_index(&node->rows, setting->name, &why),
                                  setting->text, &why);
        if (!fits && (is_new || !setting->unused))
            gobo_logger_say(&node->runtime->logger, GOBO_LOG_WARNING,
                            "task '%s' (%s) keeps a setting that it cannot use now: %s",
                            node->task.name, node->type->vtable.id, why.message);
        setting->accepted = true;
        setting->unused = !fits;
    }
}

bool gobo_param_is_path(const gobo_build *build, const gobo_catalog *catalog,
                        const gobo_entry *entry, const char *name)
{
    const gobo_node *node = gobo_build_task_of(build, entry);
    const gobo_type *type = gobo_catalog_find(catalog, entry->type, NULL);
    if (!type)
        return false;
    const gobo_interface *rows = node && node->type == type ? &node->rows : &type->rows;
    uint32_t index = gobo_param_index(rows, name, NULL);
    return index != UINT32_MAX && rows->params[index].type == GOBO_PARAM_FILE;
}
