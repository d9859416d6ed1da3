/* Edits of textures, wires and tasks' names. */
#include "graph/edit.h"

#include "base/text.h"
#include "graph/format.h"
#include "graph/graph_file.h"

#include <stdlib.h>
#include <string.h>

gobo_entry *gobo_edit_find(const gobo_editor *editor, const char *name, bool or_stage)
{
    const gobo_document *document = editor->document;
    gobo_entry *entry = gobo_document_find(document, name);
    if (entry && (entry->type || or_stage))
        return entry;
    gobo_suggestion nearest = {.wanted = name};
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (document->entries.items[i].type || or_stage)
            gobo_suggestion_offer(&nearest, document->entries.items[i].name);
    gobo_error_as(editor->error, UNKNOWN_NAME, "the graph has no task %s'%s'%s",
                  or_stage ? "or stage " : "", name, gobo_suggestion_hint(&nearest));
    return NULL;
}

/* A graph file must be able to hold the texture, so it is checked by writing and reading one. */
static bool check_texture(gobo_graph_texture *texture, gobo_error *error)
{
    const gobo_texture_desc *desc = &texture->desc;
    if (desc->like || desc->data)
        return gobo_error_as(error, BAD_VALUE, "texture '%s' cannot have `like` or `data`",
                             desc->name);
    if (desc->format >= GOBO_FORMAT_COUNT || desc->shape > GOBO_SHAPE_3D ||
        desc->keep > GOBO_KEEP_PERSISTENT || desc->sizing > GOBO_SIZE_FIXED)
        return gobo_error_as(error, BAD_VALUE,
                             "texture '%s' has an unknown format, shape, keep or sizing",
                             desc->name);
    char *text = gobo_graph_file_text(&(gobo_document){.textures = {texture, 1, 1}}, error);
    gobo_document *read = text ? gobo_graph_file_parse(text, strlen(text), "graph", error) : NULL;
    bool ok = read != NULL;
    gobo_document_destroy(read);
    free(text);
    return ok;
}

bool gobo_edit_add_texture(const gobo_editor *editor, const gobo_texture_desc *desc)
{
    gobo_document *document = editor->document;
    gobo_error *error = editor->error;
    gobo_graph_texture texture = {.has_clear = true};
    gobo_struct_read(&texture.desc, sizeof texture.desc, desc);
    const char *name = texture.desc.name;
    if (!gobo_name_check(name, error) || !check_texture(&texture, error))
        return false;
    const gobo_entry *entry = gobo_document_find(document, name);
    if (gobo_document_find_texture(document, name) || (entry && !entry->type))
        return gobo_error_as(error, DUPLICATE, "the graph has a texture or stage '%s' already",
                             name);
    if (document->textures.count >= GOBO_MOST_ENTRIES)
        return gobo_error_as(error, LIMIT, "more than the limit of %d textures", GOBO_MOST_ENTRIES);
    return gobo_document_add_texture(document, &texture) || gobo_error_memory(error);
}

bool gobo_edit_connect(const gobo_editor *editor, const char *task, const char *port,
                       const char *source)
{
    gobo_entry *entry = gobo_edit_find(editor, task, true);
    if (!entry)
        return false;
    if (!entry->type && !gobo_text_equal(port, "input"))
        return gobo_error_as(editor->error, UNKNOWN_NAME,
                             "stage '%s' has only the port 'input', not '%s'", task, port);
    const gobo_setting *wire = gobo_settings_named(&entry->inputs, port);
    return gobo_settings_put(&entry->inputs, wire ? wire->name : port, source) ||
           gobo_error_memory(editor->error);
}

/* Either `name` replaces the task in every source, or `bypass` replaces its "output". */
typedef struct rewiring {
    const char *task, *name, *bypass;
} rewiring;

static bool rewire_source(char **source, const rewiring *change)
{
    const char *dot = *source ? strrchr(*source, '.') : NULL;
    if (!dot || dot - *source > GOBO_LONGEST_NAME)
        return true;
    char task[GOBO_LONGEST_NAME + 1] = {0};
    memcpy(task, *source, (size_t)(dot - *source));
    if (!gobo_text_equal(task, change->task))
        return true;
    if (!change->name)
        return !change->bypass || !gobo_text_equal(dot, ".output") ||
               gobo_text_assign(source, change->bypass);
    gobo_arena arena = {0};
    const char *renamed = gobo_arena_print(&arena, "%s%s", change->name, dot);
    bool ok = renamed && gobo_text_assign(source, renamed);
    gobo_arena_free(&arena);
    return ok;
}

/* Renames or removes the task. It works on a copy, so that running out of memory changes nothing.
 */
static bool rewire(const gobo_editor *editor, const rewiring *change)
{
    gobo_document *copy = gobo_document_copy(editor->document);
    if (!copy)
        return gobo_error_memory(editor->error);
    gobo_entry *task = gobo_document_find(copy, change->task);
    bool ok = !change->name || gobo_text_assign(&task->name, change->name);
    if (!change->name)
        gobo_document_remove(copy, task);
    for (uint32_t i = 0; i < copy->entries.count; i++) {
        const gobo_settings *inputs = &copy->entries.items[i].inputs;
        for (uint32_t j = 0; j < inputs->count; j++)
            ok = ok && rewire_source(&inputs->items[j].text, change);
    }
    ok = ok && rewire_source(&copy->output, change);
    if (ok) {
        gobo_document before = *editor->document;
        *editor->document = *copy;
        *copy = before;
    }
    gobo_document_destroy(copy);
    return ok || gobo_error_memory(editor->error);
}

bool gobo_edit_check_new_name(const gobo_editor *editor, const char *name)
{
    return gobo_name_check(name, editor->error) &&
           (!gobo_document_find(editor->document, name) ||
            gobo_error_as(editor->error, DUPLICATE, "the graph has a task or stage '%s' already",
                          name));
}

bool gobo_edit_remove_task(const gobo_editor *editor, const char *task)
{
    const gobo_entry *entry = gobo_edit_find(editor, task, false);
    if (!entry)
        return false;
    const char *bypass = gobo_settings_find(&entry->inputs, "source");
    bypass = bypass ? bypass : gobo_settings_find(&entry->inputs, "target");
    bypass = bypass ? bypass : gobo_edit_stage_of(editor, entry);
    return rewire(editor, &(rewiring){.task = task, .bypass = bypass});
}

bool gobo_edit_rename_task(const gobo_editor *editor, const char *task, const char *name)
{
    return gobo_edit_find(editor, task, false) &&
           (gobo_text_equal(task, name) || gobo_edit_check_new_name(editor, name)) &&
           rewire(editor, &(rewiring){.task = task, .name = name});
}
