/* Edits that tasks ask for during a frame, and undoing them. */
#include "renderer/inspect/inspect.h"

#include <gobo/edit.h>

#include <stdio.h>
#include <string.h>

/* ---- Undo keeps whole documents, which are small. ---- */

void gobo_steps_clear(gobo_steps *steps)
{
    while (steps->count)
        gobo_document_destroy(steps->documents[--steps->count]);
}

static void push_step(gobo_steps *steps, gobo_document *document)
{
    if (steps->count == GOBO_MOST_UNDO_STEPS) {
        gobo_document_destroy(steps->documents[0]);
        memmove(steps->documents, steps->documents + 1, --steps->count * sizeof(gobo_document *));
    }
    steps->documents[steps->count++] = document;
}

typedef bool (*edit_fn)(void *user, gobo_renderer *renderer, gobo_error *error);

/* Returns the document as it was before, or NULL, having put that back. */
static gobo_document *transact(gobo_renderer *renderer, edit_fn edit, void *user, gobo_error *error)
{
    gobo_document *before = gobo_document_copy(renderer->draft.document);
    if (!before) {
        gobo_error_memory(error);
        return NULL;
    }
    if (edit(user, renderer, error) && gobo_renderer_build(renderer, error))
        return before;
    gobo_draft_replace(&renderer->draft, before, NULL);
    return NULL;
}

static bool try_step(gobo_renderer *renderer, edit_fn edit, void *user, bool continues,
                     gobo_error *error)
{
    gobo_inspect *inspect = gobo_inspect_of(renderer, error);
    gobo_document *before = inspect ? transact(renderer, edit, user, error) : NULL;
    if (!before)
        return false;
    gobo_steps_clear(&inspect->redo);
    if (continues && inspect->undo.count)
        gobo_document_destroy(before);
    else
        push_step(&inspect->undo, before);
    return true;
}

bool gobo_graph_try(gobo_renderer *renderer, edit_fn edit, void *user, gobo_error *error)
{
    return try_step(renderer, edit, user, false, error);
}

bool gobo_graph_can_undo(const gobo_renderer *renderer, bool redo)
{
    return renderer->inspect && (redo ? renderer->inspect->redo : renderer->inspect->undo).count;
}

static bool restore(void *document, gobo_renderer *renderer, gobo_error *error)
{
    gobo_document *copy = gobo_document_copy(document);
    return copy ? gobo_draft_replace(&renderer->draft, copy, error) : gobo_error_memory(error);
}

bool gobo_graph_undo(gobo_renderer *renderer, bool redo, gobo_error *error)
{
    if (!gobo_graph_can_undo(renderer, redo))
        return gobo_error_as(error, WRONG_PHASE, "nothing to %s", redo ? "redo" : "undo");
    gobo_inspect *inspect = renderer->inspect;
    /* The edit may be what a task crashed on. */
    const gobo_build *live = renderer->builder.live;
    for (uint32_t i = 0; live && i < live->tasks.count; i++)
        if (live->tasks.items[i]->instance)
            live->tasks.items[i]->instance->halted = false;
    gobo_steps *from = redo ? &inspect->redo : &inspect->undo;
    gobo_document *before = transact(renderer, restore, from->documents[from->count - 1], error);
    if (!before)
        return false;
    gobo_document_destroy(from->documents[--from->count]);
    push_step(redo ? &inspect->undo : &inspect->redo, before);
    return true;
}

/* ---- The queue ---- */

static bool keep_text(gobo_inspect *inspect, const char **text)
{
    if (!*text)
        return true;
    *text = gobo_arena_print(&inspect->edit_text, "%s", *text);
    return *text != NULL;
}

void gobo_inspect_queue_edit(gobo_task *task, const gobo_edit *edit)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "edit");
    if (!renderer || !*renderer->draft.setup.overlay)
        return;
    gobo_inspect *inspect = renderer->inspect;
    gobo_edit ours;
    gobo_struct_read(&ours, sizeof ours, edit);
    inspect->edit_lost |= !keep_text(inspect, &ours.task) || !keep_text(inspect, &ours.name) ||
                          !keep_text(inspect, &ours.text) || !GOBO_PUSH(inspect->edits, ours);
}

