/* Making a sub-graph of some of a running graph's tasks, and putting it in their place.
 *
 * If they are all at one stage, so is the sub-graph. Otherwise it is wired by hand where the first
 * one ran, and the stages that lose tasks take their colour from it. */
#include "graph/edit.h"

#include "base/path.h"
#include "graph/build.h"
#include "graph/graph_file.h"
#include "graph/missing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLAIN_PARAMS = 64, /* of tasks with more in all, only those that are set are shown */
    LONGEST_PORT = 100,
};

typedef struct group {
    const gobo_editor *editor;
    const gobo_build *live;
    const char *const *tasks;
    const gobo_node *first, *last;
    const gobo_entry *stage; /* the running build's, if all are there */
    const gobo_entry *place; /* likewise: where the first one runs */
    gobo_subgraph *subgraph;
    gobo_entry outer; /* the task that takes their place */
    bool failed;      /* memory ran out */
} group;

static bool is_member(const group *it, const gobo_node *task)
{
    return task && task->entry && gobo_tasks_include(it->tasks, task->task.name);
}

/* Two texts, with a third between them. */
static const char *join(group *it, const char *between, const char *a, const char *b)
{
    const char *text = gobo_arena_print(&it->subgraph->arena, "%s%s%s", a, between, b);
    it->failed |= !text;
    return text ? text : "";
}

/* A name that a port or a parameter can have, and that `list` lacks. */
static const char *new_name(group *it, const gobo_exposed_list *list, const char *wanted,
                            bool lower)
{
    char name[LONGEST_PORT + sizeof "_4294967295"];
    size_t length = 0;
    for (; wanted[length] && length < LONGEST_PORT; length++) {
        char c = wanted[length];
        bool is_upper = c >= 'A' && c <= 'Z';
        bool is_plain = is_upper || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        name[length] = (char)(!is_plain ? '_' : is_upper && lower ? c - 'A' + 'a' : c);
    }
    name[length] = 0;
    for (unsigned copy = 2;
         gobo_exposed_find(list, name) || gobo_document_find_texture(it->subgraph->body, name);
         copy++)
        snprintf(name + length, sizeof name - length, "_%u", copy);
    return join(it, "", name, "");
}

static const char *expose(group *it, gobo_exposed_list *list, const char *name, const char *link)
{
    const char **links = GOBO_NEW(&it->subgraph->arena, const char *, 1);
    if (links)
        *links = join(it, "", link, "");
    it->failed |= !links || !GOBO_PUSH(*list, (gobo_exposed){name, NULL, links, 1});
    return name;
}

static const gobo_exposed *find_link(const gobo_exposed_list *list, const char *link)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (gobo_text_equal(list->items[i].links[0], link))
            return &list->items[i];
    return NULL;
}

/* ---- Wires ---- */

static const gobo_node *task_of(const group *it, const char *source)
{
    const gobo_entry *entry = gobo_source_entry(it->live->document, source);
    return entry && entry->type ? gobo_build_task_of(it->live, entry) : NULL;
}

/* The task whose output is the stage's colour, or NULL. */
static const gobo_node *last_in_chain(const group *it, const gobo_entry *stage)
{
    for (uint32_t i = it->live->tasks.count; i-- > 0;)
        if (it->live->tasks.items[i]->stage == stage && it->live->tasks.items[i]->is_in_chain)
            return it->live->tasks.items[i];
    return NULL;
}

/* Follows a stage's name to a member's output, or to what comes before the sub-graph. */
static const char *through_stages(group *it, const char *source)
{
    const gobo_entry *stage = gobo_source_entry(it->live->document, source);
    if (!stage || stage->type)
        return source;
    const gobo_node *last = last_in_chain(it, stage);
    if (is_member(it, last))
        return join(it, ".", last->task.name, "output");
    const char *arrival = gobo_settings_find(&stage->inputs, "input");
    return last || stage <= it->place ? source
                                      : through_stages(it, arrival ? arrival : "scene_color");
}

/* `is_chain` marks the colour that the first stage is left with. */
static void wire_member(group *it, gobo_entry *inner, const char *port, const char *source,
                        bool is_chain)
{
    gobo_exposed_list *inputs = &it->subgraph->inputs;
    source = is_chain ? source : through_stages(it, source);
    bool is_inside = is_member(it, task_of(it, source)) || gobo_source_is_built_in(source) ||
                     gobo_document_find_texture(it->subgraph->body, source);
    const gobo_exposed *known = find_link(inputs, source);
    const char *name = is_inside ? source : known ? known->name : NULL;
    if (!name) {
        bool is_main =
            is_chain ||
            (!it->stage && (gobo_text_equal(port, "source") || gobo_text_equal(port, "target")));
        bool is_kept = gobo_text_equal(port, "source") || gobo_text_equal(port, "target");
        name = expose(it, inputs,
                      new_name(it, inputs,
                               is_main   ? "source"
                               : is_kept ? "picture"
                                         : port,
                               true),
                      source);
        if (!(is_chain && it->stage))
            it->failed |= !gobo_settings_append(&it->outer.inputs, name, source);
    }
    it->failed |= !gobo_settings_put(&inner->inputs, port, name);
}

