/* Gives a compiled build its memory, and takes it back. */
#include "frame/internal.h"

#include <stdlib.h>

static VkImageUsageFlags usage_for(uint32_t accesses)
{
    static const VkImageUsageFlags usages[] = {
        [GOBO_READ] = VK_IMAGE_USAGE_SAMPLED_BIT,
        [GOBO_READ_STORAGE] = VK_IMAGE_USAGE_STORAGE_BIT,
        [GOBO_WRITE] = VK_IMAGE_USAGE_STORAGE_BIT,
        [GOBO_COLOR_TARGET] = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        [GOBO_DEPTH_TARGET] = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
        [GOBO_DEPTH_TEST] = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
        [GOBO_COPY_SOURCE] = VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT; /* any transient may need a clear */
    for (uint32_t access = 0; access < sizeof usages / sizeof *usages; access++)
        usage |= accesses >> access & 1 ? usages[access] : 0;
    return usage;
}

static bool is_placed(const gobo_build *build, const gobo_res *resource)
{
    return gobo_res_has_memory(resource) && gobo_res_is_transient(resource) &&
           build->plan->spans[resource->index].first_pass != GOBO_PLAN_NONE;
}

/* Returns the largest alignment that any needs. */
static uint64_t create_transients(gobo_build *build, gobo_device *device)
{
    /* Images and buffers share heaps, so no two may share a page. */
    uint64_t page = device->properties.limits.bufferImageGranularity, largest = page;
    for (uint32_t i = 0; i < build->resources.count && !build->failed; i++) {
        gobo_res *resource = build->resources.items[i];
        if (!is_placed(build, resource))
            continue;
        gobo_object_desc desc = gobo_res_object_desc(resource);
        desc.usage = usage_for(resource->accesses);
        if (gobo_formats[desc.format].family == GOBO_FORMATS_DEPTH) /* its read layout needs it */
            desc.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        desc.unbound = true;
        gobo_error error;
        if (!(resource->object = gobo_object_create(device, &desc, &error))) {
            gobo_node_fail(resource->node, "cannot create '%s': %s", resource->name, error.message);
            break;
        }
        VkMemoryRequirements needs;
        gobo_object_needs(resource->object, &needs);
        gobo_plan_resource *planned = &build->plan_resources[i];
        planned->pool =
            (uint16_t)gobo_memory_type(device, needs.memoryTypeBits, GOBO_MEMORY_DEVICE);
        planned->alignment = GOBO_MAX(needs.alignment, page);
        planned->bytes = gobo_align(needs.size, planned->alignment);
        largest = GOBO_MAX(largest, planned->alignment);
    }
    return largest;
}

/* A driver may promise more than there is, and fail only as pages are touched. */
static bool check_total(const gobo_plan *plan, const gobo_device *device, gobo_error *error)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < device->memory.memoryHeapCount; i++)
        most += device->memory.memoryHeaps[i].size;
    most = GOBO_MAX(most, (uint64_t)8 << 30); /* lavapipe claims 2 GiB, whatever the machine has */
    return plan->heap_bytes <= most || gobo_error_set(error, "that is more than the device has");
}

static bool place_transients(gobo_build *build, gobo_device *device, uint64_t alignment,
                             gobo_error *error)
{
    gobo_plan *plan = build->plan;
    gobo_realized *realized = build->realized;
    if (!gobo_plan_place(plan, device->most_allocation, error))
        return false;
    if (!(realized->heaps = GOBO_NEW(&build->arena, gobo_allocation, plan->heap_count)))
        return gobo_error_memory(error);
    bool ok = check_total(plan, device, error);
    for (uint32_t i = 0; ok && i < plan->heap_count; i++) {
        VkMemoryRequirements needs = {plan->heaps[i].bytes, alignment, 1u << plan->heaps[i].pool};
        ok = gobo_memory_allocate(device, &needs, GOBO_MEMORY_DEVICE, &realized->heaps[i], error);
    }
    for (uint32_t i = 0; ok && i < build->resources.count; i++) {
        const gobo_plan_span *span = &plan->spans[i];
        if (is_placed(build, build->resources.items[i]))
            ok = gobo_object_bind(build->resources.items[i]->object,
                                  realized->heaps[span->heap].memory,
                                  realized->heaps[span->heap].offset + span->offset, error);
    }
    return ok || gobo_error_prefix(error, "the graph needs %.0f MiB at %u x %u: ",
                                   (double)plan->heap_bytes / (1 << 20), build->output_size[0],
                                   build->output_size[1]);
}

static void set_room_aside(gobo_build *build)
{
    gobo_realized *realized = build->realized;
    gobo_node *host = build->host;
    realized->enabled = gobo_node_alloc(host, build->order_count, sizeof(bool));
    realized->graph_fates = gobo_node_alloc(host, build->order_count, 1);
    realized->memory_barriers =
        gobo_node_alloc(host, build->plan->most_barriers, sizeof(VkMemoryBarrier2));
    realized->image_barriers =
        gobo_node_alloc(host, build->plan->most_barriers, sizeof(VkImageMemoryBarrier2));
    realized->buffer_barriers =
        gobo_node_alloc(host, build->plan->most_barriers, sizeof(VkBufferMemoryBarrier2));
    for (uint32_t i = 0; i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        if ((resource->origin == GOBO_ORIGIN_IMPORT && !GOBO_PUSH(realized->imports, resource)) ||
            (resource->refresh && !GOBO_PUSH(realized->refreshed, resource)))
            gobo_node_fail(host, "out of memory");
    }
}

void gobo_engine_realize(gobo_build *build)
{
    gobo_device *device = gobo_engine_of(build->host)->device;
    if (build->failed ||
        !(build->realized = gobo_node_alloc(build->host, 1, sizeof(gobo_realized))))
        return;
    uint64_t alignment = create_transients(build, device);
    if (build->failed || !place_transients(build, device, alignment, &build->error)) {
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
    for (uint32_t i = 0; realized->heaps && i < build->plan->heap_count; i++)
        gobo_memory_free(device, &realized->heaps[i]);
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
        else if (gobo_res_is_transient(resource))
            gobo_object_destroy(resource->object);
        for (size_t j = 0;
             resource->supplier && j < sizeof resource->supplier->seen / sizeof(gobo_object *); j++)
            gobo_object_destroy(resource->supplier->seen[j]);
    }
    for (uint32_t i = 0; i < build->pipelines.count; i++)
        gobo_program_release(build->pipelines.items[i]->program);
    if (build->realized)
        free_realized(build, gobo_engine_of(build->host)->device);
    gobo_build_destroy(build);
}
