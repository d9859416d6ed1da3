/* A scratch folder is locked for as long as its process lives, which tells others when it is safe
 * to remove. */
#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PREFIX "gobo-scratch-"
#define PATTERN PREFIX "XXXXXX"

enum {
    ATTEMPTS = 8
};

struct gobo_scratch_folder {
    int lock;
    char path[PATH_MAX];
};

static bool can_hold_code(const char *folder)
{
    if (!folder || folder[0] != '/' || access(folder, W_OK | X_OK) != 0)
        return false;
#ifdef ST_NOEXEC
    struct statvfs mount;
    if (statvfs(folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC))
        return false;
#endif
    return true;
}

static const char *temporary_root(void)
{
    const char *const places[] = {getenv("TMPDIR"), "/tmp", getenv("XDG_RUNTIME_DIR"), "/var/tmp",
                                  getenv("HOME")};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (can_hold_code(places[i]))
            return places[i];
    return NULL;
}

/* Opens and locks a folder of this user's that still exists; else -1. A file system such as NFS
 * cannot lock folders. There the maker of a folder goes without a lock, and nobody sweeps it. */
static int claim(const char *path, bool is_maker)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return -1;
    struct stat held, named;
    bool ours = flock(folder, LOCK_EX | LOCK_NB) == 0 || (is_maker && errno != EWOULDBLOCK);
    if (ours && fstat(folder, &held) == 0 && lstat(path, &named) == 0 &&
        held.st_ino == named.st_ino && held.st_uid == geteuid())
        return folder;
    close(folder);
    return -1;
}

void gobo_scratch_folder_sweep(void)
{
    const char *root = temporary_root();
    gobo_arena arena = {0};
    gobo_paths names = {0};
    if (root)
        gobo_folder_list(root, &arena, &names, NULL);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strlen(name) != strlen(PATTERN) || strncmp(name, PREFIX, strlen(PREFIX)) != 0)
            continue;
        const char *path = gobo_arena_print(&arena, "%s/%s", root, name);
        int lock = path ? claim(path, false) : -1;
        if (lock >= 0) {
            gobo_path_remove(path);
            close(lock);
        }
    }
    free(names.items);
    gobo_arena_free(&arena);
}

gobo_scratch_folder *gobo_scratch_folder_create(gobo_error *error)
{
    const char *root = temporary_root();
    if (!root) {
        gobo_error_format(error, "no temporary folder is writable and allows code; set TMPDIR");
        return NULL;
    }
    gobo_scratch_folder *scratch = malloc(sizeof *scratch);
    if (!scratch) {
        gobo_error_memory(error);
        return NULL;
    }
    gobo_scratch_folder_sweep();
    /* Another process's sweep can take the folder before it is locked. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        snprintf(scratch->path, sizeof scratch->path, "%s/" PATTERN, root);
        if (!mkdtemp(scratch->path))
            break;
        scratch->lock = claim(scratch->path, true);
        if (scratch->lock >= 0)
            return scratch;
        rmdir(scratch->path);
    }
    gobo_error_format(error, "cannot make a folder in %s: %s", root, strerror(errno));
    free(scratch);
    return NULL;
}

const char *gobo_scratch_folder_path(const gobo_scratch_folder *scratch)
{
    return scratch->path;
}

gobo_scratch_folder *gobo_scratch_folder_claim(const char *path, gobo_error *error)
{
    gobo_scratch_folder *scratch = malloc(sizeof *scratch);
    if (scratch && snprintf(scratch->path, sizeof scratch->path, "%s", path) < PATH_MAX &&
        (scratch->lock = claim(path, true)) >= 0)
        return scratch;
    gobo_error_as(error, SYSTEM, "cannot lock the folder %s", path);
    free(scratch);
    return NULL;
}

void gobo_scratch_folder_release(gobo_scratch_folder *scratch)
{
    if (scratch)
        close(scratch->lock);
    free(scratch);
}

void gobo_scratch_folder_destroy(gobo_scratch_folder *scratch)
{
    if (scratch)
        gobo_path_remove(scratch->path);
    gobo_scratch_folder_release(scratch);
}
