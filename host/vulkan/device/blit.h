/* Copies between textures that scale or convert, in any format. Render thread only. */
#ifndef GOBO_VULKAN_DEVICE_BLIT_H
#define GOBO_VULKAN_DEVICE_BLIT_H

#include "vulkan/device/device.h"

typedef struct gobo_blit_part {
    VkImage image;
    gobo_format format;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} gobo_blit_part;

/* As vkCmdBlitImage, from TRANSFER_SRC_OPTIMAL to TRANSFER_DST_OPTIMAL. Where the device cannot
 * blit or filter a format, a compute shader does the work, so the caller must afterwards bind its
 * own compute pipeline, descriptors and push constants again. */
bool gobo_blit(gobo_device *device, VkCommandBuffer commands, const gobo_blit_part *source,
               const gobo_blit_part *target, VkFilter filter, gobo_error *error);
void gobo_blit_close(gobo_device *device);

#endif
