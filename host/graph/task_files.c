#include "graph/task_files.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum {
    MOST_FILE_BYTES = 1 << 30,
    MOST_CACHE_BYTES = 512 << 20,
    BYTES_BETWEEN_TRIMS = 32 << 20,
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

/* ---- The cache. A file holds an entry and then its hash, so that a damaged one is a miss. ---- */

/* Where an entry lies, or NULL if the user has no cache folder. */
static char *cache_path(gobo_node *node, const char *key, const char *call)
{
    if (is_setting_up(node, call) && (!key || !*key || key[strspn(key, KEY_LETTERS)]))
        gobo_node_fail(node, "%s: a key is letters, digits, _, - and .", call);
    if (*node->failed)
        return NULL;
    gobo_arena *arena = &node->instance->arena;
    const char *home = gobo_environment(arena, "XDG_CACHE_HOME"), *below = "";
    home = home ? home : gobo_environment(arena, "LOCALAPPDATA");
    if (!home && (home = gobo_environment(arena, "HOME")))
        below = "/.cache";
    const char *plugin = node->type->library->plugin.name;
    return home ? gobo_arena_print(arena, "%s%s/gobo/%.*s-%s", home, below,
                                   (int)strspn(plugin, KEY_LETTERS), plugin, key)
                : NULL;
}

const void *gobo_api_read_cache(gobo_task *task, const char *key, uint64_t *bytes)
{
    gobo_node *node = gobo_node_of(task);
    const char *path = cache_path(node, key, "read_cache");
    size_t size = 0;
    char *entry = path ? read_whole(node->instance, path, &size, NULL) : NULL;
    uint64_t hash;
    if (!entry || size < sizeof hash)
        return NULL;
    size -= sizeof hash;
    memcpy(&hash, entry + size, sizeof hash);
    entry[size] = 0;
    if (bytes)
        *bytes = size;
    return hash == gobo_hash(GOBO_HASH_SEED, entry, size) ? entry : NULL;
}

typedef struct cache_file {
    const char *path;
    gobo_stamp stamp;
} cache_file;

static int newest_first(const void *left, const void *right)
{
    const cache_file *a = left, *b = right;
    return (a->stamp.written_ns < b->stamp.written_ns) -
           (a->stamp.written_ns > b->stamp.written_ns);
}

/* Removes the oldest entries that do not fit in the cache. */
static void trim_cache(const char *folder)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    cache_file *files = folder && gobo_folder_list(folder, &arena, &names, NULL)
                            ? GOBO_NEW(&arena, cache_file, names.count)
                            : NULL;
    for (uint32_t i = 0; files && i < names.count; i++)
        if ((files[i].path = gobo_arena_print(&arena, "%s/%s", folder, names.items[i])))
            files[i].stamp = gobo_stamp_of(files[i].path);
    if (files)
        qsort(files, names.count, sizeof *files, newest_first);
    for (uint64_t i = 0, bytes = 0; files && i < names.count; i++)
        if (files[i].stamp.kind == GOBO_STAMP_FILE &&
            (bytes += files[i].stamp.size) > MOST_CACHE_BYTES)
            gobo_path_remove(files[i].path);
    free(names.items);
    gobo_arena_free(&arena);
}

void gobo_api_write_cache(gobo_task *task, const char *key, const void *data, uint64_t bytes)
{
    char *path = cache_path(gobo_node_of(task), key, "write_cache");
    size_t size = (size_t)bytes;
    char *entry = path && bytes < MOST_FILE_BYTES ? malloc(size + sizeof(uint64_t)) : NULL;
    if (!entry)
        return;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (gobo_stamp_of(path).kind == GOBO_STAMP_MISSING)
            gobo_folder_make(path, NULL);
    }
    uint64_t hash = gobo_hash(GOBO_HASH_SEED, data, size);
    if (size)
        memcpy(entry, data, size);
    memcpy(entry + size, &hash, sizeof hash);
    gobo_file_write(path, entry, size + sizeof hash, NULL);
    free(entry);

    gobo_runtime *runtime = gobo_node_of(task)->runtime;
    runtime->cache_allowance -= (int64_t)size;
    if (runtime->cache_allowance < 0) {
        char *folder = gobo_folder_of(path);
        trim_cache(folder);
        free(folder);
        runtime->cache_allowance = BYTES_BETWEEN_TRIMS;
    }
}
