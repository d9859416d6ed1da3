/* Device memory, cut from larger blocks. */
#ifndef GOBO_VULKAN_DEVICE_MEMORY_H
#define GOBO_VULKAN_DEVICE_MEMORY_H

#include "vulkan/device/device.h"

typedef enum gobo_memory_use {
    GOBO_MEMORY_DEVICE,
    GOBO_MEMORY_DYNAMIC,  /* mapped; small, written each frame and read by shaders. Never read it */
    GOBO_MEMORY_STAGING,  /* mapped and cached; a source of copies */
    GOBO_MEMORY_READBACK, /* mapped and cached */
} gobo_memory_use;

typedef struct gobo_allocation {
    struct gobo_block *block;
    VkDeviceMemory memory;
    VkDeviceSize offset, bytes;
    unsigned char *mapped; /* coherent; NULL for GOBO_MEMORY_DEVICE */
} gobo_allocation;

/* The best of the types in `allowed`. */
uint32_t gobo_memory_type(const gobo_device *device, uint32_t allowed, gobo_memory_use use);
bool gobo_memory_allocate(gobo_device *device, const VkMemoryRequirements *needs,
                          gobo_memory_use use, gobo_allocation *allocation, gobo_error *error);
void gobo_memory_free(gobo_device *device, gobo_allocation *allocation); /* accepts zero */

#endif