static void add_member(group *it, const gobo_node *task)
{
    const gobo_entry *entry = gobo_document_find(it->editor->document, task->task.name);
    gobo_entry plain = {entry->id,
                        entry->name,
                        entry->type,
                        .disabled = entry->disabled,
                        .params = entry->params,
                        .plugin = entry->plugin,
                        .version = entry->version,
                        .url = entry->url};
    gobo_document *body = it->subgraph->body;
    gobo_entry *inner = gobo_document_insert(body, body->entries.count, &plain);
    it->failed |= !inner || !gobo_entry_note_plugin(inner, it->live->catalog);
    if (inner && task->chained) {
        bool is_chain = task->stage == it->place && !is_member(it, task->chain_from);
        const char *source =
            is_chain ? task->stage->name : gobo_edit_chain_source(task, &it->subgraph->arena);
        it->failed |= !source;
        wire_member(it, inner, task->chained->name, source ? source : "", is_chain);
    }
    for (uint32_t i = 0; inner && i < entry->inputs.count; i++)
        if (!entry->inputs.items[i].unused)
            wire_member(it, inner, entry->inputs.items[i].name, entry->inputs.items[i].text, false);
}

/* The sub-graph's port for a member's, as a source. */
static const char *output_for(group *it, const char *source)
{
    gobo_exposed_list *outputs = &it->subgraph->outputs;
    const gobo_exposed *known = find_link(outputs, source);
    char task[GOBO_LONGEST_NAME + 1];
    const char *port = gobo_source_split(source, task);
    const char *wanted = join(it, "_", "output", gobo_text_equal(port, "output") ? task : source);
    const char *name =
        known ? known->name : expose(it, outputs, new_name(it, outputs, wanted, true), source);
    return join(it, ".", it->outer.name, name);
}

static void rewire_reader(group *it, char **source)
{
    const gobo_entry *from = *source ? gobo_source_entry(it->live->document, *source) : NULL;
    const char *inner = from == it->place && !it->stage ? through_stages(it, *source) : *source;
    if (from && is_member(it, task_of(it, inner)))
        it->failed |= !gobo_text_assign(source, output_for(it, inner));
}

static void rewire_others(group *it)
{
    gobo_document *document = it->editor->document;
    for (uint32_t i = it->last->position + 1; i-- > it->first->position;) {
        const gobo_node *task = it->live->tasks.items[i];
        if (is_member(it, task) && !it->subgraph->outputs.count &&
            gobo_port_index(&task->rows, "output", true, NULL) != UINT32_MAX)
            expose(it, &it->subgraph->outputs, "output", join(it, ".", task->task.name, "output"));
    }
    for (uint32_t i = it->first->position; i <= it->last->position; i++) {
        const gobo_node *task = it->live->tasks.items[i];
        if (is_member(it, task) && task->is_in_chain && task->stage != it->place)
            it->failed |=
                !gobo_settings_put(&gobo_document_find(document, task->stage->name)->inputs,
                                   "input", join(it, ".", task->task.name, "output"));
    }
    for (uint32_t i = 0; i < document->entries.count; i++) {
        const gobo_entry *entry = &document->entries.items[i];
        for (uint32_t j = 0; j < entry->inputs.count && !gobo_tasks_include(it->tasks, entry->name);
             j++)
            rewire_reader(it, &entry->inputs.items[j].text);
    }
    rewire_reader(it, &document->output);
}

/* ---- Parameters ---- */

static bool is_shared_name(const group *it, const gobo_node *task, const char *param)
{
    for (uint32_t i = it->first->position; i <= it->last->position; i++) {
        const gobo_node *other = it->live->tasks.items[i];
        if (other != task && is_member(it, other) &&
            gobo_param_index(&other->rows, param, NULL) != UINT32_MAX)
            return true;
    }
    return gobo_text_equal(param, "file");
}

/* Keys go to the outer task, where the timeline shows them. */
static void expose_params(group *it, const gobo_node *task, bool all)
{
    const gobo_entry *entry = gobo_document_find(it->editor->document, task->task.name);
    gobo_exposed_list *params = &it->subgraph->params;
    for (uint32_t i = 0; i < task->rows.param_count; i++) {
        const char *param = task->rows.params[i].name;
        bool is_wanted = task->rows.params[i].type != GOBO_PARAM_FILE &&
                         (all || gobo_settings_find(&entry->params, param));
        if (!is_wanted && !gobo_entry_has_keys(entry, param))
            continue;
        const char *name = new_name(
            it, params, is_shared_name(it, task, param) ? join(it, "_", entry->name, param) : param,
            false);
        expose(it, params, name, join(it, ".", entry->name, param));
        for (uint32_t j = 0; j < entry->keys.count; j++) {
            const gobo_setting *key = &entry->keys.items[j];
            gobo_key_name at = gobo_key_name_of(key);
            if (gobo_text_equal(at.param, param))
                it->failed |= !gobo_keys_put(&it->outer.keys, name, at.time, key->text, key->ease,
                                             true, NULL);
        }
    }
}

/* ---- The whole edit ---- */

