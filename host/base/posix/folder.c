#include "base/folder.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum {
    OPEN_FOLDERS = 16 /* that a walk may hold at once */
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec);
}

gobo_stamp gobo_stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (gobo_stamp){0};
    return (gobo_stamp){.kind = S_ISREG(status.st_mode)   ? GOBO_STAMP_FILE
                                : S_ISDIR(status.st_mode) ? GOBO_STAMP_FOLDER
                                                          : GOBO_STAMP_OTHER,
                        .size = (uint64_t)status.st_size,
                        .identity = status.st_ino,
                        .written_ns = nanoseconds(status.st_mtim),
                        .changed_ns = nanoseconds(status.st_ctim)};
}

double gobo_stamp_age_ms(const gobo_stamp *stamp)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)(nanoseconds(now) - stamp->changed_ns) * 1e-6;
}

bool gobo_file_is_being_written(const char *path)
{
    bool busy = false;
#ifdef F_SETLEASE
    /* Linux refuses a read lease while there is a writer. One that arrives during the lease raises
     * a signal, so choose one that is ignored by default. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    if (fcntl(file, F_SETSIG, SIGURG) == 0) {
        if (fcntl(file, F_SETLEASE, F_RDLCK) == 0)
            fcntl(file, F_SETLEASE, F_UNLCK);
        else
            busy = errno == EAGAIN;
    }
    close(file);
#else
    (void)path;
#endif
    return busy;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool gobo_folder_list(const char *path, gobo_arena *arena, gobo_paths *names, gobo_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return gobo_error_errno(error, errno, "cannot read the folder %s", path);
    uint32_t first = names->count;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        const char *name = gobo_arena_print(arena, "%s", entry->d_name);
        ok = name && GOBO_PUSH(*names, name);
    }
    closedir(folder);
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof *names->items, compare_names);
    return ok || gobo_error_memory(error);
}

bool gobo_folder_make(const char *path, gobo_error *error)
{
    return mkdir(path, 0777) == 0 ||
           gobo_error_errno(error, errno, "cannot make the folder %s", path);
}

bool gobo_path_rename(const char *from, const char *to, gobo_error *error)
{
    return rename(from, to) == 0 ||
           gobo_error_errno(error, errno, "cannot move %s to %s", from, to);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void gobo_path_remove(const char *path)
{
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *gobo_path_resolve(gobo_arena *arena, const char *path)
{
    char found[PATH_MAX];
    return realpath(path, found) ? gobo_arena_print(arena, "%s", found) : NULL;
}

const char *gobo_path_absolute(gobo_arena *arena, const char *path)
{
    char found[PATH_MAX];
    if (realpath(path, found))
        return gobo_arena_print(arena, "%s", found);
    if (path[0] != '/' && getcwd(found, sizeof found))
        return gobo_arena_print(arena, "%s/%s", found, path);
    return gobo_arena_print(arena, "%s", path);
}

const char *gobo_path_installed(gobo_arena *arena, const char *relative)
{
    static const char landmark = 0;
    Dl_info module;
    if (!dladdr(&landmark, &module))
        return NULL;
    const char *file = module.dli_fname;
#ifdef __GLIBC__
    /* For the program itself, glibc gives argv[0], which need not be a path. */
    if (strcmp(file, program_invocation_name) == 0)
        file = "/proc/self/exe";
#endif
    char root[PATH_MAX];
    if (!realpath(file, root))
        return NULL;
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(root, '/');
        if (slash)
            *slash = 0;
    }
    return gobo_arena_print(arena, "%s/%s", root, relative);
}

const char *gobo_data_home(gobo_arena *arena)
{
#ifdef __APPLE__
    const char *below = "Library/Application Support";
#else
    const char *below = ".local/share";
#endif
    const char *home = gobo_environment(arena, "HOME");
    return home ? gobo_arena_print(arena, "%s/%s", home, below) : NULL;
}

const char *gobo_environment(gobo_arena *arena, const char *name)
{
    const char *value = getenv(name);
    return value && *value ? gobo_arena_print(arena, "%s", value) : NULL;
}
