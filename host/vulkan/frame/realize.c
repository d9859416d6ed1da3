/* Gives a compiled build its memory, and takes it back. */
#include "vulkan/frame/internal.h"

#include <stdlib.h>

static void set_room_aside(gobo_build *build)
{
    gobo_realized *realized = build->realized;
    gobo_node *host = build->host;
    realized->enabled = gobo_node_alloc(host, build->order_count, sizeof(bool));
    realized->graph_states = gobo_node_alloc(host, build->order_count, 1);
    gobo_barriers_realize(build);
    for (uint32_t i = 0; i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        if ((resource->origin == GOBO_ORIGIN_IMPORT && !GOBO_PUSH(realized->imports, resource)) ||
            (resource->refresh && !GOBO_PUSH(realized->refreshed, resource)))
            gobo_node_fail_memory(host);
    }
}

void gobo_engine_realize(gobo_build *build)
{
    gobo_fusions_choose(build);
    if (build->failed ||
        !(build->realized = gobo_node_alloc(build->host, 1, sizeof(gobo_realized))))
        return;
    if (!gobo_transients_realize(build, &build->error)) {
        build->failed = true;
        return;
    }
    set_room_aside(build);
    gobo_kept_realize(build);
    gobo_views_prepare(build);
    gobo_timings_realize(build);
    gobo_pipelines_compile(build);
}

static void free_realized(gobo_build *build, gobo_device *device)
{
    gobo_realized *realized = build->realized;
    gobo_transients_destroy(build);
    for (uint32_t i = 0; i < realized->kept.count; i++)
        gobo_kept_release(realized->kept.items[i]->kept);
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        device->vk.vkDestroyQueryPool(device->handle, realized->clocks[i], NULL);
    gobo_names_free(&realized->kept_by_key);
    free(realized->kept.items);
    free(realized->kept_writes.items);
    free(realized->imports.items);
    free(realized->refreshed.items);
}

void gobo_engine_destroy_build(gobo_build *build)
{
    if (!build)
        return;
    for (uint32_t i = 0; i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        if (resource->origin == GOBO_ORIGIN_OWN)
            gobo_object_release(resource->object);
        for (size_t j = 0;
             resource->supplier && j < sizeof resource->supplier->seen / sizeof(gobo_object *); j++)
            gobo_object_destroy(resource->supplier->seen[j]);
    }
    for (uint32_t i = 0; i < build->pipelines.count; i++)
        gobo_program_release(build->pipelines.items[i]->program);
    gobo_fusions_destroy(build);
    if (build->realized)
        free_realized(build, gobo_engine_of(build->host)->device);
    gobo_build_destroy(build);
}
