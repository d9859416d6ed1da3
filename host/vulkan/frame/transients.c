/* Transient textures and buffers, and the heaps that they share. */
#include "vulkan/frame/internal.h"

#include <stdlib.h>

/* Nothing in a heap outlives its frame, so a build can use the heaps of the one before it. */
typedef struct gobo_heap {
    atomic_uint references;
    gobo_allocation allocation;
    uint32_t pool;
    uint32_t taker; /* the serial of the latest build to use it */
} gobo_heap;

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
    return gobo_res_has_memory(resource) && gobo_res_is_transient(resource) && !resource->fused &&
           build->plan->spans[resource->index].first_pass != GOBO_PLAN_NONE;
}

static gobo_object *create(const gobo_res *resource, gobo_device *device, gobo_error *error)
{
    gobo_object_desc desc = gobo_res_object_desc(resource);
    desc.usage = usage_for(resource->accesses);
    if (gobo_formats[desc.format].family == GOBO_FORMATS_DEPTH) /* its read layout needs it */
        desc.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    desc.unbound = true;
    gobo_object *object = gobo_object_create(device, &desc, error);
    if (!object)
        gobo_error_prepend(error, "cannot create '%s': ", resource->name);
    return object;
}

/* The first resource in `known` that is described alike and has that place, else this one. */
static const gobo_res *first_alike(gobo_names *known, gobo_arena *keys, const gobo_res *it,
                                   uint32_t heap, uint64_t offset)
{
    const char *key =
        gobo_arena_print(keys, "%x %x %x %x %x %x %x %x %llx %x %llx", it->format, it->shape,
                         it->width, it->height, it->layers, it->mips, it->samples, it->accesses,
                         (unsigned long long)it->bytes, heap, (unsigned long long)offset);
    const gobo_res *first = key ? gobo_names_find(known, key) : NULL;
    return first ? first : key && gobo_names_put(known, key, (void *)it) ? it : NULL;
}

/* Asks the driver about each kind of transient. `largest` becomes the largest alignment. */
static bool measure(gobo_build *build, gobo_device *device, uint64_t *largest, gobo_error *error)
{
    /* Images and buffers share heaps, so no two may share a page. */
    uint64_t page = *largest = device->properties.limits.bufferImageGranularity;
    gobo_names known = {0};
    gobo_arena keys = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        if (!is_placed(build, resource))
            continue;
        const gobo_res *first = first_alike(&known, &keys, resource, 0, 0);
        if (first && first != resource) {
            build->plan_resources[i] = build->plan_resources[first->index];
            continue;
        }
        ok = first ? (resource->object = create(resource, device, error)) != NULL
                   : gobo_error_memory(error);
        if (!ok)
            break;
        VkMemoryRequirements needs;
        gobo_object_needs(resource->object, &needs);
        gobo_plan_resource *planned = &build->plan_resources[i];
        planned->pool =
            (uint16_t)gobo_memory_type(device, needs.memoryTypeBits, GOBO_MEMORY_DEVICE);
        planned->alignment = GOBO_MAX(needs.alignment, page);
        planned->bytes = gobo_align(needs.size, planned->alignment);
        *largest = GOBO_MAX(*largest, planned->alignment);
    }
    gobo_names_free(&known);
    gobo_arena_free(&keys);
    return ok;
}

/* A driver may promise more than there is, and fail only as pages are touched. */
static bool check_total(const gobo_plan *plan, const gobo_device *device, gobo_error *error)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < device->memory.memoryHeapCount; i++)
        most += device->memory.memoryHeaps[i].size;
    most = GOBO_MAX(most, (uint64_t)8 << 30); /* lavapipe claims 2 GiB, whatever the machine has */
    return plan->heap_bytes <= most ||
           gobo_error_as(error, MEMORY, "that is more than the device has");
}

