/* Buffer memory that lasts for one frame. Render thread only. */
#ifndef GOBO_VULKAN_DEVICE_RING_H
#define GOBO_VULKAN_DEVICE_RING_H

#include "vulkan/device/object.h"

/* Zero but for `device` and `memory` is empty. */
typedef struct gobo_ring {
    gobo_device *device;
    gobo_memory_use memory;
    GOBO_ARRAY(gobo_object *) chunks;
    uint64_t used, total, wanted;
} gobo_ring;

typedef struct gobo_slice {
    VkBuffer buffer;
    VkDeviceSize offset, bytes;
    unsigned char *mapped; /* NULL in GOBO_MEMORY_DEVICE */
    uint32_t chunk;
} gobo_slice;

/* Aligned for any use. It allocates only while frames need more than earlier ones did. */
bool gobo_ring_take(gobo_ring *ring, uint64_t bytes, gobo_slice *slice, gobo_error *error);
void gobo_ring_reset(gobo_ring *ring); /* once the GPU is done with the frame */
void gobo_ring_free(gobo_ring *ring);

#endif
