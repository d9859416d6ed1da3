#include "vulkan/device/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 16 << 20,
    LARGEST_SHARED = BLOCK_BYTES / 4
};

typedef struct span {
    VkDeviceSize offset, bytes;
} span;

typedef struct gobo_block {
    VkDeviceMemory memory;
    VkDeviceSize bytes;
    unsigned char *mapped;
    uint32_t type;
    bool shared;
    GOBO_ARRAY(span) taken; /* by offset */
    struct gobo_block *next;
} gobo_block;

/* Negative if the type cannot serve. */
static int score(VkMemoryPropertyFlags flags, gobo_memory_use use)
{
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags known =
        mapped | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    int local = (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
    int cached = (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) != 0;
    if (flags & ~known)
        return -1;
    if (use == GOBO_MEMORY_DEVICE)
        return 2 * local + !(flags & mapped);
    if ((flags & mapped) != mapped)
        return -1;
    return use == GOBO_MEMORY_DYNAMIC ? 2 * local + !cached : 2 * cached + !local;
}

uint32_t gobo_memory_type(const gobo_device *device, uint32_t allowed, gobo_memory_use use)
{
    uint32_t best = 0;
    int best_score = -1;
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        int this_score = score(device->memory.memoryTypes[type].propertyFlags, use);
        if (allowed >> type & 1 && this_score > best_score) {
            best = type;
            best_score = this_score;
        }
    }
    return best;
}

static void destroy_block(gobo_device *device, gobo_block *block)
{
    device->vk.vkFreeMemory(device->handle, block->memory, NULL);
    free(block->taken.items);
    free(block);
}

static gobo_block *create_block(gobo_device *device, uint32_t type, VkDeviceSize bytes, bool map,
                                gobo_error *error)
{
    if (bytes > device->most_allocation) {
        gobo_error_as(error, LIMIT, "%.0f MiB is more GPU memory than the device gives at once",
                      (double)bytes / (1 << 20));
        return NULL;
    }
    gobo_block *block = calloc(1, sizeof *block);
    if (!block || !GOBO_RESERVE(block->taken, 1)) {
        free(block);
        (void)gobo_error_memory(error);
        return NULL;
    }
    block->type = type;
    block->bytes = bytes;
    VkMemoryAllocateFlagsInfo addresses = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 device->features.v12.bufferDeviceAddress ? &addresses : NULL,
                                 bytes, type};
    void *mapped = NULL;
    if (!GOBO_VK(device, error, vkAllocateMemory, &info, NULL, &block->memory) ||
        (map &&
         !GOBO_VK(device, error, vkMapMemory, block->memory, 0, VK_WHOLE_SIZE, 0, &mapped))) {
        destroy_block(device, block);
        return NULL;
    }
    block->mapped = mapped;
    return block;
}

/* First fit. */
static bool take(gobo_block *block, VkDeviceSize bytes, VkDeviceSize alignment,
                 gobo_allocation *allocation)
{
    VkDeviceSize offset = 0;
    uint32_t at = 0;
    for (; at < block->taken.count && offset + bytes > block->taken.items[at].offset; at++)
        offset =
            gobo_align(block->taken.items[at].offset + block->taken.items[at].bytes, alignment);
    if (offset + bytes > block->bytes || !GOBO_RESERVE(block->taken, block->taken.count + 1))
        return false;
    span *place = &block->taken.items[at];
    memmove(place + 1, place, (block->taken.count++ - at) * sizeof *place);
    *place = (span){offset, bytes};
    *allocation = (gobo_allocation){block, block->memory, offset, bytes,
                                    block->mapped ? block->mapped + offset : NULL};
    return true;
}

bool gobo_memory_allocate(gobo_device *device, const VkMemoryRequirements *needs,
                          gobo_memory_use use, gobo_allocation *allocation, gobo_error *error)
{
    uint32_t type = gobo_memory_type(device, needs->memoryTypeBits, use);
    /* Images and buffers share blocks, so no two may share a page. */
    VkDeviceSize alignment =
        GOBO_MAX(needs->alignment, device->properties.limits.bufferImageGranularity);
    bool map = use != GOBO_MEMORY_DEVICE, shared = needs->size <= LARGEST_SHARED, taken = false;

    gobo_lock_take(device->lock);
    for (gobo_block *block = device->blocks; shared && block && !taken; block = block->next)
        if (block->shared && block->type == type && map == (block->mapped != NULL))
            taken = take(block, needs->size, alignment, allocation);
    gobo_lock_give(device->lock);
    if (taken)
        return true;

    gobo_block *block = create_block(device, type, shared ? BLOCK_BYTES : needs->size, map, error);
    if (!block)
        return false;
    block->shared = shared;
    take(block, needs->size, alignment, allocation);
    gobo_lock_take(device->lock);
    block->next = device->blocks;
    device->blocks = block;
    gobo_lock_give(device->lock);
    return true;
}

void gobo_memory_free(gobo_device *device, gobo_allocation *allocation)
{
    gobo_block *block = allocation->block;
    if (!block)
        return;
    gobo_lock_take(device->lock);
    span *place = block->taken.items;
    while (place->offset != allocation->offset)
        place++;
    block->taken.count--;
    memmove(place, place + 1,
            (size_t)(block->taken.items + block->taken.count - place) * sizeof *place);
    bool empty = block->taken.count == 0;
    if (empty) {
        gobo_block **link = &device->blocks;
        while (*link != block)
            link = &(*link)->next;
        *link = block->next;
    }
    gobo_lock_give(device->lock);
    if (empty)
        destroy_block(device, block);
    *allocation = (gobo_allocation){0};
}
