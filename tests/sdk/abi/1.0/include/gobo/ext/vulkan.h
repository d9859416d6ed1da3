/* Raw Vulkan, for work that the command table lacks. Include a Vulkan header first, and load the
 * functions that you need through get_instance_proc_addr: a plugin does not link Vulkan.
 *
 * A raw pass declares its resources like any other. It may put barriers between its own commands,
 * and leaves each image in the layout that it got. It never submits or waits. */
#ifndef GOBO_EXT_VULKAN_H
#define GOBO_EXT_VULKAN_H

#include <gobo/gpu.h>

#define GOBO_EXT_VULKAN "gobo.vulkan/1"

/* Borrowed from the host, and valid until the task's `destroy` returns. The device has Vulkan 1.3,
 * VK_KHR_push_descriptor, and those of its features that cost nothing: ask has_feature. */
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
    VkBuffer buffer;
} gobo_vulkan_resource;

typedef struct gobo_vulkan_api {
    uint32_t size;
    uint32_t reserved;
    /* [any] The caller sets `size`, here and below. */
    void (*device)(gobo_task *task, gobo_vulkan_device *device);
    /* [allocated] A transient's or an own resource's objects, valid as long as the build.
     * [execute] Those of any resource that the pass declared; `region` picks the use. */
    void (*resource)(gobo_task *task, const gobo_region *region, gobo_vulkan_resource *resource);
    /* [execute] The command buffer; in a raster pass, rendering has begun. The host binds its own
     * pipeline and descriptors again before the next command from its table. */
    VkCommandBuffer (*command_buffer)(gobo_cmd *cmd);
} gobo_vulkan_api;

#endif