static bool find_members(group *it)
{
    for (const char *const *name = it->tasks; name && *name; name++)
        if (!gobo_edit_find(it->editor, *name, false))
            return false;
    for (uint32_t i = 0; i < it->live->tasks.count; i++) {
        const gobo_node *task = it->live->tasks.items[i];
        if (!is_member(it, task))
            continue;
        it->stage = !it->first || task->stage == it->stage ? task->stage : NULL;
        it->first = it->first ? it->first : task;
        it->last = task;
    }
    if (!it->first)
        return gobo_error_as(it->editor->error, MISSING, "a sub-graph needs at least one task");
    it->place = it->first->stage ? it->first->stage : it->first->entry;
    for (uint32_t i = it->first->position; i <= it->last->position; i++) {
        const gobo_node *task = it->live->tasks.items[i];
        if (task->is_in_chain && !is_member(it, task))
            return gobo_error_as(it->editor->error, BAD_VALUE,
                                 "task '%s' runs between the chosen tasks, so choose it too",
                                 task->task.name);
    }
    return true;
}

/* The sub-graph is usually inserted at the last stage up to where it stands. */
static void place_outer(group *it)
{
    gobo_subgraph *subgraph = it->subgraph;
    const gobo_entry *first = it->first->entry;
    const gobo_document *running = it->live->document;
    for (ptrdiff_t i = 0; i <= it->place - running->entries.items; i++)
        if (!running->entries.items[i].type)
            subgraph->stage = running->entries.items[i].name;
    subgraph->has_priority = true;
    subgraph->priority = first->has_priority ? first->priority : it->first->type->vtable.priority;
    it->outer.stage = it->stage ? it->stage->name : NULL;
    it->outer.has_priority = it->stage != NULL;
    it->outer.priority = subgraph->priority;
}

static void fill(group *it)
{
    const gobo_document *document = it->editor->document;
    uint32_t param_count = 0;
    for (uint32_t i = 0; i < document->textures.count; i++) {
        gobo_graph_texture texture = document->textures.items[i];
        texture.desc.sizing =
            texture.desc.sizing || texture.file ? texture.desc.sizing : GOBO_SIZE_SCENE;
        if (gobo_edit_owns_texture(it->editor, it->tasks, &texture))
            it->failed |= !gobo_document_add_texture(it->subgraph->body, &texture);
    }
    for (uint32_t i = it->first->position; i <= it->last->position; i++) {
        if (!is_member(it, it->live->tasks.items[i]))
            continue;
        add_member(it, it->live->tasks.items[i]);
        param_count += it->live->tasks.items[i]->rows.param_count;
    }
    for (uint32_t i = it->first->position; i <= it->last->position; i++)
        if (is_member(it, it->live->tasks.items[i]))
            expose_params(it, it->live->tasks.items[i], param_count <= MOST_PLAIN_PARAMS);
    rewire_others(it);
    place_outer(it);
}

static bool replace_members(group *it)
{
    gobo_document *document = it->editor->document;
    const gobo_entry *first = gobo_document_find(document, it->first->task.name);
    uint32_t index = it->stage ? (uint32_t)(first - document->entries.items)
                               : gobo_edit_place(it->editor, first) + 1;
    for (uint32_t i = document->entries.count; i-- > 0;) {
        if (!gobo_tasks_include(it->tasks, document->entries.items[i].name))
            continue;
        gobo_document_remove(document, &document->entries.items[i]);
        index -= i < index;
    }
    for (uint32_t i = 0; i < it->subgraph->body->textures.count; i++)
        gobo_edit_drop_texture(it->editor, it->subgraph->body->textures.items[i].desc.name);
    bool ok =
        gobo_edit_check_new_name(it->editor, it->outer.name) &&
        (gobo_document_insert(document, index, &it->outer) || gobo_error_memory(it->editor->error));
    for (uint32_t i = 0; ok && i < it->outer.inputs.count; i++)
        ok = gobo_edit_order_wire(it->editor, it->outer.name, it->outer.inputs.items[i].text);
    return ok;
}

char *gobo_edit_group(const gobo_editor *editor, const char *const *tasks, const char *name,
                      const char *path)
{
    group it = {editor, editor->live, tasks, .outer = {.name = (char *)name, .type = (char[]){""}}};
    if (!find_members(&it))
        return NULL;
    char *folder = gobo_folder_of(path), *text = NULL;
    it.subgraph = calloc(1, sizeof *it.subgraph);
    it.failed = !folder || !it.subgraph || !(it.subgraph->body = gobo_document_create()) ||
                !gobo_text_assign(&it.subgraph->body->folder, editor->document->folder);
    if (!it.failed)
        fill(&it);
    if (it.failed || !gobo_document_rebase(it.subgraph->body, it.live, editor->catalog, folder))
        gobo_error_memory(editor->error);
    else if (replace_members(&it))
        text = gobo_subgraph_text(it.subgraph, editor->error);
    gobo_settings_free(&it.outer.inputs);
    gobo_settings_free(&it.outer.keys);
    gobo_subgraph_destroy(it.subgraph);
    free(folder);
    return text;
}
