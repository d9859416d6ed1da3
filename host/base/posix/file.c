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

struct gobo_new_file {
    gobo_arena arena;
    const char *path, *target; /* `target` is NULL for a device or a pipe */
    const char *temporary;     /* NULL while the file has no name */
    FILE *stream;
};

/* Makes a hidden file beside the target: a link to `source`, or if that is NULL an empty one, whose
 * descriptor it returns. Negative on failure, with errno set. */
static int make_temporary(gobo_new_file *file, const char *source)
{
    int folder = (int)(gobo_file_name_of(file->target) - file->target), result = -1;
    for (unsigned attempt = 0; result < 0 && (!attempt || errno == EEXIST); attempt++) {
        const char *name = gobo_arena_print(&file->arena, "%.*s.gobo-%ld-%u.part", folder,
                                            file->target, (long)getpid(), attempt);
        errno = ENOMEM;
        if (name)
            result = source ? linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                            : open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->temporary = result < 0 ? NULL : name;
    }
    return result;
}

#define DESCRIPTORS "/proc/self/fd"

static int open_beside(gobo_new_file *file)
{
#ifdef O_TMPFILE
    const char *folder = gobo_arena_print(
        &file->arena, "%.*s.", (int)(gobo_file_name_of(file->target) - file->target), file->target);
    int nameless = folder && access(DESCRIPTORS, X_OK) == 0
                       ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)
                       : -1;
    if (nameless >= 0)
        return nameless;
#endif
    return make_temporary(file, NULL);
}

gobo_new_file *gobo_new_file_open(const char *path, gobo_error *error)
{
    gobo_new_file *file = calloc(1, sizeof *file);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int descriptor = -1;
    errno = ENOMEM; /* unless a call to the system says otherwise */
    if (file && (file->path = gobo_arena_print(&file->arena, "%s", path))) {
        if (exists && !S_ISREG(old.st_mode))
            descriptor = open(path, O_WRONLY | O_CLOEXEC);
        else if ((file->target = destination(&file->arena, file->path)))
            descriptor = open_beside(file);
    }
    if (descriptor >= 0 && exists && file->target)
        fchmod(descriptor, old.st_mode & 0777);
    if (descriptor >= 0 && (file->stream = fdopen(descriptor, file->target ? "w+b" : "wb")))
        return file;
    gobo_error_errno(error, errno, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    gobo_new_file_close(file, false, NULL);
    return NULL;
}

FILE *gobo_new_file_stream(const gobo_new_file *file)
{
    return file->stream;
}

bool gobo_new_file_close(gobo_new_file *file, bool keep, gobo_error *error)
{
    if (!file)
        return true;
    int cause = keep && fflush(file->stream) != 0 ? errno : 0;
    if (keep && !cause && file->target && !file->temporary) {
        char source[64];
        snprintf(source, sizeof source, DESCRIPTORS "/%d", fileno(file->stream));
        cause = make_temporary(file, source) < 0 ? errno : 0;
    }
    if (file->stream && fclose(file->stream) != 0 && keep && !cause)
        cause = errno;
    if (keep && !cause && file->temporary && rename(file->temporary, file->target) != 0)
        cause = errno;
    if (file->temporary && (!keep || cause))
        unlink(file->temporary);
    if (cause)
        gobo_error_errno(error, cause, "cannot write %s", file->path);
    gobo_arena_free(&file->arena);
    free(file);
    return !cause;
}

bool gobo_file_write(const char *path, const void *bytes, size_t size, gobo_error *error)
{
    gobo_new_file *file = gobo_new_file_open(path, error);
    bool written = file && (!size || fwrite(bytes, 1, size, file->stream) == size ||
                            gobo_error_errno(error, errno, "cannot write %s", path));
    return gobo_new_file_close(file, written, error) && written;
}

struct gobo_appender {
    int file;
};

gobo_appender *gobo_appender_open(const char *path)
{
    gobo_appender *appender = malloc(sizeof *appender);
    if (appender && (appender->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) >= 0)
        return appender;
    free(appender);
    return NULL;
}

bool gobo_appender_write(gobo_appender *appender, const void *bytes, size_t size)
{
    return write(appender->file, bytes, size) == (ssize_t)size;
}

void gobo_appender_close(gobo_appender *appender)
{
    if (appender)
        close(appender->file);
    free(appender);
}