static gobo_heap *inherit_heap(const gobo_build *build, const gobo_plan_heap *wanted,
                               uint64_t alignment)
{
    for (uint32_t i = 0; build->previous && i < build->previous->plan->heap_count; i++) {
        gobo_heap *heap = build->previous->realized->heaps[i];
        if (heap->taker != build->serial && heap->pool == wanted->pool &&
            heap->allocation.offset % alignment == 0 && heap->allocation.bytes == wanted->bytes) {
            heap->references++;
            heap->taker = build->serial;
            return heap;
        }
    }
    return NULL;
}

static bool make_heaps(gobo_build *build, gobo_device *device, uint64_t alignment,
                       gobo_error *error)
{
    const gobo_plan *plan = build->plan;
    gobo_heap **heaps = build->realized->heaps =
        GOBO_NEW(&build->arena, gobo_heap *, plan->heap_count);
    if (!heaps)
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < plan->heap_count; i++) {
        if ((heaps[i] = inherit_heap(build, &plan->heaps[i], alignment)))
            continue;
        if (!(heaps[i] = calloc(1, sizeof(gobo_heap))))
            return gobo_error_memory(error);
        heaps[i]->references = 1;
        heaps[i]->pool = plan->heaps[i].pool;
        VkMemoryRequirements needs = {plan->heaps[i].bytes, alignment, 1u << plan->heaps[i].pool};
        if (!gobo_memory_allocate(device, &needs, GOBO_MEMORY_DEVICE, &heaps[i]->allocation, error))
            return false;
    }
    return true;
}

/* Transients with the same description and the same place in a heap share one Vulkan object, which
 * keeps a long graph within the driver's caches. Under a debugger each keeps its own, and so its
 * name. */
static bool bind_all(gobo_build *build, gobo_device *device, gobo_error *error)
{
    bool named = device->labels && !device->messenger, ok = true;
    gobo_names known = {0};
    gobo_arena keys = {0};
    for (uint32_t i = 0; ok && i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        const gobo_plan_span *span = &build->plan->spans[i];
        if (!is_placed(build, resource))
            continue;
        const gobo_allocation *heap = &build->realized->heaps[span->heap]->allocation;
        const gobo_res *first =
            named ? resource : first_alike(&known, &keys, resource, span->heap, span->offset);
        if (first && first != resource)
            resource->object = gobo_object_retain(first->object);
        else
            ok = (first || gobo_error_memory(error)) &&
                 (resource->object || (resource->object = create(resource, device, error))) &&
                 gobo_object_bind(resource->object, heap->memory, heap->offset + span->offset,
                                  error);
    }
    gobo_names_free(&known);
    gobo_arena_free(&keys);
    return ok;
}

bool gobo_transients_realize(gobo_build *build, gobo_error *error)
{
    gobo_device *device = gobo_engine_of(build->host)->device;
    gobo_plan *plan = build->plan;
    uint64_t alignment;
    if (!measure(build, device, &alignment, error) ||
        !gobo_plan_place(plan, device->most_allocation, error))
        return false;
    return (check_total(plan, device, error) && make_heaps(build, device, alignment, error) &&
            bind_all(build, device, error)) ||
           gobo_error_prefix(
               error, "the graph needs %.0f MiB at %u x %u: ", (double)plan->heap_bytes / (1 << 20),
               build->output_size[0], build->output_size[1]);
}

void gobo_transients_destroy(gobo_build *build)
{
    for (uint32_t i = 0; i < build->resources.count; i++) {
        const gobo_res *resource = build->resources.items[i];
        if (gobo_res_is_transient(resource) && resource->object &&
            --resource->object->references == 0)
            gobo_object_destroy(resource->object);
    }
    gobo_heap **heaps = build->realized->heaps;
    for (uint32_t i = 0; heaps && i < build->plan->heap_count; i++) {
        if (!heaps[i] || --heaps[i]->references > 0)
            continue;
        gobo_memory_free(gobo_engine_of(build->host)->device, &heaps[i]->allocation);
        free(heaps[i]);
    }
}
