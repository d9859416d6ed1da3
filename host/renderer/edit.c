/* The embedding API's edits, which apply host/graph's to the draft. */
#include "renderer/renderer.h"

#include <gobo/edit.h>

typedef struct transaction {
    gobo_editor editor;
    gobo_draft *draft;
    bool was_dirty;
} transaction;

gobo_editor gobo_renderer_editor(const gobo_renderer *renderer, gobo_error *error)
{
    return (gobo_editor){renderer->draft.document, gobo_modules_catalog(renderer->modules),
                         &renderer->engine.runtime.calls->frame, error, renderer->builder.live};
}

static bool begin(transaction *edit, gobo_renderer *renderer, gobo_error *error)
{
    *edit = (transaction){gobo_renderer_editor(renderer, error), &renderer->draft,
                          renderer->draft.dirty};
    return gobo_draft_change(&renderer->draft, error);
}

/* An edit that failed has changed nothing, so it needs no build. */
static bool end(const transaction *edit, bool ok)
{
    if (!ok && !edit->was_dirty)
        gobo_draft_cancel_change(edit->draft);
    return ok;
}

bool gobo_graph_add_texture(gobo_renderer *renderer, const gobo_texture_desc *desc,
                            gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) && end(&edit, gobo_edit_add_texture(&edit.editor, desc));
}

bool gobo_graph_add_task(gobo_renderer *renderer, const char *name, const char *type,
                         const char *before, gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_add_task(&edit.editor, name, type, before));
}

bool gobo_graph_insert_task(gobo_renderer *renderer, const char *name, const char *type,
                            const char *stage, gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_insert_task(&edit.editor, name, type, stage));
}

const char *gobo_graph_insert_file(gobo_renderer *renderer, const char *path, const char *stage,
                                   gobo_error *error)
{
    transaction edit;
    if (!begin(&edit, renderer, error))
        return NULL;
    const gobo_entry *task = gobo_edit_insert_file(&edit.editor, path, stage);
    end(&edit, task != NULL);
    return task ? task->name : NULL;
}

bool gobo_graph_remove_task(gobo_renderer *renderer, const char *task, gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) && end(&edit, gobo_edit_remove_task(&edit.editor, task));
}

bool gobo_graph_move_task(gobo_renderer *renderer, const char *task, const char *before,
                          gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_move_task(&edit.editor, task, before));
}

bool gobo_graph_set_stage(gobo_renderer *renderer, const char *task, const char *stage,
                          gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_set_stage(&edit.editor, task, stage));
}

bool gobo_graph_rename_task(gobo_renderer *renderer, const char *task, const char *name,
                            gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_rename_task(&edit.editor, task, name));
}

bool gobo_graph_connect(gobo_renderer *renderer, const char *task, const char *port,
                        const char *source, gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit, gobo_edit_connect(&edit.editor, task, port, source));
}

bool gobo_graph_set_output(gobo_renderer *renderer, const char *source, gobo_error *error)
{
    transaction edit;
    return begin(&edit, renderer, error) &&
           end(&edit,
               gobo_text_assign(&edit.editor.document->output, source) || gobo_error_memory(error));
}

bool gobo_graph_set_param(gobo_renderer *renderer, const char *task, const char *param,
                          const char *value, gobo_error *error)
{
    gobo_editor editor = gobo_renderer_editor(renderer, error);
    const gobo_build *live = renderer->builder.live;
    gobo_entry *entry = gobo_edit_find(&editor, task, false);
    if (!entry)
        return false;
    gobo_arena arena = {0};
    const char *text = value && gobo_param_is_path(live, editor.catalog, entry, param)
                           ? gobo_path_rebase(&arena, value, NULL, editor.document->folder)
                           : value;
    bool ok = value && !text ? gobo_error_memory(error)
                             : gobo_draft_set_param(&renderer->draft, live, editor.catalog, entry,
                                                    param, text, error);
    gobo_arena_free(&arena);
    return ok;
}

bool gobo_graph_set_enabled(gobo_renderer *renderer, const char *task, bool enabled,
                            gobo_error *error)
{
    gobo_editor editor = gobo_renderer_editor(renderer, error);
    gobo_entry *entry = gobo_edit_find(&editor, task, false);
    if (!entry)
        return false;
    entry->disabled = !enabled;
    gobo_node *node = gobo_build_task_of(renderer->builder.live, entry);
    if (node && node->instance)
        node->instance->halted = false;
    if (node && !renderer->draft.dirty)
        node->disabled = !enabled;
    return true;
}
