/* Wires that move tasks as they must, and what the larger edits share. */
#include "graph/edit.h"

#include "graph/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gobo_entry *gobo_source_entry(const gobo_document *document, const char *source)
{
    char task[GOBO_LONGEST_NAME + 1];
    gobo_entry *entry = gobo_source_split(source, task) ? gobo_document_find(document, task) : NULL;
    if (entry && entry->type)
        return entry;
    entry = gobo_document_find(document, source);
    return entry && !entry->type ? entry : NULL;
}

uint32_t gobo_edit_place(const gobo_editor *editor, const gobo_entry *entry)
{
    const char *name = gobo_edit_stage_of(editor, entry);
    const gobo_entry *stage = name ? gobo_document_find(editor->document, name) : NULL;
    return (uint32_t)((stage ? stage : entry) - editor->document->entries.items);
}

const char *gobo_edit_chain_source(const gobo_node *task, gobo_arena *arena)
{
    const char *arrival = gobo_settings_find(&task->stage->inputs, "input");
    if (task->chain_from)
        return gobo_arena_print(arena, "%s.output", task->chain_from->task.name);
    return arrival ? arrival : "scene_color";
}

bool gobo_document_rewire(gobo_document *document, const char *source, const char *replacement)
{
    for (uint32_t i = 0; i < document->entries.count; i++) {
        const gobo_settings *inputs = &document->entries.items[i].inputs;
        for (uint32_t j = 0; j < inputs->count; j++)
            if (gobo_text_equal(inputs->items[j].text, source) &&
                !gobo_text_assign(&inputs->items[j].text, replacement))
                return false;
    }
    return !document->output || !gobo_text_equal(document->output, source) ||
           gobo_text_assign(&document->output, replacement);
}

static bool reads(const gobo_entry *entry, const char *source)
{
    for (uint32_t i = 0; i < entry->inputs.count; i++)
        if (gobo_text_equal(entry->inputs.items[i].text, source))
            return true;
    return false;
}

bool gobo_tasks_include(const char *const *tasks, const char *name)
{
    while (tasks && *tasks && !gobo_text_equal(*tasks, name))
        tasks++;
    return tasks && *tasks;
}

/* Whether anything names the texture, apart from those tasks. */
static bool is_used_beside(const gobo_document *document, const char *texture,
                           const char *const *tasks)
{
    const char *const roles[] = {document->output, document->scene_color, document->scene_depth};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (roles[i] && gobo_text_equal(roles[i], texture))
            return true;
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (reads(&document->entries.items[i], texture) &&
            !gobo_tasks_include(tasks, document->entries.items[i].name))
            return true;
    return false;
}

bool gobo_edit_owns_texture(const gobo_editor *editor, const char *const *tasks,
                            const gobo_graph_texture *texture)
{
    const uint32_t writes = 1u << GOBO_WRITE | 1u << GOBO_COLOR_TARGET | 1u << GOBO_DEPTH_TARGET |
                            1u << GOBO_COPY_TARGET;
    const char *name = texture->desc.name;
    const gobo_res *built = gobo_names_find(&editor->live->sources, name);
    bool has_contents = texture->file || (built && built->origin == GOBO_ORIGIN_GRAPH &&
                                          (texture->has_clear || built->accesses & writes));
    return has_contents && is_used_beside(editor->document, name, NULL) &&
           !is_used_beside(editor->document, name, tasks);
}

void gobo_edit_drop_texture(const gobo_editor *editor, const char *name)
{
    const gobo_graph_texture *texture = gobo_document_find_texture(editor->document, name);
    if (texture && !is_used_beside(editor->document, name, NULL))
        gobo_document_remove_texture(editor->document, texture);
}

/* ---- Making a source run before its reader. Marks are by index, and places too. ---- */

static bool is_wired_by_hand(const gobo_entry *entry)
{
    return entry->type && !entry->stage;
}

static bool reads_marked(const gobo_document *document, const gobo_entry *entry, const bool *marks)
{
    for (uint32_t i = 0; i < entry->inputs.count; i++) {
        const gobo_entry *from = gobo_source_entry(document, entry->inputs.items[i].text);
        if (from && marks[from - document->entries.items])
            return true;
    }
    return false;
}

/* Marks the reader and what needs it before the source's place. False if one of them cannot move.
 */
