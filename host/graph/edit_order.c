/* Where tasks run: adding, inserting at stages, and moving. */
#include "graph/edit.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "graph/opener.h"

#include <gobo/graph.h>

#include <stdio.h>
#include <string.h>

const char *gobo_edit_stage_of(const gobo_editor *editor, const gobo_entry *task)
{
    if (!task->stage || *task->stage)
        return task->stage;
    const gobo_type *type = gobo_catalog_find(editor->catalog, task->type, NULL);
    return type ? type->vtable.stage : NULL;
}

static int32_t priority_of(const gobo_editor *editor, const gobo_entry *task)
{
    const gobo_type *type =
        task->has_priority ? NULL : gobo_catalog_find(editor->catalog, task->type, NULL);
    return type ? type->vtable.priority : task->priority;
}

static bool check_stage(const gobo_editor *editor, const char *stage)
{
    const gobo_document *document = editor->document;
    const gobo_entry *found = gobo_document_find(document, stage);
    if (found && !found->type)
        return true;
    gobo_suggestion nearest = {.wanted = stage};
    gobo_error list = {""};
    for (uint32_t i = 0; i < document->entries.count; i++) {
        const gobo_entry *entry = &document->entries.items[i];
        if (entry->type)
            continue;
        gobo_suggestion_offer(&nearest, entry->name);
        gobo_error_format(&list, "%s%s%s", list.message, *list.message ? ", " : "", entry->name);
    }
    return gobo_error_as(editor->error, UNKNOWN_NAME, "the graph has no stage '%s' (it has %s)%s",
                         stage, *list.message ? list.message : "none",
                         gobo_suggestion_hint(&nearest));
}

/* The index of `before`, or the end. */
static bool find_index(const gobo_editor *editor, const char *before, uint32_t *index)
{
    const gobo_document *document = editor->document;
    const gobo_entry *next = before ? gobo_edit_find(editor, before, true) : NULL;
    *index = next ? (uint32_t)(next - document->entries.items) : document->entries.count;
    return next || !before;
}

/* A task that is wired by hand cannot stand within a stage, so it goes in front of the stage. */
static bool find_place(const gobo_editor *editor, const char *before, uint32_t *index)
{
    const gobo_entry *next = before ? gobo_document_find(editor->document, before) : NULL;
    const char *stage = next ? gobo_edit_stage_of(editor, next) : NULL;
    return find_index(editor, stage ? stage : before, index);
}

static bool add(const gobo_editor *editor, uint32_t index, const char *name, const gobo_type *type,
                const char *stage)
{
    if (editor->document->entries.count >= GOBO_MOST_ENTRIES)
        return gobo_error_as(editor->error, LIMIT, "more than the limit of %d tasks",
                             GOBO_MOST_ENTRIES);
    gobo_entry entry = {
        .name = (char *)name, .type = (char *)type->vtable.id, .stage = (char *)stage};
    return gobo_edit_check_new_name(editor, name) &&
           (gobo_document_insert(editor->document, index, &entry) ||
            gobo_error_memory(editor->error));
}

bool gobo_edit_add_task(const gobo_editor *editor, const char *name, const char *type,
                        const char *before)
{
    const gobo_type *found = gobo_catalog_find(editor->catalog, type, editor->error);
    uint32_t index;
    return found && find_place(editor, before, &index) && add(editor, index, name, found, NULL);
}

bool gobo_edit_insert_task(const gobo_editor *editor, const char *name, const char *type,
                           const char *stage)
{
    const gobo_type *found = gobo_catalog_find(editor->catalog, type, editor->error);
    if (!found)
        return false;
    stage = stage ? stage : found->vtable.stage;
    if (!stage || !*stage)
        return gobo_error_as(editor->error, MISSING,
                             "'%s' has no usual stage: name one, as in %s@%s", type, type,
                             GOBO_STAGE_BEFORE_TONEMAP);
    /* That stage comes before all else, so a graph that lacks it can be given it. */
    if (gobo_text_equal(stage, GOBO_STAGE_BEFORE_SCENE) &&
        !gobo_document_find(editor->document, stage) &&
        !gobo_document_insert(editor->document, 0,
                              &(gobo_entry){.name = (char[]){GOBO_STAGE_BEFORE_SCENE}}))
        return gobo_error_memory(editor->error);
    return check_stage(editor, stage) &&
           add(editor, editor->document->entries.count, name, found, stage);
}

/* The file's name without its extension, or the folder's name, numbered if it is taken. */
static void name_after(const gobo_document *document, const char *path, gobo_arena *arena,
                       char name[GOBO_LONGEST_NAME + 1])
{
    const char *folder =
        gobo_stamp_of(path).kind == GOBO_STAMP_FOLDER ? gobo_path_absolute(arena, path) : NULL;
    const char *stem = gobo_file_name_of(folder ? folder : path);
    size_t length = folder ? 0 : (size_t)(gobo_extension_of(stem) - stem);
    length = GOBO_MIN(length ? length : strlen(stem), GOBO_LONGEST_NAME - sizeof "_100000");
    while (length && (stem[length] & 0xc0) == 0x80) /* it ends on a whole UTF-8 character */
        length--;
    snprintf(name, GOBO_LONGEST_NAME + 1, "%.*s", (int)length, stem);
    for (unsigned copy = 2; gobo_document_find(document, name); copy++)
        snprintf(name + length, GOBO_LONGEST_NAME + 1 - length, "_%u", copy);
}

