#include "graph/task_files.h"

#include "base/cache.h"

#include <stdlib.h>
#include <string.h>

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum {
    MOST_FILE_BYTES = 1 << 30,
    MOST_CACHE_BYTES = 512 << 20,
};

static bool is_setting_up(gobo_node *node, const char *call)
{
    if (gobo_node_may(node, GOBO_PHASE_SETUP, call) && !node->instance)
        gobo_node_fail_as(node, WRONG_PHASE, "%s cannot be called during open", call);
    return !*node->failed;
}

bool gobo_node_depend_on(gobo_node *node, const char *path, const char *call)
{
    if (!is_setting_up(node, call))
        return false;
    gobo_call_progress(&node->runtime->calls->build);
    const char *copy = gobo_arena_print(&node->instance->arena, "%s", path);
    if (!copy || !GOBO_PUSH(node->instance->files, copy))
        gobo_node_fail_memory(node);
    else if (node->runtime->note_file)
        node->runtime->note_file(node->runtime, copy);
    return !*node->failed;
}

/* Reads a file into memory that the instance owns. */
static void *read_whole(gobo_instance *instance, const char *path, size_t *size, gobo_error *error)
{
    bool room =
        GOBO_RESERVE(instance->contents, instance->contents.count + 1) || gobo_error_memory(error);
    void *contents = room ? gobo_file_read(path, MOST_FILE_BYTES, size, error) : NULL;
    if (contents)
        instance->contents.items[instance->contents.count++] = contents;
    return contents;
}

const void *gobo_api_read_file(gobo_task *task, const char *path, uint64_t *bytes)
{
    gobo_node *node = gobo_node_of(task);
    gobo_error error;
    size_t size = 0;
    const void *contents = NULL;
    path = path ? path : "";
    if (gobo_node_depend_on(node, path, "read_file") &&
        !(contents = read_whole(node->instance, path, &size, &error)))
        gobo_node_fail_with(node, &error);
    if (bytes)
        *bytes = size;
    return contents;
}

uint32_t gobo_api_test_path(gobo_task *task, const char *path)
{
    if (!path || !gobo_node_depend_on(gobo_node_of(task), path, "test_path"))
        return GOBO_PATH_NOTHING;
    uint64_t kind = gobo_stamp_of(path).kind;
    return kind == GOBO_STAMP_MISSING  ? GOBO_PATH_NOTHING
           : kind == GOBO_STAMP_FOLDER ? GOBO_PATH_FOLDER
                                       : GOBO_PATH_FILE;
}

const char *const *gobo_api_list_folder(gobo_task *task, const char *path)
{
    gobo_node *node = gobo_node_of(task);
    if (!path || !gobo_node_depend_on(node, path, "list_folder"))
        return NULL;
    gobo_arena *arena = &node->instance->arena;
    gobo_paths names = {0};
    gobo_error error = {""};
    const char **list = NULL;
    if (gobo_folder_list(path, arena, &names, &error) &&
        !(list = GOBO_NEW(arena, const char *, names.count + 1)))
        (void)gobo_error_memory(&error);
    if (gobo_error_code(&error) == GOBO_ERROR_MEMORY)
        gobo_node_fail_memory(node);
    for (uint32_t i = 0; list && i < names.count; i++)
        list[i] = names.items[i];
    free(names.items);
    return list;
}

/* A watching host runs a copy of the library, but `path` is the original's. */
const char *gobo_api_beside(gobo_task *task, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    if (!is_setting_up(node, "beside"))
        return "";
    const char *library = node->type->library->path;
    const char *path =
        gobo_arena_print(&node->instance->arena, "%.*s%s",
                         (int)(gobo_file_name_of(library) - library), library, name ? name : "");
    if (!path)
        gobo_node_fail_memory(node);
    return path ? path : "";
}

/* ---- The cache ---- */

/* Where an entry lies, or NULL if the user has no cache folder. */
static char *cache_path(gobo_node *node, const char *key, const char *call)
{
    if (is_setting_up(node, call) && (!key || !*key || key[strspn(key, KEY_LETTERS)]))
        gobo_node_fail(node, "%s: a key is letters, digits, _, - and .", call);
    if (*node->failed)
        return NULL;
    gobo_arena *arena = &node->instance->arena;
    const char *folder = gobo_cache_folder(arena), *plugin = node->type->library->plugin.name;
    return folder ? gobo_arena_print(arena, "%s/%.*s-%s", folder, (int)strspn(plugin, KEY_LETTERS),
                                     plugin, key)
                  : NULL;
}

const void *gobo_api_read_cache(gobo_task *task, const char *key, uint64_t *bytes)
{
    gobo_node *node = gobo_node_of(task);
    gobo_instance *instance = node->instance;
    const char *path = cache_path(node, key, "read_cache");
    size_t size = 0;
    void *entry = path && GOBO_RESERVE(instance->contents, instance->contents.count + 1)
                      ? gobo_cache_read(path, &size)
                      : NULL;
    if (entry)
        instance->contents.items[instance->contents.count++] = entry;
    if (entry && bytes)
        *bytes = size;
    return entry;
}

void gobo_api_write_cache(gobo_task *task, const char *key, const void *data, uint64_t bytes)
{
    const char *path = cache_path(gobo_node_of(task), key, "write_cache");
    if (path)
        gobo_cache_write(path, data, (size_t)bytes, MOST_CACHE_BYTES);
}
