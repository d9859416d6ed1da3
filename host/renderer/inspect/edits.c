/* Edits that tasks ask for during a frame, and undoing them. */
#include "renderer/inspect/inspect.h"

#include <gobo/edit.h>

#include <math.h>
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
    if (!copy)
        return gobo_error_memory(error);
    /* Notes are not undone, unless the step goes to another file. */
    const gobo_document *now = renderer->draft.document;
    if (now->path && copy->path ? strcmp(now->path, copy->path) == 0 : now->path == copy->path) {
        gobo_settings_free(&copy->view);
        copy->view = (gobo_settings){0};
        (void)gobo_settings_copy(&copy->view, &now->view); /* losing a note harms no graph */
    }
    return gobo_draft_replace(&renderer->draft, copy, error);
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

static bool keep_list(gobo_inspect *inspect, const char *const **list)
{
    size_t count = 0;
    while (*list && (*list)[count])
        count++;
    const char **copy = GOBO_NEW(&inspect->edit_text, const char *, count + 1);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = (*list)[i];
        if (!keep_text(inspect, &copy[i]))
            return false;
    }
    *list = copy;
    return copy != NULL;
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
                          !keep_text(inspect, &ours.text) || !keep_list(inspect, &ours.tasks) ||
                          !GOBO_PUSH(inspect->edits, ours);
}

typedef struct edit_group {
    const gobo_edit *edits;
    uint32_t count;
} edit_group;

static bool apply_group(void *user, gobo_renderer *renderer, gobo_error *error)
{
    const edit_group *group = user;
    for (uint32_t i = 0; i < group->count; i++)
        if (!gobo_inspect_apply(renderer, &group->edits[i], error))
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

static bool set_thumbnails(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error)
{
    uint32_t width = gobo_inspect_thumbnail_width(renderer->inspect, edit->value);
    if (width == renderer->draft.setup.thumbnail_width)
        return true;
    if (!gobo_draft_change(&renderer->draft, error))
        return false;
    renderer->draft.setup.thumbnail_width = width;
    return gobo_renderer_build(renderer, error);
}

static bool set_wipe(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error)
{
    gobo_setup *setup = &renderer->draft.setup;
    const char *task = edit->task ? edit->task : "";
    if (strcmp(task, setup->wipe) != 0 && !gobo_draft_change(&renderer->draft, error))
        return false;
    snprintf(setup->wipe, sizeof setup->wipe, "%s", task);
    setup->wipe_edge = renderer->builder.live->wipe_edge = (float)fmin(fmax(edit->value, 0), 1);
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
    bool ok;
    switch (first->kind) {
    case GOBO_EDIT_TAP: return set_tap(renderer, first, error) ? 0 : GOBO_OVERLAY_REJECTED;
    case GOBO_EDIT_NOTE:
        return gobo_graph_set_note(renderer, first->name, first->text, error)
                   ? 0
                   : GOBO_OVERLAY_REJECTED;
    case GOBO_EDIT_THUMBNAILS: ok = set_thumbnails(renderer, first, error); break;
    case GOBO_EDIT_WIPE: ok = set_wipe(renderer, first, error); break;
    default:
        ok = try_step(renderer, apply_group, group, first->flags & GOBO_EDIT_CONTINUES, error);
        gobo_inspect_settle_file(renderer->inspect, !ok);
    }
    return ok ? GOBO_OVERLAY_EDITED : GOBO_OVERLAY_REJECTED;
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
    return result | (gobo_trials_run(renderer) ? GOBO_OVERLAY_REDRAW : 0u);
}
