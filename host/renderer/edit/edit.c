/* Edits of tasks, textures and wires. */
#include "renderer/edit/edit.h"

#include "graph/graph_file.h"

#include <stdlib.h>
#include <string.h>

gobo_entry *gobo_edit_find(const gobo_renderer *renderer, const char *name, bool or_stage,
                           gobo_error *error)
{
    const gobo_document *document = renderer->document;
    gobo_entry *entry = gobo_document_find(document, name);
    if (entry && (entry->type || or_stage))
        return entry;
    gobo_suggestion nearest = {.wanted = name};
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (document->entries.items[i].type || or_stage)
            gobo_suggestion_offer(&nearest, document->entries.items[i].name);
    gobo_error_format(error, "the graph has no task %s'%s'%s", or_stage ? "or stage " : "", name,
                      gobo_suggestion_hint(&nearest));
    return NULL;
}

const gobo_type *gobo_edit_type(const gobo_renderer *renderer, const char *id, gobo_error *error)
{
    return gobo_catalog_find(gobo_modules_catalog(renderer->modules), id, error);
}

gobo_document *gobo_edit_copy(const gobo_renderer *renderer, gobo_error *error)
{
    gobo_document *copy = gobo_document_copy(renderer->document);
    if (!copy)
        gobo_error_format(error, "out of memory");
    return copy;
}

bool gobo_edit_commit(gobo_renderer *renderer, gobo_document *copy, bool ok, gobo_error *error)
{
    ok = ok && gobo_renderer_begin_edit(renderer, error);
    gobo_document_destroy(ok ? renderer->document : copy);
    if (ok)
        renderer->document = copy;
    return ok;
}

const char *gobo_graph_task_type(const gobo_renderer *renderer, const char *task)
{
    const gobo_entry *entry = gobo_document_find(renderer->document, task);
    return entry ? entry->type : NULL;
}

bool gobo_graph_set_enabled(gobo_renderer *renderer, const char *task, bool enabled,
                            gobo_error *error)
{
    gobo_entry *entry = gobo_edit_find(renderer, task, false, error);
    if (entry)
        gobo_renderer_set_disabled(renderer, entry, !enabled);
    return entry != NULL;
}

void gobo_graph_past(const gobo_renderer *renderer, gobo_past *theirs)
{
    gobo_past past = renderer->live ? gobo_build_past(renderer->live) : (gobo_past){0};
    gobo_struct_write(theirs, &past, sizeof past);
}

bool gobo_graph_has_history(const gobo_renderer *renderer)
{
    gobo_past past = {sizeof past};
    gobo_graph_past(renderer, &past);
    return past.flags || past.frames || past.seconds > 0;
}

bool gobo_graph_task_tables(const gobo_renderer *renderer, const char *task, gobo_tables *theirs)
{
    const gobo_node *node = renderer->live ? gobo_names_find(&renderer->live->by_name, task) : NULL;
    if (!node)
        return false;
    gobo_tables tables = gobo_interface_tables(&node->rows);
    gobo_struct_write(theirs, &tables, sizeof tables);
    return true;
}

/* ---- Textures ---- */

bool gobo_graph_uses_texture(const gobo_renderer *renderer, const char *name)
{
    const gobo_build *build = renderer->live;
    const gobo_res *texture = build ? gobo_names_find(&build->sources, name) : NULL;
    return texture && build->plan->spans[texture->index].first_pass != GOBO_PLAN_NONE;
}

/* A graph file must be able to hold the texture, so its reader is the judge. */
static bool check_texture(gobo_texture_desc *desc, gobo_error *error)
{
    if (desc->like || desc->data)
        return gobo_error_set(error, "texture '%s' cannot have `like` or `data`", desc->name);
    if (desc->format >= GOBO_FORMAT_COUNT || desc->shape > GOBO_SHAPE_3D ||
        desc->keep > GOBO_KEEP_PERSISTENT || desc->sizing > GOBO_SIZE_FIXED)
        return gobo_error_set(error, "texture '%s' has an unknown format, shape, keep or sizing",
                              desc->name);
    char *text = gobo_graph_file_text(&(gobo_document){.textures = {desc, 1, 1}}, error);
    gobo_document *read = text ? gobo_graph_file_parse(text, strlen(text), "graph", error) : NULL;
    bool ok = read != NULL;
    gobo_document_destroy(read);
    free(text);
    return ok;
}

