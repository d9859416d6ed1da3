/* Taking tasks out of a document as text, and bringing tasks in: from text, or from a sub-graph. */
#include "graph/edit.h"

#include "graph/build.h"
#include "graph/graph_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *gobo_edit_copy(const gobo_editor *editor, const char *const *tasks)
{
    const gobo_document *document = editor->document;
    gobo_document *part = gobo_document_create();
    bool ok = part && gobo_text_assign(&part->folder, document->folder);
    for (uint32_t i = 0; ok && i < document->entries.count; i++) {
        gobo_entry entry = document->entries.items[i];
        entry.offset[0] = entry.offset[1] = 0;
        ok = !entry.type || !gobo_tasks_include(tasks, entry.name) ||
             gobo_document_insert(part, part->entries.count, &entry);
    }
    for (uint32_t i = 0; ok && i < document->textures.count; i++)
        ok = !gobo_edit_owns_texture(editor, tasks, &document->textures.items[i]) ||
             gobo_document_add_texture(part, &document->textures.items[i]);
    ok = ok && gobo_document_rebase(part, NULL, editor->catalog, NULL);
    char *text =
        ok || gobo_error_memory(editor->error) ? gobo_graph_file_text(part, editor->error) : NULL;
    gobo_document_destroy(part);
    return text;
}

static bool has_name(const gobo_document *document, const char *name)
{
    return gobo_document_find(document, name) || gobo_document_find_texture(document, name);
}

/* The name with a number, in place of any that it has, which neither document uses. */
static void renumber(const gobo_document *a, const gobo_document *b, const char *taken,
                     char name[GOBO_LONGEST_NAME + 1])
{
    const char *last = strrchr(taken, '_');
    size_t length = last && last[1] && !last[1 + strspn(last + 1, "0123456789")]
                        ? (size_t)(last - taken)
                        : strlen(taken);
    length = GOBO_MIN(length, GOBO_LONGEST_NAME - sizeof "_400000");
    while (length && (taken[length] & 0xc0) == 0x80) /* it ends on a whole UTF-8 character */
        length--;
    unsigned copy = 2;
    do
        snprintf(name, GOBO_LONGEST_NAME + 1, "%.*s_%u", (int)length, taken, copy++);
    while (has_name(a, name) || has_name(b, name));
}

/* Gives the part's tasks and textures names that the editor's document lacks, and its paths. */
static bool make_room(const gobo_editor *editor, gobo_document *part)
{
    gobo_editor inner = {part, editor->catalog, .error = editor->error};
    char old[GOBO_LONGEST_NAME + 1], name[GOBO_LONGEST_NAME + 1];
    if ((size_t)editor->document->entries.count + part->entries.count > GOBO_MOST_ENTRIES ||
        (size_t)editor->document->textures.count + part->textures.count > GOBO_MOST_ENTRIES)
        return gobo_error_as(editor->error, LIMIT, "more than the limit of %d tasks or textures",
                             GOBO_MOST_ENTRIES);
    for (uint32_t i = 0; i < part->entries.count; i++) {
        const gobo_entry *entry = &part->entries.items[i];
        if (!entry->type || !gobo_document_find(editor->document, entry->name))
            continue;
        snprintf(old, sizeof old, "%s", entry->name);
        renumber(editor->document, part, old, name);
        if (!gobo_edit_rename_task(&inner, old, name))
            return false;
    }
    for (uint32_t i = 0; i < part->textures.count; i++) {
        const char **texture = &part->textures.items[i].desc.name;
        if (!has_name(editor->document, *texture))
            continue;
        renumber(editor->document, part, *texture, name);
        if (!gobo_document_rewire(part, *texture, name) ||
            !gobo_text_assign((char **)texture, name))
            return gobo_error_memory(editor->error);
    }
    return gobo_document_rebase(part, NULL, editor->catalog, editor->document->folder) ||
           gobo_error_memory(editor->error);
}

/* Its tasks go to `index`, and those of stages to `staged_index`, which is not less. */
static bool insert_part(const gobo_editor *editor, const gobo_document *part, uint32_t index,
                        uint32_t staged_index)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < part->textures.count; i++)
        ok = gobo_document_add_texture(editor->document, &part->textures.items[i]);
    for (uint32_t i = 0; ok && i < part->entries.count; i++) {
        const gobo_entry *entry = &part->entries.items[i];
        if (entry->type)
            ok = gobo_document_insert(editor->document, entry->stage ? staged_index : index++,
                                      entry);
        staged_index += entry->type != NULL;
    }
    return ok || gobo_error_memory(editor->error);
}

