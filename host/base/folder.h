/* Folders, paths and what the system knows of a file. Paths are UTF-8, and / always separates. */
#ifndef GOBO_BASE_FOLDER_H
#define GOBO_BASE_FOLDER_H

#include "base/error.h"
#include "base/memory.h"

/* Between the folders of a search path such as GOBO_PLUGIN_PATH. */
#ifdef _WIN32
#define GOBO_PATH_SEPARATOR ';'
#else
#define GOBO_PATH_SEPARATOR ':'
#endif

enum {
    GOBO_STAMP_MISSING,
    GOBO_STAMP_FILE,
    GOBO_STAMP_FOLDER,
    GOBO_STAMP_OTHER,
};

/* Differs after a write or a replacement, even one that keeps the size and sets an older date. */
typedef struct gobo_stamp {
    uint64_t kind, size, identity;
    int64_t written_ns, changed_ns; /* `changed` cannot be set by a program */
} gobo_stamp;

/* Follows symbolic links. All zero if the path leads nowhere. */
gobo_stamp gobo_stamp_of(const char *path);
/* How long ago the file last changed. */
double gobo_stamp_age_ms(const gobo_stamp *stamp);
/* Whether some process has the file open for writing. False where the system will not say. */
bool gobo_file_is_being_written(const char *path);

typedef GOBO_ARRAY(const char *) gobo_paths;

/* Appends the names in a folder, in byte order, without "." and "..". They live in `arena`. */
bool gobo_folder_list(const char *path, gobo_arena *arena, gobo_paths *names, gobo_error *error);
/* Fails if it exists. */
bool gobo_folder_make(const char *path, gobo_error *error);
/* Removes a file, or a folder and all in it, as far as it can. It follows no link. */
void gobo_path_remove(const char *path);

/* These return text in `arena`, or NULL. */
/* Absolute, and with links resolved if the path exists. */
const char *gobo_path_absolute(gobo_arena *arena, const char *path);
/* `relative` below the install that this code runs from: the parent of its bin or lib folder. */
const char *gobo_path_installed(gobo_arena *arena, const char *relative);
/* An environment variable; NULL if it is unset or empty. */
const char *gobo_environment(gobo_arena *arena, const char *name);

/* A private temporary folder from which libraries can be loaded. Making one also removes those
 * that dead processes left behind. */
typedef struct gobo_scratch_folder gobo_scratch_folder;
gobo_scratch_folder *gobo_scratch_folder_create(gobo_error *error);
const char *gobo_scratch_folder_path(const gobo_scratch_folder *scratch);
void gobo_scratch_folder_destroy(gobo_scratch_folder *scratch); /* removes it; accepts NULL */
/* Removes the scratch folders of processes that have ended. */
void gobo_scratch_folder_sweep(void);

#endif