bool gobo_graph_add_texture(gobo_renderer *renderer, const gobo_texture_desc *desc,
                            gobo_error *error)
{
    gobo_texture_desc ours;
    gobo_struct_read(&ours, sizeof ours, desc);
    if (!gobo_name_check(ours.name, error) || !check_texture(&ours, error))
        return false;
    const gobo_entry *entry = gobo_document_find(renderer->document, ours.name);
    if (gobo_document_find_texture(renderer->document, ours.name) || (entry && !entry->type))
        return gobo_error_set(error, "the graph has a texture or stage '%s' already", ours.name);
    if (renderer->document->textures.count >= GOBO_MOST_ENTRIES)
        return gobo_error_set(error, "more than the limit of %d textures", GOBO_MOST_ENTRIES);
    return gobo_renderer_begin_edit(renderer, error) &&
           (gobo_document_add_texture(renderer->document, &ours) || gobo_error_memory(error));
}

/* ---- Wires ---- */

bool gobo_graph_connect(gobo_renderer *renderer, const char *task, const char *port,
                        const char *source, gobo_error *error)
{
    gobo_entry *entry = gobo_edit_find(renderer, task, true, error);
    if (!entry)
        return false;
    if (!entry->type && !gobo_text_equal(port, "input"))
        return gobo_error_set(error, "stage '%s' has only the port 'input', not '%s'", task, port);
    if (!gobo_renderer_begin_edit(renderer, error))
        return false;
    entry = gobo_document_find(renderer->document, task);
    return gobo_settings_put(&entry->inputs, port, source) || gobo_error_memory(error);
}

bool gobo_graph_set_output(gobo_renderer *renderer, const char *source, gobo_error *error)
{
    return gobo_renderer_begin_edit(renderer, error) &&
           (gobo_text_assign(&renderer->document->output, source) || gobo_error_memory(error));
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
        return !gobo_text_equal(dot, ".output") || gobo_text_assign(source, change->bypass);
    gobo_arena arena = {0};
    const char *renamed = gobo_arena_print(&arena, "%s%s", change->name, dot);
    bool ok = renamed && gobo_text_assign(source, renamed);
    gobo_arena_free(&arena);
    return ok;
}

static bool rewire(gobo_document *document, const rewiring *change)
{
    for (uint32_t i = 0; i < document->entries.count; i++) {
        const gobo_settings *inputs = &document->entries.items[i].inputs;
        for (uint32_t j = 0; j < inputs->count; j++)
            if (!rewire_source(&inputs->items[j].text, change))
                return false;
    }
    return rewire_source(&document->output, change);
}

/* ---- Tasks ---- */

bool gobo_edit_check_new_name(const gobo_renderer *renderer, const char *name, gobo_error *error)
{
    return gobo_name_check(name, error) &&
           (!gobo_document_find(renderer->document, name) ||
            gobo_error_set(error, "the graph has a task or stage '%s' already", name));
}

bool gobo_graph_remove_task(gobo_renderer *renderer, const char *task, gobo_error *error)
{
    const gobo_entry *entry = gobo_edit_find(renderer, task, false, error);
    gobo_document *copy = entry ? gobo_edit_copy(renderer, error) : NULL;
    if (!copy)
        return false;
    const char *bypass = gobo_settings_find(&entry->inputs, "source");
    bypass = bypass ? bypass : gobo_settings_find(&entry->inputs, "target");
    bypass = bypass ? bypass : gobo_edit_stage_of(renderer, entry);
    gobo_document_remove(copy, gobo_document_find(copy, task));
    bool ok = !bypass || rewire(copy, &(rewiring){.task = task, .bypass = bypass}) ||
              gobo_error_memory(error);
    return gobo_edit_commit(renderer, copy, ok, error);
}

bool gobo_graph_rename_task(gobo_renderer *renderer, const char *task, const char *name,
                            gobo_error *error)
{
    if (!gobo_edit_find(renderer, task, false, error) ||
        !(gobo_text_equal(task, name) || gobo_edit_check_new_name(renderer, name, error)))
        return false;
    gobo_document *copy = gobo_edit_copy(renderer, error);
    if (!copy)
        return false;
    bool ok = (gobo_text_assign(&gobo_document_find(copy, task)->name, name) &&
               rewire(copy, &(rewiring){.task = task, .name = name})) ||
              gobo_error_memory(error);
    return gobo_edit_commit(renderer, copy, ok, error);
}
