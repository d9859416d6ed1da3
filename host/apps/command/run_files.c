#include "command/run_files.h"

#include <jansson.h>

#include <inttypes.h>

/* A file's place tells it under symbolic links, even before it exists. Its identity tells it under
 * hard links, and where the file system ignores case. */
enum {
    PLACE,
    IDENTITY,
    KEY_COUNT
};

static bool keys_of(gobo_arena *arena, const char *path, const char *keys[KEY_COUNT])
{
    gobo_stamp stamp = gobo_stamp_of(path);
    keys[IDENTITY] = keys[PLACE] = gobo_path_key(arena, path);
    if (stamp.kind == GOBO_STAMP_FILE)
        keys[IDENTITY] = gobo_arena_print(arena, "#%" PRIu64 " %" PRIu64 " %" PRId64,
                                          stamp.identity, stamp.size, stamp.changed_ns);
    return keys[PLACE] && keys[IDENTITY];
}

/* Takes `value`. */
static bool put(json_t **map, const char *key, json_t *value)
{
    if (!*map)
        *map = json_object();
    return json_object_set_new_nocheck(*map, key, value) == 0;
}

bool gobo_run_files_read(gobo_run_files *files, const char *path, bool is_input)
{
    gobo_arena arena = {0};
    const char *keys[KEY_COUNT];
    bool ok = keys_of(&arena, path, keys);
    for (int i = 0; ok && i < KEY_COUNT; i++)
        ok = put(is_input ? &files->inputs : &files->read, keys[i], json_string_nocheck(path));
    gobo_arena_free(&arena);
    return ok;
}

static bool check_unread(const json_t *map, const char *const keys[KEY_COUNT],
                         const gobo_claim *claim, gobo_error *error)
{
    for (int i = 0; i < KEY_COUNT; i++) {
        const char *read = json_string_value(json_object_get(map, keys[i]));
        if (read)
            return gobo_error_as(error, WOULD_OVERWRITE,
                                 "%s %s would replace %s, which this run reads", claim->option,
                                 claim->path, read);
    }
    return true;
}

static bool take_place(gobo_run_files *files, gobo_arena *arena, const char *place,
                       const gobo_claim *claim, gobo_error *error)
{
    const char *output = gobo_arena_print(arena, "%s %s", claim->option, claim->path);
    json_t *owner =
        json_pack("[oii]", json_string_nocheck(output), (int)claim->index, (int)claim->frame);
    const json_t *other = json_object_get(files->written, place);
    if (!owner || !other || json_equal(owner, other))
        return put(&files->written, place, owner) || gobo_error_memory(error);
    json_decref(owner);
    return gobo_error_as(error, WOULD_OVERWRITE, "%s and %s would write the same file",
                         json_string_value(json_array_get(other, 0)), output);
}

/* Says now what would otherwise fail only after the rendering. */
static bool check_folder(gobo_arena *arena, const char *path, gobo_error *error)
{
    int length = (int)(gobo_file_name_of(path) - path);
    const char *folder = gobo_arena_print(arena, "%.*s.", length, path);
    return !folder || gobo_stamp_of(folder).kind == GOBO_STAMP_FOLDER ||
           gobo_error_as(error, NOT_FOUND, "cannot write %s: there is no folder %.*s", path,
                         GOBO_MAX(length - 1, 0), path);
}

bool gobo_run_files_claim(gobo_run_files *files, const gobo_claim *claim, gobo_error *error)
{
    if (gobo_stamp_of(claim->path).kind == GOBO_STAMP_OTHER)
        return true; /* a device or a pipe is written to, and not replaced */
    gobo_arena arena = {0};
    const char *keys[KEY_COUNT];
    bool ok =
        (keys_of(&arena, claim->path, keys) || gobo_error_memory(error)) &&
        check_folder(&arena, claim->path, error) &&
        (claim->may == GOBO_REPLACES_GRAPH || check_unread(files->read, keys, claim, error)) &&
        (claim->may == GOBO_REPLACES_INPUT || check_unread(files->inputs, keys, claim, error)) &&
        take_place(files, &arena, keys[PLACE], claim, error);
    gobo_arena_free(&arena);
    return ok;
}

void gobo_run_files_free(gobo_run_files *files)
{
    json_decref(files->read);
    json_decref(files->inputs);
    json_decref(files->written);
    *files = (gobo_run_files){0};
}
