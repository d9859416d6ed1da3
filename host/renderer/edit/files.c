/* Loading and saving, and parameters, whose paths depend on where the graph file lies. */
#include "renderer/edit/edit.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "graph/graph_file.h"
#include "graph/opener.h"

#include <stdio.h>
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

bool gobo_graph_can_save(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_stamp stamp = gobo_stamp_of(path);
    if (stamp.kind != GOBO_STAMP_FILE || !stamp.size)
        return true;
    size_t size = 0;
    char *text = gobo_file_read(path, GOBO_GRAPH_MOST_BYTES, &size, NULL);
    uint64_t hash = text ? gobo_hash(GOBO_HASH_SEED, text, size) : 0;
    const char *loaded = renderer->document->text;
    bool known = text && loaded && hash == gobo_hash(GOBO_HASH_SEED, loaded, strlen(loaded));
    for (uint32_t i = 0; text && i < renderer->known_graphs.count; i++)
        known |= renderer->known_graphs.items[i] == hash;
    free(text);
    return known || gobo_error_as(error, WOULD_OVERWRITE,
                                  "%s holds changes that the running graph lacks", path);
}

static bool is_own_file(const gobo_renderer *renderer, const char *path)
{
    if (!renderer->document->path)
        return false;
    gobo_stamp own = gobo_stamp_of(renderer->document->path), other = gobo_stamp_of(path);
    return memcmp(&own, &other, sizeof own) == 0;
}

bool gobo_graph_save(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    if (is_own_file(renderer, path) && !gobo_graph_can_save(renderer, path, error))
        return false;
    char *folder = gobo_folder_of(path);
    if (!folder)
        return gobo_error_memory(error);
    char *text = text_for_folder(renderer, folder, error);
    bool ok = text && gobo_file_write(path, text, strlen(text), error);
    if (ok)
        gobo_renderer_know_graph((gobo_renderer *)renderer, text);
    free(text);
    free(folder);
    return ok;
}

char *gobo_graph_save_beside(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    const char *extension = gobo_extension_of(path);
    size_t capacity = strlen(path) + sizeof "-4294967295";
    char *chosen = malloc(capacity);
    if (!chosen) {
        gobo_error_memory(error);
        return NULL;
    }
    snprintf(chosen, capacity, "%s", path);
    for (unsigned copy = 2; !gobo_graph_can_save(renderer, chosen, NULL); copy++)
        snprintf(chosen, capacity, "%.*s-%u%s", (int)(extension - path), path, copy, extension);
    if (gobo_graph_save(renderer, chosen, error))
        return chosen;
    free(chosen);
    return NULL;
}

void gobo_graph_list_files(const gobo_renderer *renderer,
                           void (*each)(void *user, const char *path), void *user)
{
    const gobo_build *build = renderer->live;
    if (build && build->document->path)
        each(user, build->document->path);
    for (uint32_t i = 0; build && i < build->nodes.count; i++) {
        const gobo_instance *instance = build->nodes.items[i]->instance;
        if (instance && gobo_stamp_of(instance->type->library->path).kind == GOBO_STAMP_FILE)
            each(user, instance->type->library->path);
        for (uint32_t j = 0; instance && j < instance->files.count; j++)
            each(user, instance->files.items[j]);
    }
}

const char *gobo_graph_file_type(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_opening opening;
    return gobo_opener_find(gobo_modules_catalog(renderer->modules), path, &opening, error)
               ? opening.type->vtable.id
               : NULL;
}

/* The file's name without its extension, or the folder's name, numbered if it is taken. */
static void name_after(const gobo_document *document, const char *path,
                       char name[GOBO_LONGEST_NAME + 1])
{
    gobo_arena arena = {0};
    const char *folder =
        gobo_stamp_of(path).kind == GOBO_STAMP_FOLDER ? gobo_path_absolute(&arena, path) : NULL;
    const char *stem = gobo_file_name_of(folder ? folder : path);
    size_t length = folder ? 0 : (size_t)(gobo_extension_of(stem) - stem);
    length = GOBO_MIN(length ? length : strlen(stem), GOBO_LONGEST_NAME - sizeof "_100000");
    while (length && (stem[length] & 0xc0) == 0x80) /* it ends on a whole UTF-8 character */
        length--;
    snprintf(name, GOBO_LONGEST_NAME + 1, "%.*s", (int)length, stem);
    for (unsigned copy = 2; gobo_document_find(document, name); copy++)
        snprintf(name + length, GOBO_LONGEST_NAME + 1 - length, "_%u", copy);
    gobo_arena_free(&arena);
}

const char *gobo_graph_insert_file(gobo_renderer *renderer, const char *path, const char *stage,
                                   gobo_error *error)
{
    gobo_opening opening;
    if (!gobo_opener_find(gobo_modules_catalog(renderer->modules), path, &opening, error))
        return NULL;
    char name[GOBO_LONGEST_NAME + 1];
    name_after(renderer->document, path, name);
    stage = stage ? stage : *opening.stage ? opening.stage : NULL;
    if (!gobo_graph_insert_task(renderer, name, opening.type->vtable.id, stage, error))
        return NULL;
    gobo_entry *entry = gobo_document_find(renderer->document, name);
    if (gobo_graph_set_param(renderer, name, opening.param, path, error))
        return entry->name;
    gobo_document_remove(renderer->document, entry);
    return NULL;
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
