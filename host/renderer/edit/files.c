/* Loading and saving, and parameters, whose paths depend on where the graph file lies. */
#include "renderer/edit/edit.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "graph/graph_file.h"

#include <stdlib.h>
#include <string.h>

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

/* `path`, which is relative to the folder `from`, as seen from `to`. NULL is the working folder. */
static const char *seen_from(gobo_arena *arena, const char *path, const char *from, const char *to)
{
    if (!*path || is_absolute(path))
        return path;
    const char *source = gobo_path_absolute(arena, from ? from : ".");
    const char *start = gobo_path_absolute(arena, to ? to : ".");
    if (!source || !start)
        return NULL;
    if (strcmp(source, start) == 0)
        return path;
    const char *joined = gobo_arena_print(arena, "%s/%s", source, path);
    const char *goal = joined ? gobo_path_absolute(arena, joined) : NULL;
    start = gobo_arena_print(arena, "%s/", start);
    if (!goal || !start)
        return NULL;

    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == goal[i]; i++)
        shared = start[i] == '/' ? i + 1 : shared;
    if (!shared)
        return goal; /* on another drive */
    const char *relative = goal + shared;
    for (const char *c = start + shared; *c && relative; c++)
        if (*c == '/' && c[-1] != '/')
            relative = gobo_arena_print(arena, "../%s", relative);
    return relative;
}

/* A running task can have parameters that its type lacks. */
static bool is_file(const gobo_renderer *renderer, const gobo_entry *entry, const char *param)
{
    const gobo_node *node =
        renderer->live ? gobo_names_find(&renderer->live->by_name, entry->name) : NULL;
    const gobo_type *type = gobo_edit_type(renderer, entry->type, NULL);
    if (!type)
        return false;
    const gobo_interface *rows = node && node->type == type ? &node->rows : &type->rows;
    for (uint32_t i = 0; i < rows->param_count; i++)
        if (gobo_text_equal(rows->params[i].name, param))
            return rows->params[i].type == GOBO_PARAM_FILE;
    return false;
}

bool gobo_graph_set_param(gobo_renderer *renderer, const char *task, const char *param,
                          const char *value, gobo_error *error)
{
    gobo_entry *entry = gobo_edit_find(renderer, task, false, error);
    if (!entry)
        return false;
    gobo_arena arena = {0};
    const char *text = value && is_file(renderer, entry, param)
                           ? seen_from(&arena, value, NULL, renderer->document->folder)
                           : value;
    bool ok = value && !text ? gobo_error_memory(error)
                             : gobo_renderer_set_param(renderer, entry, param, text, error);
    gobo_arena_free(&arena);
    return ok;
}

static char *text_for_folder(const gobo_renderer *renderer, const char *folder, gobo_error *error)
{
    gobo_document *copy = gobo_edit_copy(renderer, error);
    if (!copy)
        return NULL;
    gobo_arena arena = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < copy->entries.count; i++) {
        const gobo_entry *entry = &copy->entries.items[i];
        for (uint32_t j = 0; ok && j < entry->params.count; j++) {
            gobo_setting *param = &entry->params.items[j];
            if (!is_file(renderer, entry, param->name))
                continue;
            const char *path = seen_from(&arena, param->text, copy->folder, folder);
            ok = (path && gobo_text_assign(&param->text, path)) || gobo_error_memory(error);
        }
    }
    char *text = ok ? gobo_graph_file_text(copy, error) : NULL;
    gobo_arena_free(&arena);
    gobo_document_destroy(copy);
    return text;
}

char *gobo_graph_text(const gobo_renderer *renderer, gobo_error *error)
{
    return text_for_folder(renderer, NULL, error);
}

bool gobo_graph_save(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    char *folder = gobo_folder_of(path);
    if (!folder)
        return gobo_error_memory(error);
    char *text = text_for_folder(renderer, folder, error);
    bool ok = text && gobo_file_write(path, text, strlen(text), error);
    free(text);
    free(folder);
    return ok;
}

void gobo_free(void *memory)
{
    free(memory);
}

bool gobo_graph_load(gobo_renderer *renderer, const char *name_or_path, gobo_error *error)
{
    gobo_document *document = gobo_graph_file_read(name_or_path, error);
    return document && gobo_renderer_set_document(renderer, document, error);
}

bool gobo_graph_parse(gobo_renderer *renderer, const char *json, gobo_error *error)
{
    gobo_document *document = gobo_graph_file_parse(json, strlen(json), "graph", error);
    return document && gobo_renderer_set_document(renderer, document, error);
}
