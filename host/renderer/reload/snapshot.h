/* A copy of what a renderer is running, for another thread to work from. */
#ifndef GOBO_RENDERER_RELOAD_SNAPSHOT_H
#define GOBO_RENDERER_RELOAD_SNAPSHOT_H

#include "plugin/module.h"
#include "renderer/renderer.h"

typedef struct gobo_snapshot {
    gobo_arena arena;
    const gobo_catalog *catalog;
    gobo_document *document;
    gobo_paths inputs;      /* names of imported textures */
    gobo_paths task_files;  /* that running tasks have read */
    const char *scene_path; /* NULL unless the scene is a file's */
    gobo_scene_options scene_options;
    const char *device;
    bool validate;
} gobo_snapshot;

/* Render thread. `snapshot` starts as zeros. Free it even if memory ran out, which is false. */
bool gobo_snapshot_take(gobo_snapshot *snapshot, const gobo_renderer *renderer);
void gobo_snapshot_free(gobo_snapshot *snapshot);

#endif