static bool mark_readers(const gobo_editor *editor, uint32_t reader, uint32_t source, bool *marks)
{
    const gobo_document *document = editor->document;
    const gobo_entry *entries = document->entries.items;
    marks[reader] = true;
    for (uint32_t i = reader + 1; i < source; i++)
        marks[i] = is_wired_by_hand(&entries[i]) && reads_marked(document, &entries[i], marks);
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (!marks[i] && gobo_edit_place(editor, &entries[i]) <= source &&
            reads_marked(document, &entries[i], marks))
            return false;
    return is_wired_by_hand(&entries[reader]);
}

/* Marks the source and what it needs after the reader's place. `joins` tells whether they need
 * something at that very place. */
static bool mark_sources(const gobo_editor *editor, uint32_t reader, uint32_t source, bool *marks,
                         bool *joins)
{
    const gobo_entry *entries = editor->document->entries.items;
    marks[source] = true;
    for (uint32_t i = source; i > reader; i--) {
        if (marks[i] && !is_wired_by_hand(&entries[i]))
            return false;
        for (uint32_t j = 0; marks[i] && j < entries[i].inputs.count; j++) {
            const gobo_entry *from =
                gobo_source_entry(editor->document, entries[i].inputs.items[j].text);
            uint32_t place = from ? gobo_edit_place(editor, from) : 0;
            *joins |= from && place == reader;
            marks[place] |= place > reader;
        }
    }
    return true;
}

/* A task that joins a stage changes the colour that the next one gets, so that one keeps its own.
 */
static bool keep_chain(const gobo_editor *editor, const char *reader, gobo_arena *arena)
{
    gobo_entry *entry = gobo_document_find(editor->document, reader);
    const gobo_node *task = gobo_build_task_of(editor->live, entry);
    if (!task || !task->chained || gobo_settings_find(&entry->inputs, task->chained->name))
        return true;
    const char *source = gobo_edit_chain_source(task, arena);
    return (source && gobo_settings_put(&entry->inputs, task->chained->name, source)) ||
           gobo_error_memory(editor->error);
}

/* Moves the marked tasks in front of `before`, or to the end. With a stage, they join it. */
static bool move_marked(const gobo_editor *editor, const bool *marks, const gobo_entry *before,
                        const char *stage, gobo_arena *arena)
{
    const gobo_document *document = editor->document;
    gobo_paths names = {0};
    const char *next = before ? before->name : NULL;
    bool ok = true;
    for (uint32_t i = 0; ok && i < document->entries.count; i++)
        ok = !marks[i] || GOBO_PUSH(names, document->entries.items[i].name) ||
             gobo_error_memory(editor->error);
    for (uint32_t i = 0; ok && i < names.count; i++)
        ok = (gobo_text_assign(&gobo_document_find(document, names.items[i])->stage, stage) ||
              gobo_error_memory(editor->error)) &&
             gobo_edit_move_task(editor, names.items[i], next);
    free(names.items);
    return ok && (!stage || keep_chain(editor, next, arena));
}

static const gobo_entry *place_after(const gobo_editor *editor, uint32_t place)
{
    const gobo_document *document = editor->document;
    while (++place < document->entries.count)
        if (!document->entries.items[place].stage)
            return &document->entries.items[place];
    return NULL;
}

bool gobo_edit_order_wire(const gobo_editor *editor, const char *task, const char *source)
{
    const gobo_document *document = editor->document;
    const gobo_entry *to = gobo_document_find(document, task);
    const gobo_entry *from = gobo_source_entry(document, source);
    uint32_t reader = gobo_edit_place(editor, to), place = from ? gobo_edit_place(editor, from) : 0;
    if (place <= reader)
        return true;
    gobo_arena arena = {0};
    bool *later = GOBO_NEW(&arena, bool, document->entries.count);
    bool *earlier = GOBO_NEW(&arena, bool, document->entries.count), joins = false;
    bool ok = (later && earlier) || gobo_error_memory(editor->error);
    if (ok && mark_readers(editor, reader, place, later))
        ok = move_marked(editor, later, place_after(editor, place), NULL, &arena);
    else if (ok && mark_sources(editor, reader, place, earlier, &joins) && (!joins || to->stage))
        ok = move_marked(editor, earlier, to, joins ? document->entries.items[reader].name : NULL,
                         &arena);
    gobo_arena_free(&arena);
    return ok;
}

bool gobo_edit_link(const gobo_editor *editor, const char *task, const char *port,
                    const char *source)
{
    return gobo_edit_connect(editor, task, port, source) &&
           (!source || gobo_edit_order_wire(editor, task, source));
}
