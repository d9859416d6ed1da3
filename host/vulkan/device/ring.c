#include "vulkan/device/ring.h"

#include <stdlib.h>

enum {
    LEAST_CHUNK = 1 << 20
};

static bool add_chunk(gobo_ring *ring, uint64_t bytes, gobo_error *error)
{
    if (!GOBO_RESERVE(ring->chunks, ring->chunks.count + 1))
        return gobo_error_memory(error);
    bytes = GOBO_MAX(bytes, GOBO_MAX(ring->wanted, ring->total));
    gobo_object_desc desc = {
        .name = "frame data", .bytes = GOBO_MAX(bytes, LEAST_CHUNK), .memory = ring->memory};
    gobo_object *chunk = gobo_object_create(ring->device, &desc, error);
    if (!chunk && ring->memory == GOBO_MEMORY_DYNAMIC) { /* GPU memory that we can map is scarce */
        desc.memory = GOBO_MEMORY_STAGING;
        chunk = gobo_object_create(ring->device, &desc, error);
    }
    if (!chunk)
        return false;
    ring->chunks.items[ring->chunks.count++] = chunk;
    ring->used = 0;
    return true;
}

bool gobo_ring_take(gobo_ring *ring, uint64_t bytes, gobo_slice *slice, gobo_error *error)
{
    const VkPhysicalDeviceLimits *limits = &ring->device->properties.limits;
    uint64_t alignment =
        GOBO_MAX(limits->minUniformBufferOffsetAlignment, limits->minStorageBufferOffsetAlignment);
    if (ring->device->features.acceleration_structures)
        alignment = GOBO_MAX(alignment, GOBO_RAY_ALIGNMENT);
    if (bytes == 0 || bytes > ring->device->most_allocation)
        return gobo_error_as(error, LIMIT, "%llu bytes of memory for a frame cannot be had",
                             (unsigned long long)bytes);
    uint64_t room = gobo_align(bytes, GOBO_MAX(alignment, 16));
    uint32_t count = ring->chunks.count;
    if ((!count || ring->used + room > ring->chunks.items[count - 1]->desc.bytes) &&
        !add_chunk(ring, room, error))
        return false;
    const gobo_object *chunk = ring->chunks.items[ring->chunks.count - 1];
    *slice = (gobo_slice){chunk->buffer, ring->used, bytes,
                          chunk->allocation.mapped ? chunk->allocation.mapped + ring->used : NULL,
                          ring->chunks.count - 1};
    ring->used += room;
    ring->total += room;
    return true;
}

static void drop_chunks(gobo_ring *ring)
{
    while (ring->chunks.count)
        gobo_object_destroy(ring->chunks.items[--ring->chunks.count]);
}

void gobo_ring_reset(gobo_ring *ring)
{
    if (ring->chunks.count > 1) { /* next time, one chunk that holds it all */
        ring->wanted = ring->total + ring->total / 4;
        drop_chunks(ring);
    }
    ring->used = ring->total = 0;
}

void gobo_ring_free(gobo_ring *ring)
{
    drop_chunks(ring);
    free(ring->chunks.items);
}
