/* A scratch folder's process holds a file in it open, which tells others when it is safe to remove.
 * Windows does not delete a loaded DLL, so the last copies wait for a later process's sweep. */
#include "base/folder.h"

#include "base/win32/system.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "gobo-scratch-"

enum {
    ATTEMPTS = 8
};

struct gobo_scratch_folder {
    gobo_arena arena;
    HANDLE lock;
    const char *path;
};

/* Ends with a slash. */
static const char *temporary_root(gobo_arena *arena)
{
    wchar_t root[MAX_PATH + 2];
    return GetTempPathW(MAX_PATH + 2, root) ? gobo_win32_narrow_path(arena, root) : NULL;
}

static HANDLE claim(gobo_arena *arena, const char *folder)
{
    return gobo_win32_open(gobo_arena_print(arena, "%s/lock", folder), GENERIC_WRITE, 0,
                           OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE);
}

/* The lock is let go only once the rest has been removed. */
static void remove_claimed(gobo_arena *arena, const char *folder, HANDLE lock)
{
    gobo_path_remove(folder);
    CloseHandle(lock);
    const wchar_t *wide = gobo_win32_wide_path(arena, folder);
    if (wide)
        RemoveDirectoryW(wide);
}

void gobo_scratch_folder_sweep(void)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    const char *root = temporary_root(&arena);
    if (root)
        gobo_folder_list(root, &arena, &names, NULL);
    for (uint32_t i = 0; i < names.count; i++) {
        if (strncmp(names.items[i], PREFIX, strlen(PREFIX)) != 0)
            continue;
        const char *path = gobo_arena_print(&arena, "%s%s", root, names.items[i]);
        HANDLE lock = path ? claim(&arena, path) : INVALID_HANDLE_VALUE;
        if (lock != INVALID_HANDLE_VALUE)
            remove_claimed(&arena, path, lock);
    }
    free(names.items);
    gobo_arena_free(&arena);
}

gobo_scratch_folder *gobo_scratch_folder_create(gobo_error *error)
{
    gobo_scratch_folder_sweep();
    gobo_arena arena = {0};
    gobo_scratch_folder *scratch = GOBO_NEW(&arena, gobo_scratch_folder, 1);
    const char *root = scratch ? temporary_root(&arena) : NULL;
    gobo_error_memory(error);
    /* Another process's sweep can take the folder before it is locked. */
    for (int attempt = 0; root && attempt < ATTEMPTS; attempt++) {
        LARGE_INTEGER now;
        QueryPerformanceCounter(&now);
        scratch->path = gobo_arena_print(&arena, "%s" PREFIX "%lu-%llx", root,
                                         GetCurrentProcessId(), now.QuadPart + attempt);
        if (!scratch->path || !gobo_folder_make(scratch->path, error))
            continue;
        scratch->lock = claim(&arena, scratch->path);
        if (scratch->lock != INVALID_HANDLE_VALUE) {
            scratch->arena = arena;
            return scratch;
        }
        gobo_win32_fail(error, GetLastError(), "cannot lock the folder %s", scratch->path);
    }
    gobo_arena_free(&arena);
    return NULL;
}

const char *gobo_scratch_folder_path(const gobo_scratch_folder *scratch)
{
    return scratch->path;
}

gobo_scratch_folder *gobo_scratch_folder_claim(const char *path, gobo_error *error)
{
    gobo_arena arena = {0};
    gobo_scratch_folder *scratch = GOBO_NEW(&arena, gobo_scratch_folder, 1);
    if (scratch && (scratch->path = gobo_arena_print(&arena, "%s", path)) &&
        (scratch->lock = claim(&arena, path)) != INVALID_HANDLE_VALUE) {
        scratch->arena = arena;
        return scratch;
    }
    gobo_win32_fail(error, GetLastError(), "cannot lock the folder %s", path);
    gobo_arena_free(&arena);
    return NULL;
}

/* The struct lives in its own arena, which is therefore freed through a copy. */
void gobo_scratch_folder_release(gobo_scratch_folder *scratch)
{
    if (scratch) {
        gobo_arena arena = scratch->arena;
        CloseHandle(scratch->lock);
        gobo_arena_free(&arena);
    }
}

void gobo_scratch_folder_destroy(gobo_scratch_folder *scratch)
{
    if (scratch) {
        gobo_arena arena = scratch->arena;
        remove_claimed(&arena, scratch->path, scratch->lock);
        gobo_arena_free(&arena);
    }
}
