#include "renderer/reload/snapshot.h"

#include "scene/scene.h"

#include <stdlib.h>

static bool keep(gobo_snapshot *snapshot, gobo_paths *list, const char *text)
{
    const char *copy = gobo_arena_print(&snapshot->arena, "%s", text);
    return copy && GOBO_PUSH(*list, copy);
}

static bool keep_task_files(gobo_snapshot *snapshot, const gobo_build *build)
{
    for (uint32_t i = 0; build && i < build->nodes.count; i++) {
        const gobo_instance *instance = build->nodes.items[i]->instance;
        for (uint32_t j = 0; instance && j < instance->files.count; j++)
            if (!keep(snapshot, &snapshot->task_files, instance->files.items[j]))
                return false;
    }
    return true;
}

bool gobo_snapshot_take(gobo_snapshot *snapshot, const gobo_renderer *renderer)
{
    snapshot->catalog = gobo_modules_catalog(renderer->modules);
    snapshot->device = renderer->engine.device->properties.deviceName;
    snapshot->validate = renderer->flags & GOBO_RENDERER_VALIDATE;
    snapshot->document = gobo_document_copy(renderer->document);
    const char *scene_path = gobo_scene_file(renderer->scene, 0);
    if (scene_path) {
        snapshot->scene_options = gobo_scene_load_options(renderer->scene);
        snapshot->scene_path = gobo_arena_print(&snapshot->arena, "%s", scene_path);
    }
    bool ok = snapshot->document && (!scene_path || snapshot->scene_path);
    for (uint32_t i = 0; ok && i < renderer->setup.import_count; i++)
        ok = keep(snapshot, &snapshot->inputs, renderer->setup.imports[i].name);
    return ok && keep_task_files(snapshot, renderer->live);
}

void gobo_snapshot_free(gobo_snapshot *snapshot)
{
    gobo_document_destroy(snapshot->document);
    free(snapshot->inputs.items);
    free(snapshot->task_files.items);
    gobo_arena_free(&snapshot->arena);
}
