/* Pictures, folders, the files that ship with a plugin, and a cache on disk. Calls are [setup], but
 * not for `open`. As with read_file, a change to a path that a task has loaded, tested or listed
 * makes a new instance where the host watches, and results last until `destroy`. */
#ifndef GOBO_EXT_FILES_H
#define GOBO_EXT_FILES_H

#include <gobo/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_FILES "gobo.files/1"

/* What a path leads to. */
enum {
    GOBO_PATH_NOTHING,
    GOBO_PATH_FILE,
    GOBO_PATH_FOLDER,
};

/* Flags of a picture. */
enum {
    /* Shaders read the numbers that the file stores, from 0 to 1 unless they are floats, whatever
     * its colour profile says. Otherwise they read linear colour. Alpha is straight either way. */
    GOBO_LOAD_RAW = 1 << 0,
    GOBO_LOAD_FLIP = 1 << 1, /* the bottom row comes first */
    GOBO_LOAD_MIPS = 1 << 2, /* with all its mips */
};

typedef struct gobo_picture_desc {
    uint32_t size;
    uint32_t flags;
    const char *name; /* of the texture */
    const char *path; /* in any format that the host reads */
    /* In place of `path`, the six faces of a cube map: +X, -X, +Y, -Y, +Z and -Z. */
    const char *const *faces;
} gobo_picture_desc;

typedef struct gobo_files_api {
    uint32_t size;
    uint32_t reserved;
    /* A texture of the task's own, as from create_texture, that holds a picture file. */
    gobo_resource (*load_picture)(gobo_task *task, const gobo_picture_desc *desc);
    /* A GOBO_PATH_*. A path that leads nowhere is no failure. */
    uint32_t (*test_path)(gobo_task *task, const char *path);
    /* The names in a folder, in byte order. NULL, which is no failure, if it cannot be listed. */
    const char *const *(*list_folder)(gobo_task *task, const char *path);
    /* The plugin's cache in the user's cache folder, which lasts between runs and can be emptied at
     * any time. A key is letters, digits, _, - and ., such as a hash of all that the bytes depend
     * on. read_cache gives NULL if it has no whole entry. Trouble with the disk is no failure. */
    const void *(*read_cache)(gobo_task *task, const char *key, uint64_t *bytes);
    void (*write_cache)(gobo_task *task, const char *key, const void *data, uint64_t bytes);
    /* [setup, declare, record] Calls job(user, i) for each i below `count` on all cores, as to
     * compile many shaders, and returns when all are done. A job must not call the host. */
    void (*parallel_for)(gobo_task *task, uint32_t count, void (*job)(void *user, uint32_t index),
                         void *user);
    /* The path of a file that ships with the task's plugin, from its path relative to the folder of
     * the library. Give it to read_file or load_picture. Never NULL. */
    const char *(*beside)(gobo_task *task, const char *name);
} gobo_files_api;

/* List GOBO_EXT_FILES in the plugin's required_extensions. */
static inline const gobo_files_api *gobo_files_of(gobo_task *task)
{
    return (const gobo_files_api *)task->host->extension(task, GOBO_EXT_FILES);
}

#ifdef __cplusplus
}
#endif
#endif
