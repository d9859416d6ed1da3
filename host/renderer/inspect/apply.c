/* What each kind of edit does to the draft. Its caller puts the draft back if one fails. */
#include "renderer/inspect/inspect.h"

#include "base/file.h"
#include "graph/graph_file.h"
#include "graph/opener.h"
#include "plugin/value.h"

#include <gobo/edit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Makes `task` the task that opens a file, and gives where that is usually inserted. */
static bool open_as(const gobo_editor *editor, gobo_entry *task, const char *path,
                    gobo_opening *opening)
{
    if (!gobo_opener_find(editor->catalog, editor->caller, path, opening, editor->error))
        return false;
    gobo_arena arena = {0};
    path = gobo_path_rebase(&arena, path, NULL, editor->document->folder);
    bool ok = path && gobo_text_assign(&task->type, opening->type->vtable.id) &&
              gobo_settings_put(&task->params, opening->param, path);
    gobo_arena_free(&arena);
    return ok || gobo_error_memory(editor->error);
}

static bool add_file(const gobo_editor *editor, const gobo_edit *edit)
{
    if (!gobo_edit_check_new_name(editor, edit->task))
        return false;
    if (edit->kind == GOBO_EDIT_INSERT) {
        gobo_entry *task = gobo_edit_insert_file(editor, edit->name, edit->text);
        return task &&
               (gobo_text_assign(&task->name, edit->task) || gobo_error_memory(editor->error));
    }
    gobo_opening opening;
    return gobo_opener_find(editor->catalog, editor->caller, edit->name, &opening, editor->error) &&
           gobo_edit_add_task(editor, edit->task, opening.type->vtable.id, edit->text) &&
           open_as(editor, gobo_document_find(editor->document, edit->task), edit->name, &opening);
}

static bool add_texture(const gobo_editor *editor, const gobo_edit *edit)
{
    const char *formats[GOBO_FORMAT_COUNT + 1] = {0};
    for (uint32_t i = 0; i < GOBO_FORMAT_COUNT; i++)
        formats[i] = gobo_formats[i].name;
    int32_t format = 0;
    return (!edit->text || gobo_choice_parse(formats, edit->text, &format, editor->error)) &&
           gobo_edit_add_texture(editor, &(gobo_texture_desc){sizeof(gobo_texture_desc),
                                                              (gobo_format)format, edit->name});
}

static bool set_offset(const gobo_editor *editor, const gobo_edit *edit)
{
    gobo_entry *entry = gobo_edit_find(editor, edit->task, true);
    for (int i = 0; entry && i < 2; i++)
        entry->offset[i] =
            fminf(fmaxf(edit->offset[i], -GOBO_FARTHEST_OFFSET), GOBO_FARTHEST_OFFSET);
    return entry != NULL;
}

/* ---- A sub-graph's file ---- */

/* Only a sub-graph is replaced, and only if the user has agreed. */
static bool keep_replaced(gobo_inspect *inspect, const char *path, bool may_replace,
                          gobo_error *error)
{
    if (inspect->written_path)
        return gobo_error_as(error, LIMIT, "one step makes one sub-graph");
    if (gobo_stamp_of(path).kind == GOBO_STAMP_MISSING)
        return true;
    size_t size = 0;
    char *text = gobo_file_read(path, GOBO_GRAPH_MOST_BYTES, &size, NULL);
    gobo_document *whole = text ? gobo_graph_file_parse(text, size, path, NULL) : NULL;
    gobo_subgraph *old = text && !whole ? gobo_subgraph_parse(text, size, path, NULL) : NULL;
    bool is_subgraph = old != NULL;
    gobo_subgraph_destroy(old);
    gobo_document_destroy(whole);
    if (is_subgraph && may_replace) {
        inspect->replaced_text = text;
        return true;
    }
    free(text);
    return gobo_error_as(error, WOULD_OVERWRITE, "%s exists%s; choose another name", path,
                         is_subgraph ? "" : " and is no sub-graph");
}

void gobo_inspect_settle_file(gobo_inspect *inspect, bool rejected)
{
    const char *path = inspect->written_path, *text = inspect->replaced_text;
    if (rejected && path && text)
        gobo_file_write(path, text, strlen(text), NULL);
    else if (rejected && path)
        gobo_path_remove(path);
    free(inspect->written_path);
    free(inspect->replaced_text);
    inspect->written_path = inspect->replaced_text = NULL;
}

