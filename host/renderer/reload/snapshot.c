#include "renderer/reload/snapshot.h"

#include "graph/graph_file.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

static bool keep(gobo_snapshot *snapshot, gobo_paths *list, const char *text)
{
    const char *copy = gobo_arena_print(&snapshot->arena, "%s", text);
    return copy && GOBO_PUSH(*list, copy);
}

static bool keep_task_files(gobo_snapshot *snapshot, const gobo_build *build)
{
    for (uint32_t i = 0; build && i < build->nodes.count; i++) {
        const gobo_node *node = build->nodes.items[i];
        for (uint32_t j = 0; node->instance && j < node->instance->files.count; j++) {
            gobo_task_file file = {
                gobo_arena_print(&snapshot->arena, "%s", node->instance->files.items[j]),
                node->position};
            if (!file.path || !GOBO_PUSH(snapshot->task_files, file))
                return false;
        }
    }
    return true;
}

static bool keep_halted(gobo_snapshot *snapshot, const gobo_build *build)
{
    for (uint32_t i = 0; build && i < build->tasks.count; i++) {
        const gobo_node *node = build->tasks.items[i];
        if (!node->instance || !node->instance->halted)
            continue;
        gobo_halted_task task = {gobo_arena_print(&snapshot->arena, "%s", node->task.name),
                                 node->type->library->path};
        if (!task.name || !GOBO_PUSH(snapshot->halted, task))
            return false;
    }
    return true;
}

static bool keep_scene(gobo_snapshot *snapshot, const gobo_scene *scene)
{
    const char *path = gobo_scene_file(scene, 0);
    if (!path)
        return true;
    for (const char *const *folder = gobo_scene_allowed_folders(scene); *folder; folder++)
        if (!keep(snapshot, &snapshot->allowed_folders, *folder))
            return false;
    if (!GOBO_PUSH(snapshot->allowed_folders, NULL))
        return false;
    snapshot->scene_options = gobo_scene_load_options(scene);
    snapshot->scene_options.allowed_folders = snapshot->allowed_folders.items;
    snapshot->scene_path = gobo_arena_print(&snapshot->arena, "%s", path);
    return snapshot->scene_path != NULL;
}

bool gobo_snapshot_take(gobo_snapshot *snapshot, const gobo_renderer *renderer)
{
    snapshot->catalog = gobo_modules_catalog(renderer->modules);
    snapshot->device = renderer->engine.device->properties.deviceName;
    snapshot->validate = renderer->flags & GOBO_RENDERER_VALIDATE;
    snapshot->document = gobo_document_copy(renderer->draft.document);
    bool ok = snapshot->document && keep_scene(snapshot, renderer->frames.scene);
    for (uint32_t i = 0; ok && i < renderer->draft.setup.import_count; i++)
        ok = keep(snapshot, &snapshot->inputs, renderer->draft.setup.imports[i].name);
    return ok && keep_task_files(snapshot, renderer->builder.live) &&
           keep_halted(snapshot, renderer->builder.live);
}

void gobo_snapshot_free(gobo_snapshot *snapshot)
{
    gobo_document_destroy(snapshot->document);
    free(snapshot->inputs.items);
    free(snapshot->task_files.items);
    free(snapshot->halted.items);
    free(snapshot->allowed_folders.items);
    gobo_arena_free(&snapshot->arena);
}

gobo_request gobo_snapshot_request(const gobo_snapshot *snapshot, const gobo_document *document,
                                   const gobo_module_file *libraries, uint32_t library_count)
{
    document = document ? document : snapshot->document;
    char *graph = gobo_graph_file_text(document, NULL);
    gobo_request request = {.failed = !graph};
    gobo_request_put(&request, "device", snapshot->device);
    gobo_request_put(&request, "validate", snapshot->validate ? "" : NULL);
    gobo_request_put_catalog(&request, snapshot->catalog, libraries, library_count);
    for (uint32_t i = 0; i < snapshot->inputs.count; i++)
        gobo_request_put(&request, "input", snapshot->inputs.items[i]);
    for (uint32_t i = 0; i < snapshot->halted.count; i++) {
        bool is_new = false;
        for (uint32_t j = 0; j < library_count; j++)
            is_new |= strcmp(libraries[j].path, snapshot->halted.items[i].library) == 0;
        gobo_request_put(&request, "off", is_new ? NULL : snapshot->halted.items[i].name);
    }
    gobo_request_put(&request, "scene", snapshot->scene_path);
    for (uint32_t i = 0; i < snapshot->allowed_folders.count; i++)
        gobo_request_put(&request, "allow", snapshot->allowed_folders.items[i]);
    gobo_request_put(&request, "folder", document->folder);
    gobo_request_put(&request, "graph", graph);
    free(graph);
    return request;
}