/* The shortest end of an installed effect's path that still leads to it, so that a saved graph
 * finds it on another machine. */
static const char *shortest_name(const gobo_document *document, const char *path, gobo_arena *arena)
{
    for (const char *end = path + strlen(path) - 1; end > path; end--) {
        const char *found = end[-1] == '/' ? gobo_document_resolve(document, end, arena) : NULL;
        if (found && strcmp(found, path) == 0)
            return end;
    }
    return path;
}

gobo_entry *gobo_edit_insert_file(const gobo_editor *editor, const char *path, const char *stage)
{
    gobo_document *document = editor->document;
    gobo_opening opening;
    if (!gobo_opener_find(editor->catalog, editor->caller, path, &opening, editor->error))
        return NULL;
    gobo_arena arena = {0};
    char name[GOBO_LONGEST_NAME + 1];
    bool installed = *opening.installed.message;
    path = installed ? opening.installed.message : path;
    name_after(document, path, &arena, name);
    stage = stage ? stage : *opening.stage ? opening.stage : NULL;
    gobo_entry *entry = gobo_edit_insert_task(editor, name, opening.type->vtable.id, stage)
                            ? gobo_document_find(document, name)
                            : NULL;
    path = installed ? shortest_name(document, path, &arena)
                     : gobo_path_rebase(&arena, path, NULL, document->folder);
    if (entry && !(path && gobo_settings_put(&entry->params, opening.param, path))) {
        gobo_error_memory(editor->error);
        gobo_document_remove(document, entry);
        entry = NULL;
    }
    if (entry) {
        entry->has_priority = opening.has_priority;
        entry->priority = opening.priority;
    }
    gobo_arena_free(&arena);
    return entry;
}

bool gobo_edit_set_stage(const gobo_editor *editor, const char *task, const char *stage)
{
    gobo_entry *entry = gobo_edit_find(editor, task, false);
    if (!entry || !check_stage(editor, stage))
        return false;
    if (!entry->stage)
        return gobo_error_as(editor->error, WRONG_KIND,
                             "task '%s' is wired by hand, so it cannot move to a stage", task);
    return gobo_text_assign(&entry->stage, stage) || gobo_error_memory(editor->error);
}

/* `to` counts the entry that moves. */
static void move_entry(gobo_document *document, uint32_t from, uint32_t to)
{
    gobo_entry *entries = document->entries.items, moved = entries[from];
    if (to > from)
        memmove(entries + from, entries + from + 1, (--to - from) * sizeof moved);
    else
        memmove(entries + to + 1, entries + to, (from - to) * sizeof moved);
    entries[to] = moved;
}

static int32_t last_priority(const gobo_editor *editor, const char *stage, int32_t least)
{
    for (uint32_t i = 0; i < editor->document->entries.count; i++) {
        const gobo_entry *entry = &editor->document->entries.items[i];
        const char *its_stage = gobo_edit_stage_of(editor, entry);
        if (its_stage && gobo_text_equal(its_stage, stage))
            least = GOBO_MAX(least, priority_of(editor, entry));
    }
    return least;
}

/* Gives `task` the stage and priority with which it runs right before the entry `*index`, and sets
 * `*index` to where its own entry must stand for that. */
static bool join_stage(const gobo_editor *editor, gobo_entry *task, uint32_t *index)
{
    const gobo_entry *entries = editor->document->entries.items;
    uint32_t count = editor->document->entries.count;
    const char *stage = *index < count ? gobo_edit_stage_of(editor, &entries[*index]) : NULL;
    int32_t priority;
    if (stage) {
        priority = priority_of(editor, &entries[*index]);
    } else {
        for (uint32_t i = 0; i < *index; i++)
            stage = entries[i].type ? stage : entries[i].name;
        if (!stage)
            return gobo_error_as(editor->error, BAD_VALUE,
                                 "task '%s' cannot move before the first stage", task->name);
        priority = last_priority(editor, stage, priority_of(editor, task));
        *index = count;
    }
    if (!gobo_text_assign(&task->stage, stage))
        return gobo_error_memory(editor->error);
    if (priority != priority_of(editor, task)) {
        task->has_priority = true;
        task->priority = priority;
    }
    return true;
}

bool gobo_edit_move_task(const gobo_editor *editor, const char *task, const char *before)
{
    gobo_entry *entry = gobo_edit_find(editor, task, false);
    uint32_t to;
    if (!entry || !(entry->stage ? find_index : find_place)(editor, before, &to) ||
        (entry->stage && !join_stage(editor, entry, &to)))
        return false;
    move_entry(editor->document, (uint32_t)(entry - editor->document->entries.items), to);
    return true;
}