/* ---- Pasting ---- */

static bool has_source(const gobo_document *document, const char *source)
{
    return gobo_source_entry(document, source) || gobo_document_find_texture(document, source);
}

/* Drops the wires and stages that only the graph which the part came from has. */
static void loosen(const gobo_editor *editor, gobo_document *part)
{
    for (uint32_t i = part->entries.count; i-- > 0;)
        if (!part->entries.items[i].type)
            gobo_document_remove(part, &part->entries.items[i]);
    for (uint32_t i = 0; i < part->entries.count; i++) {
        gobo_entry *entry = &part->entries.items[i];
        if (entry->stage && !gobo_document_find(editor->document, entry->stage))
            *entry->stage = 0;
        for (uint32_t j = entry->inputs.count; j-- > 0;) {
            const gobo_setting *wire = &entry->inputs.items[j];
            if (!has_source(part, wire->text) && !has_source(editor->document, wire->text) &&
                !gobo_source_is_built_in(wire->text))
                gobo_settings_put(&entry->inputs, wire->name, NULL);
        }
    }
}

/* After the tasks that were copied, if the graph has them all. */
static uint32_t paste_index(const gobo_editor *editor, const gobo_document *part)
{
    uint32_t index = 0;
    for (uint32_t i = 0; i < part->entries.count; i++) {
        const gobo_entry *original =
            gobo_document_find(editor->document, part->entries.items[i].name);
        if (!original)
            return editor->document->entries.count;
        index = GOBO_MAX(index, gobo_edit_place(editor, original) + 1);
    }
    return index;
}

bool gobo_edit_paste(const gobo_editor *editor, const char *text)
{
    gobo_document *part = gobo_graph_file_parse(text, strlen(text), "the clipboard", editor->error);
    if (!part)
        return false;
    loosen(editor, part);
    uint32_t index = paste_index(editor, part);
    bool ok = (part->entries.count ||
               gobo_error_as(editor->error, MISSING, "the clipboard holds no task")) &&
              make_room(editor, part) &&
              insert_part(editor, part, index, editor->document->entries.count);
    gobo_document_destroy(part);
    return ok;
}

/* ---- Putting a sub-graph's tasks in its place ---- */

typedef struct opening {
    const gobo_editor *editor;
    const gobo_node *node;
    const gobo_subgraph *subgraph;
    const gobo_entry *entry; /* the draft's, which has the latest settings */
    gobo_document *part;     /* its last entry is a stage whose inputs are the outputs */
    gobo_arena arena;
} opening;

static bool hand_down(opening *it, const gobo_exposed *row, const char *link)
{
    char task[GOBO_LONGEST_NAME + 1];
    const char *param = gobo_source_split(link, task);
    gobo_entry *inner = gobo_document_find(it->part, task);
    uint32_t index = gobo_param_index(&it->node->rows, row->name, NULL);
    const gobo_param *shown = &it->node->rows.params[index];
    const char *text = gobo_settings_find(&it->entry->params, row->name);
    if (text && shown->type == GOBO_PARAM_FILE &&
        !(text =
              gobo_path_rebase(&it->arena, text, it->editor->document->folder, it->part->folder)))
        return false;
    /* The default is the first link's own value, unless the type has its own table. */
    if (!text && (link != row->links[0] || index < it->node->type->rows.param_count))
        text = shown->initial;
    bool ok = !text || gobo_settings_put(&inner->params, param, text);
    for (uint32_t i = 0; ok && i < it->entry->keys.count; i++) {
        const gobo_setting *key = &it->entry->keys.items[i];
        gobo_key_name name = gobo_key_name_of(key);
        ok = !gobo_text_equal(name.param, row->name) ||
             gobo_keys_put(&inner->keys, param, name.time, key->text, key->ease, true, NULL);
    }
    return ok;
}

static bool take_body(opening *it)
{
    const gobo_subgraph *subgraph = it->subgraph;
    bool ok = (it->part = gobo_document_copy(subgraph->body)) != NULL;
    for (uint32_t i = 0; ok && i < subgraph->params.count; i++)
        for (uint32_t j = 0; ok && j < subgraph->params.items[i].link_count; j++)
            ok = hand_down(it, &subgraph->params.items[i], subgraph->params.items[i].links[j]);
    gobo_entry *outputs = ok ? gobo_document_insert(it->part, it->part->entries.count,
                                                    &(gobo_entry){.name = (char[]){""}})
                             : NULL;
    for (uint32_t i = 0; outputs && ok && i < subgraph->outputs.count; i++)
        ok = gobo_settings_append(&outputs->inputs, subgraph->outputs.items[i].name,
                                  subgraph->outputs.items[i].links[0]);
    return (outputs && ok) || gobo_error_memory(it->editor->error);
}