static bool group(gobo_inspect *inspect, const gobo_editor *editor, const gobo_edit *edit)
{
    const char *path = edit->text ? edit->text : "";
    gobo_error *error = editor->error;
    char *text = keep_replaced(inspect, path, edit->flags & GOBO_EDIT_REPLACES, error)
                     ? gobo_edit_group(editor, edit->tasks, edit->task, path)
                     : NULL;
    gobo_opening opening;
    bool ok = text &&
              (gobo_text_assign(&inspect->written_path, path) || gobo_error_memory(error)) &&
              gobo_file_write(path, text, strlen(text), error) &&
              open_as(editor, gobo_document_find(editor->document, edit->task), path, &opening);
    free(text);
    return ok;
}

/* ---- The kinds ---- */

static bool apply_to_document(gobo_renderer *renderer, const gobo_edit *edit, gobo_error *error)
{
    gobo_editor editor = gobo_renderer_editor(renderer, error);
    const char *task = edit->task, *name = edit->name, *text = edit->text;
    switch (edit->kind) {
    case GOBO_EDIT_CONNECT: return gobo_edit_link(&editor, task, name, text);
    case GOBO_EDIT_INSERT:
    case GOBO_EDIT_ADD:
        return edit->flags & GOBO_EDIT_FILE  ? add_file(&editor, edit)
               : edit->kind == GOBO_EDIT_ADD ? gobo_edit_add_task(&editor, task, name, text)
                                             : gobo_edit_insert_task(&editor, task, name, text);
    case GOBO_EDIT_REMOVE: return gobo_edit_remove_task(&editor, task);
    case GOBO_EDIT_MOVE: return gobo_edit_move_task(&editor, task, text);
    case GOBO_EDIT_STAGE: return gobo_edit_set_stage(&editor, task, text ? text : "");
    case GOBO_EDIT_RENAME: return gobo_edit_rename_task(&editor, task, name);
    case GOBO_EDIT_ADD_TEXTURE: return add_texture(&editor, edit);
    case GOBO_EDIT_DROP_TEXTURE: gobo_edit_drop_texture(&editor, name); return true;
    case GOBO_EDIT_PASTE: return gobo_edit_paste(&editor, text ? text : "");
    case GOBO_EDIT_GROUP: return group(renderer->inspect, &editor, edit);
    case GOBO_EDIT_UNGROUP: return gobo_edit_ungroup(&editor, task);
    default:
        return gobo_error_as(error, BAD_VALUE, "an edit of kind %u cannot change the graph",
                             edit->kind);
    }
}

bool gobo_inspect_apply(gobo_renderer *renderer, const gobo_edit *theirs, gobo_error *error)
{
    gobo_edit edit = *theirs;
    const char *task = edit.task = edit.task ? edit.task : "";
    const char *name = edit.name = edit.name ? edit.name : "";
    gobo_editor editor = gobo_renderer_editor(renderer, error);
    switch (edit.kind) {
    case GOBO_EDIT_ENABLE: return gobo_graph_set_enabled(renderer, task, true, error);
    case GOBO_EDIT_DISABLE: return gobo_graph_set_enabled(renderer, task, false, error);
    case GOBO_EDIT_SET: return gobo_graph_set_param(renderer, task, name, edit.text, error);
    case GOBO_EDIT_OUTPUT: return gobo_graph_set_output(renderer, edit.text, error);
    case GOBO_EDIT_OFFSET: return set_offset(&editor, &edit);
    case GOBO_EDIT_KEY:
        return gobo_graph_set_key(
            renderer, theirs->task,
            &(gobo_key){sizeof(gobo_key), edit.ease, name, edit.value, edit.text}, error);
    case GOBO_EDIT_KEY_VIEW: return gobo_graph_key_view(renderer, edit.value, edit.ease, error);
    case GOBO_EDIT_GROUP:
    case GOBO_EDIT_UNGROUP:
        /* They go by what runs, so earlier edits of the same step are built first. */
        if (!gobo_renderer_build(renderer, error))
            return false;
        break;
    default: break;
    }
    return gobo_draft_change(&renderer->draft, error) && apply_to_document(renderer, &edit, error);
}
