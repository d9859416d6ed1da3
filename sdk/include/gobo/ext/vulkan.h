/* Raw Vulkan, for work that the command table lacks. Include a Vulkan header first, and load the
 * functions that you need through get_instance_proc_addr: a plugin does not link Vulkan.
 *
 * A raw pass declares its resources like any other. It may put barriers between its own commands,
 * and leaves each image in the layout that it got. It never submits or waits.
 *
 * The host's barriers for GOBO_READ and GOBO_WRITE in a compute pass also cover ray tracing and the
 * building of acceleration structures, so declare the buffers of a structure, its geometry, its
 * scratch memory and a shader binding table with those. In a raster pass they cover task and mesh
 * shaders. */
#ifndef GOBO_EXT_VULKAN_H
#define GOBO_EXT_VULKAN_H

#include <gobo/gpu.h>

#define GOBO_EXT_VULKAN "gobo.vulkan/1"

/* Borrowed from the host, and valid until the task's `destroy` returns. The device has Vulkan 1.3,
 * VK_KHR_push_descriptor, those of its core features that cost nothing, and what plugins have asked
 * for in required_features and optional_features: ask has_feature. */
typedef struct gobo_vulkan_device {
    uint32_t size;
    uint32_t queue_family;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
} gobo_vulkan_device;

typedef struct gobo_vulkan_resource {
    uint32_t size;
    uint32_t format; /* a VkFormat */
    uint32_t layout; /* a VkImageLayout: that of the declared use; undefined in [allocated] */
    uint32_t reserved;
    VkImage image;
    VkImageView view; /* of the declared use; null in [allocated] */
    /* It has every usage that the device's features allow, those of acceleration structures and
     * shader binding tables included. With those, the address of its start is a multiple of 256. */
    VkBuffer buffer;
    uint64_t offset;  /* of the region in `buffer` */
    uint64_t address; /* the region's device address; 0 without bufferDeviceAddress */
} gobo_vulkan_resource;

typedef struct gobo_vulkan_api {
    uint32_t size;
    uint32_t reserved;
    /* [any] The caller sets `size`, here and below. */
    void (*device)(gobo_task *task, gobo_vulkan_device *device);
    /* [any but execute] An own resource's objects, valid as long as it is.
     * [allocated] A transient's, valid as long as the build.
     * [execute] Those of any resource that the pass declared, or of an upload; `region` picks the
     * use. */
    void (*resource)(gobo_task *task, const gobo_region *region, gobo_vulkan_resource *resource);
    /* [execute] The command buffer; in a raster pass, rendering has begun. The host binds its own
     * pipeline and descriptors again before the next command from its table. */
    VkCommandBuffer (*command_buffer)(gobo_cmd *cmd);
} gobo_vulkan_api;

#endif
