/* A copy of what a renderer is running, for another thread to work from. */
#ifndef GOBO_RENDERER_RELOAD_SNAPSHOT_H
#define GOBO_RENDERER_RELOAD_SNAPSHOT_H

#include "plugin/probe.h"
#include "renderer/renderer.h"

/* A file or folder that a running task has read. */
typedef struct gobo_task_file {
    const char *path;
    uint32_t task; /* the position of the top-level task */
} gobo_task_file;

/* A task that is off since a failure, which would also end the probe. */
typedef struct gobo_halted_task {
    const char *name, *library;
} gobo_halted_task;

typedef struct gobo_snapshot {
    gobo_arena arena;
    const gobo_catalog *catalog;
    gobo_document *document;
    gobo_paths inputs; /* names of imported textures */
    GOBO_ARRAY(gobo_task_file) task_files;
    GOBO_ARRAY(gobo_halted_task) halted;
    const char *scene_path; /* NULL unless the scene is a file's */
    gobo_scene_options scene_options;
    gobo_paths allowed_folders; /* the list in `scene_options` */
    const char *device;
    bool validate;
} gobo_snapshot;

/* Render thread. `snapshot` starts as zeros. Free it even if memory ran out, which is false. */
bool gobo_snapshot_take(gobo_snapshot *snapshot, const gobo_renderer *renderer);
void gobo_snapshot_free(gobo_snapshot *snapshot);

/* What the probe needs to run the same, but with these libraries, and `document` if not NULL. */
gobo_request gobo_snapshot_request(const gobo_snapshot *snapshot, const gobo_document *document,
                                   const gobo_module_file *libraries, uint32_t library_count);

#endif
