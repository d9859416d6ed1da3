#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* in a chain, as in Linux */
};

static char *read_all(int file, const char *path, size_t limit, size_t *size, gobo_error *error)
{
    struct stat status;
    size_t expected = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    char *bytes = NULL;
    size_t used = 0, capacity = 0;
    for (ssize_t got = 1; got != 0;) {
        if (used > limit || expected > limit) {
            gobo_error_as(error, LIMIT, "%s: larger than the limit of %zu MiB", path, limit >> 20);
            free(bytes);
            return NULL;
        }
        if (used + 1 >= capacity) {
            capacity = capacity ? capacity * 2 : expected + 4096;
            char *grown = realloc(bytes, capacity);
            if (!grown) {
                gobo_error_as(error, MEMORY, "%s: out of memory", path);
                free(bytes);
                return NULL;
            }
            bytes = grown;
        }
        got = read(file, bytes + used, capacity - used - 1);
        if (got < 0 && errno != EINTR) {
            gobo_error_errno(error, errno, "cannot read %s", path);
            free(bytes);
            return NULL;
        }
        used += got > 0 ? (size_t)got : 0;
    }
    bytes[used] = 0;
    *size = used;
    return bytes;
}

void *gobo_file_read(const char *path, size_t limit, size_t *size, gobo_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        gobo_error_errno(error, errno, "cannot read %s", path);
        return NULL;
    }
    char *bytes = read_all(file, path, limit, size, error);
    close(file);
    return bytes;
}

/* Returns 0 or an errno. */
static int write_and_close(int file, const char *bytes, size_t size)
{
    if (file < 0)
        return errno;
    int cause = 0;
    while (size && !cause) {
        ssize_t put = write(file, bytes, size);
        if (put >= 0) {
            bytes += put;
            size -= (size_t)put;
        } else if (errno != EINTR) {
            cause = errno;
        }
    }
    return close(file) != 0 && !cause ? errno : cause;
}

/* Follows symbolic links, also the last of a chain whose target does not exist yet. */
static const char *destination(gobo_arena *arena, const char *path)
{
    char found[PATH_MAX];
    for (int links = 0; path && links < MOST_LINKS; links++) {
        ssize_t length = readlink(path, found, sizeof found);
        if (length <= 0)
            break;
        int folder = found[0] == '/' ? 0 : (int)(gobo_file_name_of(path) - path);
        path = gobo_arena_print(arena, "%.*s%.*s", folder, path, (int)length, found);
    }
    return path;
}

const char *gobo_path_key(gobo_arena *arena, const char *path)
{
    path = destination(arena, path);
    const char *name = path ? gobo_file_name_of(path) : NULL;
    const char *folder = path ? gobo_arena_print(arena, "%.*s.", (int)(name - path), path) : NULL;
    struct stat status;
    if (!folder || stat(folder, &status) != 0)
        return folder ? gobo_arena_print(arena, "%s", path) : NULL;
    return gobo_arena_print(arena, "%ju:%ju/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                            name);
}

static int replace(const char *target, const struct stat *old, const void *bytes, size_t size)
{
    if (!target)
        return ENOMEM;
    char temporary[PATH_MAX + 64];
    int folder = (int)(gobo_file_name_of(target) - target), file = -1;
    for (unsigned attempt = 0; file < 0; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.gobo-%ld-%u.part", folder, target,
                 (long)getpid(), attempt);
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && errno != EEXIST)
            return errno;
    }
    if (old)
        fchmod(file, old->st_mode & 0777);
    int cause = write_and_close(file, bytes, size);
    if (!cause && rename(temporary, target) != 0)
        cause = errno;
    if (cause)
        unlink(temporary);
    return cause;
}

bool gobo_file_write(const char *path, const void *bytes, size_t size, gobo_error *error)
{
    gobo_arena arena = {0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int cause = exists && !S_ISREG(old.st_mode)
                    ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size)
                    : replace(destination(&arena, path), exists ? &old : NULL, bytes, size);
    gobo_arena_free(&arena);
    return !cause || gobo_error_errno(error, cause, "cannot write %s", path);
}