static bool apply(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error)
{
    const char *task = edit->task ? edit->task : "", *name = edit->name ? edit->name : "";
    const char *text = edit->text;
    switch (edit->kind) {
    case GOBO_EDIT_ENABLE: return gobo_graph_set_enabled(renderer, task, true, error);
    case GOBO_EDIT_DISABLE: return gobo_graph_set_enabled(renderer, task, false, error);
    case GOBO_EDIT_SET: return gobo_graph_set_param(renderer, task, name, text, error);
    case GOBO_EDIT_CONNECT: return gobo_graph_connect(renderer, task, name, text, error);
    case GOBO_EDIT_INSERT: return gobo_graph_insert_task(renderer, task, name, text, error);
    case GOBO_EDIT_ADD: return gobo_graph_add_task(renderer, task, name, text, error);
    case GOBO_EDIT_REMOVE: return gobo_graph_remove_task(renderer, task, error);
    case GOBO_EDIT_MOVE: return gobo_graph_move_task(renderer, task, text, error);
    case GOBO_EDIT_STAGE: return gobo_graph_set_stage(renderer, task, text ? text : "", error);
    case GOBO_EDIT_OUTPUT: return gobo_graph_set_output(renderer, text, error);
    case GOBO_EDIT_KEY:
        return gobo_graph_set_key(
            renderer, edit->task,
            &(gobo_key){sizeof(gobo_key), edit->ease, name, edit->value, text}, error);
    case GOBO_EDIT_KEY_VIEW: return gobo_graph_key_view(renderer, edit->value, edit->ease, error);
    default:
        return gobo_error_as(error, BAD_VALUE, "an edit of kind %u cannot change the graph",
                             edit->kind);
    }
}

typedef struct edit_group {
    const gobo_edit *edits;
    uint32_t count;
} edit_group;

static bool apply_group(void *user, gobo_renderer *renderer, gobo_error *error)
{
    const edit_group *group = user;
    for (uint32_t i = 0; i < group->count; i++)
        if (!apply(renderer, &group->edits[i], error))
            return false;
    return true;
}

static bool set_tap(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error)
{
    if (!gobo_draft_change(&renderer->draft, error))
        return false;
    gobo_tap *tap = &renderer->draft.setup.tap;
    *tap = (gobo_tap){.mip = edit->mip, .layer = edit->layer};
    snprintf(tap->pass, sizeof tap->pass, "%s", edit->text ? edit->text : "");
    snprintf(tap->resource, sizeof tap->resource, "%s", edit->name ? edit->name : "");
    return gobo_renderer_build(renderer, error);
}

/* Returns GOBO_OVERLAY_* bits. */
static uint32_t run_group(gobo_renderer *renderer, edit_group *group, gobo_error *error)
{
    const gobo_overlay_desc *desc = &renderer->inspect->desc;
    const gobo_edit *first = group->edits;
    if (first->kind == GOBO_EDIT_CONTROL) {
        if (desc->set_control)
            desc->set_control(desc->user, first->control, first->value, first->text);
        return 0;
    }
    if (first->kind == GOBO_EDIT_TAP)
        return set_tap(renderer, first, error) ? 0 : GOBO_OVERLAY_REJECTED;
    return try_step(renderer, apply_group, group, first->flags & GOBO_EDIT_CONTINUES, error)
               ? GOBO_OVERLAY_EDITED
               : GOBO_OVERLAY_REJECTED;
}

uint32_t gobo_overlay_update(gobo_renderer *renderer, gobo_error *error)
{
    gobo_inspect *inspect = renderer->inspect;
    if (!inspect)
        return 0;
    uint32_t result = 0;
    if (inspect->edit_lost) {
        gobo_error_memory(error);
        result = GOBO_OVERLAY_REDRAW | GOBO_OVERLAY_REJECTED;
        inspect->edits.count = 0;
    }
    for (uint32_t i = 0; i < inspect->edits.count;) {
        edit_group group = {&inspect->edits.items[i], 1};
        while (inspect->edits.items[i++].flags & GOBO_EDIT_WITH_NEXT && i < inspect->edits.count)
            group.count++;
        result |= GOBO_OVERLAY_REDRAW | run_group(renderer, &group, error);
    }
    inspect->edits.count = 0;
    inspect->edit_lost = false;
    gobo_arena_free(&inspect->edit_text);
    return result;
}
