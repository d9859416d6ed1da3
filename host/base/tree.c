/* Folders with their subfolders. */
#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_FOLDER = 64
};

typedef struct walk {
    const char *root;
    bool (*skips)(const char *folder);
    gobo_arena *arena;
    gobo_paths *files;
    const char *above[DEEPEST_FOLDER]; /* the folders that are being listed, with links resolved */
} walk;

/* `below` is empty, or ends with a slash. */
static bool visit(walk *state, const char *below, uint32_t depth, gobo_error *error)
{
    gobo_arena work = {0};
    gobo_paths names = {0};
    const char *folder = gobo_arena_print(&work, "%s/%s", state->root, below);
    const char *real = state->above[depth] = folder ? gobo_path_absolute(&work, folder) : NULL;
    bool ok = real || gobo_error_memory(error), wanted = ok;
    for (uint32_t i = 0; wanted && i < depth; i++)
        wanted = strcmp(state->above[i], real) != 0;
    if (wanted && !gobo_folder_list(real, &work, &names, error))
        ok = depth > 0 && gobo_error_code(error) != GOBO_ERROR_MEMORY;
    for (uint32_t i = 0; ok && i < names.count; i++) {
        if (names.items[i][0] == '.')
            continue;
        const char *path = gobo_arena_print(&work, "%s%s", folder, names.items[i]);
        uint64_t kind = path ? gobo_stamp_of(path).kind : GOBO_STAMP_MISSING;
        const char *name = gobo_arena_print(state->arena, "%s%s%s", below, names.items[i],
                                            kind == GOBO_STAMP_FOLDER ? "/" : "");
        if (!path || !name || (kind == GOBO_STAMP_FILE && !GOBO_PUSH(*state->files, name)))
            ok = gobo_error_memory(error);
        else if (kind == GOBO_STAMP_FOLDER && depth + 1 < DEEPEST_FOLDER &&
                 !(state->skips && state->skips(path)))
            ok = visit(state, name, depth + 1, error);
    }
    free(names.items);
    gobo_arena_free(&work);
    return ok;
}

bool gobo_folder_walk(const char *path, bool (*skips)(const char *folder), gobo_arena *arena,
                      gobo_paths *files, gobo_error *error)
{
    gobo_error why;
    return visit(&(walk){path, skips, arena, files}, "", 0, &why) || gobo_error_copy(error, &why);
}

bool gobo_folder_make_for(const char *path, gobo_error *error)
{
    char *folder = gobo_folder_of(path);
    if (!folder)
        return gobo_error_memory(error);
    /* Another process can make it meanwhile. */
    bool ok =
        gobo_stamp_of(folder).kind == GOBO_STAMP_FOLDER ||
        ((strlen(folder) >= strlen(path) || gobo_folder_make_for(folder, error)) &&
         (gobo_folder_make(folder, error) || gobo_stamp_of(folder).kind == GOBO_STAMP_FOLDER));
    free(folder);
    return ok;
}
