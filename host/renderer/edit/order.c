/* Where tasks run: adding, inserting at stages, and moving. */
#include "renderer/edit/edit.h"

#include <string.h>

const char *gobo_edit_stage_of(const gobo_renderer *renderer, const gobo_entry *task)
{
    if (!task->stage || *task->stage)
        return task->stage;
    const gobo_type *type = gobo_edit_type(renderer, task->type, NULL);
    return type ? type->vtable.stage : NULL;
}

static int32_t priority_of(const gobo_renderer *renderer, const gobo_entry *task)
{
    const gobo_type *type = task->has_priority ? NULL : gobo_edit_type(renderer, task->type, NULL);
    return type ? type->vtable.priority : task->priority;
}

static bool check_stage(const gobo_document *document, const char *stage, gobo_error *error)
{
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
    return gobo_error_set(error, "the graph has no stage '%s' (it has %s)%s", stage,
                          *list.message ? list.message : "none", gobo_suggestion_hint(&nearest));
}

/* The index of `before`, or the end. */
static bool find_index(const gobo_renderer *renderer, const char *before, uint32_t *index,
                       gobo_error *error)
{
    const gobo_document *document = renderer->document;
    const gobo_entry *next = before ? gobo_edit_find(renderer, before, true, error) : NULL;
    *index = next ? (uint32_t)(next - document->entries.items) : document->entries.count;
    return next || !before;
}

/* A task that is wired by hand cannot stand within a stage, so it goes in front of that. */
static bool find_place(const gobo_renderer *renderer, const char *before, uint32_t *index,
                       gobo_error *error)
{
    const gobo_entry *next = before ? gobo_document_find(renderer->document, before) : NULL;
    const char *stage = next ? gobo_edit_stage_of(renderer, next) : NULL;
    return find_index(renderer, stage ? stage : before, index, error);
}

static bool add(gobo_renderer *renderer, uint32_t index, const char *name, const gobo_type *type,
                const char *stage, gobo_error *error)
{
    if (renderer->document->entries.count >= GOBO_MOST_ENTRIES)
        return gobo_error_set(error, "more than the limit of %d tasks", GOBO_MOST_ENTRIES);
    gobo_entry entry = {
        .name = (char *)name, .type = (char *)type->vtable.id, .stage = (char *)stage};
    return gobo_edit_check_new_name(renderer, name, error) &&
           gobo_renderer_begin_edit(renderer, error) &&
           (gobo_document_insert(renderer->document, index, &entry) || gobo_error_memory(error));
}

bool gobo_graph_add_task(gobo_renderer *renderer, const char *name, const char *type,
                         const char *before, gobo_error *error)
{
    const gobo_type *found = gobo_edit_type(renderer, type, error);
    uint32_t index;
    return found && find_place(renderer, before, &index, error) &&
           add(renderer, index, name, found, NULL, error);
}

bool gobo_graph_insert_task(gobo_renderer *renderer, const char *name, const char *type,
                            const char *stage, gobo_error *error)
{
    const gobo_type *found = gobo_edit_type(renderer, type, error);
    if (!found)
        return false;
    stage = stage ? stage : found->vtable.stage;
    if (!stage || !*stage)
        return gobo_error_set(error, "'%s' has no usual stage: name one, as in %s@%s", type, type,
                              GOBO_STAGE_BEFORE_TONEMAP);
    return check_stage(renderer->document, stage, error) &&
           add(renderer, renderer->document->entries.count, name, found, stage, error);
}

bool gobo_graph_set_stage(gobo_renderer *renderer, const char *task, const char *stage,
                          gobo_error *error)
{
    gobo_entry *entry = gobo_edit_find(renderer, task, false, error);
    if (!entry || !check_stage(renderer->document, stage, error))
        return false;
    if (!entry->stage)
        return gobo_error_set(error, "task '%s' is wired by hand, so it cannot move to a stage",
                              task);
    if (!gobo_renderer_begin_edit(renderer, error))
        return false;
    entry = gobo_document_find(renderer->document, task);
    return gobo_text_assign(&entry->stage, stage) || gobo_error_memory(error);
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

static int32_t last_priority(const gobo_renderer *renderer, const char *stage, int32_t least)
{
    for (uint32_t i = 0; i < renderer->document->entries.count; i++) {
        const gobo_entry *entry = &renderer->document->entries.items[i];
        const char *its_stage = gobo_edit_stage_of(renderer, entry);
        if (its_stage && gobo_text_equal(its_stage, stage))
            least = GOBO_MAX(least, priority_of(renderer, entry));
    }
    return least;
}

/* Gives `task`, of a copy of the draft, the stage and priority with which it runs right before the
 * draft's entry `*index`, and says where its entry must stand for that. */
static bool join_stage(const gobo_renderer *renderer, gobo_entry *task, uint32_t *index,
                       gobo_error *error)
{
    const gobo_entry *entries = renderer->document->entries.items;
    uint32_t count = renderer->document->entries.count;
    const char *stage = *index < count ? gobo_edit_stage_of(renderer, &entries[*index]) : NULL;
    int32_t priority;
    if (stage) {
        priority = priority_of(renderer, &entries[*index]);
    } else {
        for (uint32_t i = 0; i < *index; i++)
            stage = entries[i].type ? stage : entries[i].name;
        if (!stage)
            return gobo_error_set(error, "task '%s' cannot move before the first stage",
                                  task->name);
        priority = last_priority(renderer, stage, priority_of(renderer, task));
        *index = count;
    }
    if (priority != priority_of(renderer, task)) {
        task->has_priority = true;
        task->priority = priority;
    }
    return gobo_text_assign(&task->stage, stage) || gobo_error_memory(error);
}

bool gobo_graph_move_task(gobo_renderer *renderer, const char *task, const char *before,
                          gobo_error *error)
{
    const gobo_entry *entry = gobo_edit_find(renderer, task, false, error);
    uint32_t to;
    if (!entry || !(entry->stage ? find_index : find_place)(renderer, before, &to, error))
        return false;
    gobo_document *copy = gobo_edit_copy(renderer, error);
    if (!copy)
        return false;
    uint32_t from = (uint32_t)(entry - renderer->document->entries.items);
    bool ok = !entry->stage || join_stage(renderer, &copy->entries.items[from], &to, error);
    if (ok)
        move_entry(copy, from, to);
    return gobo_edit_commit(renderer, copy, ok, error);
}