/* What the graph has on one of the sub-graph's inputs, or NULL. */
static const char *outer_source(opening *it, const gobo_exposed *input)
{
    const char *wired = gobo_settings_find(&it->entry->inputs, input->name);
    if (!wired && it->node->chained && gobo_text_equal(it->node->chained->name, input->name))
        return gobo_edit_chain_source(it->node, &it->arena);
    const gobo_interface *own = &it->node->type->rows;
    uint32_t port = gobo_port_index(own, input->name, false, NULL);
    return wired ? wired : port == UINT32_MAX ? input->fallback : own->ports[port].fallback;
}

static bool wire_inputs(opening *it)
{
    for (uint32_t i = 0; i < it->part->entries.count; i++) {
        gobo_settings *wires = &it->part->entries.items[i].inputs;
        for (uint32_t j = wires->count; j-- > 0;) {
            const gobo_exposed *input =
                gobo_exposed_find(&it->subgraph->inputs, wires->items[j].text);
            if (input && !gobo_settings_put(wires, wires->items[j].name, outer_source(it, input)))
                return gobo_error_memory(it->editor->error);
        }
    }
    return true;
}

/* At a stage, each task gets the colour of the one before it, so it needs no wire for that. */
static bool join_stage(opening *it)
{
    const char *color = gobo_edit_chain_source(it->node, &it->arena);
    const gobo_node *inner = it->node->first_child;
    for (uint32_t i = 0; color && i + 1 < it->part->entries.count; i++) {
        gobo_entry *entry = &it->part->entries.items[i];
        const gobo_port *port = gobo_node_chain_port(inner);
        const char *wired = port ? gobo_settings_find(&entry->inputs, port->name) : NULL;
        if (wired && gobo_text_equal(wired, color))
            gobo_settings_put(&entry->inputs, port->name, NULL);
        if (port)
            color = gobo_arena_print(&it->arena, "%s.output", entry->name);
        entry->has_priority = true;
        entry->priority =
            it->entry->has_priority ? it->entry->priority : it->node->type->vtable.priority;
        color = gobo_text_assign(&entry->stage, it->node->stage->name) ? color : NULL;
        inner = inner->next_sibling;
    }
    const gobo_entry *outputs = &it->part->entries.items[it->part->entries.count - 1];
    const char *output = gobo_settings_find(&outputs->inputs, "output");
    if (!color)
        return gobo_error_memory(it->editor->error);
    return !output || !it->node->is_in_chain || gobo_text_equal(output, color) ||
           gobo_error_as(it->editor->error, UNSUPPORTED,
                         "the tasks of '%s' cannot stand at a stage, since its output is not that "
                         "of the last one",
                         it->entry->name);
}

static bool replace(opening *it)
{
    gobo_document *document = it->editor->document;
    gobo_document *part = it->part;
    const gobo_settings *outputs = &part->entries.items[part->entries.count - 1].inputs;
    for (uint32_t i = 0; i < outputs->count; i++) {
        const char *port =
            gobo_arena_print(&it->arena, "%s.%s", it->entry->name, outputs->items[i].name);
        if (!port || !gobo_document_rewire(document, port, outputs->items[i].text))
            return gobo_error_memory(it->editor->error);
    }
    for (uint32_t i = 0; i < part->entries.count; i++)
        part->entries.items[i].disabled |= it->entry->disabled;
    uint32_t index = (uint32_t)(it->entry - document->entries.items);
    gobo_document_remove(document, &document->entries.items[index]);
    return insert_part(it->editor, part, index, index);
}

bool gobo_edit_ungroup(const gobo_editor *editor, const char *task)
{
    opening it = {editor, .entry = gobo_edit_find(editor, task, false)};
    if (!it.entry)
        return false;
    it.node = gobo_build_task_of(editor->live, it.entry);
    if (!it.node || !(it.subgraph = gobo_subgraph_of(it.node)))
        return gobo_error_as(editor->error, WRONG_KIND, "task '%s' is no running sub-graph", task);
    bool ok = take_body(&it) && make_room(editor, it.part) && wire_inputs(&it) &&
              (!it.node->stage || join_stage(&it)) && replace(&it);
    gobo_document_destroy(it.part);
    gobo_arena_free(&it.arena);
    return ok;
}
