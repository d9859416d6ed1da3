#include "vulkan/device/object.h"

#include <string.h>

static VkExtent3D mip_extent(const gobo_object_desc *desc, uint32_t mip)
{
    uint32_t depth = desc->shape == GOBO_SHAPE_3D ? desc->layers >> mip : 1;
    return (VkExtent3D){GOBO_MAX(desc->width >> mip, 1), GOBO_MAX(desc->height >> mip, 1),
                        GOBO_MAX(depth, 1)};
}

static uint64_t mip_bytes(const gobo_object *object, uint32_t mip)
{
    VkExtent3D extent = mip_extent(&object->desc, mip);
    return (uint64_t)extent.width * extent.height * extent.depth *
           gobo_object_array_layers(object) * gobo_formats[object->desc.format].bytes;
}

static void wait_to_fill(gobo_device *device, gobo_object *object)
{
    gobo_lock_take(device->lock);
    object->next = device->unfilled;
    device->unfilled = object;
    gobo_lock_give(device->lock);
}

bool gobo_object_fill(gobo_object *object, const void *data, const float clear[4],
                      gobo_error *error)
{
    if (data) {
        uint64_t bytes = object->buffer ? object->desc.bytes : 0;
        for (uint32_t mip = 0; object->image && mip < object->desc.mips; mip++)
            bytes += mip_bytes(object, mip);
        gobo_object_desc desc = {.name = "staging", .bytes = bytes, .memory = GOBO_MEMORY_STAGING};
        object->staging = gobo_object_create(object->device, &desc, error);
        if (!object->staging)
            return false;
        memcpy(object->staging->allocation.mapped, data, (size_t)bytes);
    } else if (clear) {
        memcpy(object->clear, clear, sizeof object->clear);
    }
    wait_to_fill(object->device, gobo_object_retain(object));
    return true;
}

static uint32_t to_unsigned(float value)
{
    return value >= 0x1p32f ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

VkClearValue gobo_clear_value(gobo_format format, const float value[4])
{
    VkClearValue clear;
    memcpy(clear.color.float32, value, sizeof clear.color.float32);
    if (gobo_formats[format].family == GOBO_FORMATS_DEPTH)
        clear.depthStencil = (VkClearDepthStencilValue){value[0] > 0 ? GOBO_MIN(value[0], 1.0f) : 0,
                                                        to_unsigned(value[1])};
    else if (gobo_formats[format].family == GOBO_FORMATS_UINT)
        for (int i = 0; i < 4; i++)
            clear.color.uint32[i] = to_unsigned(value[i]);
    else if (gobo_formats[format].family == GOBO_FORMATS_SINT)
        for (int i = 0; i < 4; i++)
            clear.color.int32[i] = (int32_t)((int64_t)GOBO_MIN(to_unsigned(value[i]), INT32_MAX) -
                                             GOBO_MIN(to_unsigned(-value[i]), 1U << 31));
    return clear;
}

void gobo_object_clear(gobo_object *object, VkCommandBuffer commands,
                       const VkImageSubresourceRange *range, const float value[4])
{
    const struct VolkDeviceTable *vk = &object->device->vk;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkClearValue clear = gobo_clear_value(object->desc.format, value);
    if (object->buffer)
        vk->vkCmdFillBuffer(commands, object->buffer, 0, VK_WHOLE_SIZE, to_unsigned(value[0]));
    else if (range->aspectMask & VK_IMAGE_ASPECT_COLOR_BIT)
        vk->vkCmdClearColorImage(commands, object->image, layout, &clear.color, 1, range);
    else
        vk->vkCmdClearDepthStencilImage(commands, object->image, layout, &clear.depthStencil, 1,
                                        range);
}

static void record_texture(gobo_object *object, VkCommandBuffer commands)
{
    const struct VolkDeviceTable *vk = &object->device->vk;
    uint32_t layers = gobo_object_array_layers(object);
    VkImageMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .dstStageMask = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
        .dstAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = object->image,
        .subresourceRange = {gobo_object_aspects(object), 0, object->desc.mips, 0, layers},
    };
    VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1,
                                   .pImageMemoryBarriers = &barrier};
    vk->vkCmdPipelineBarrier2(commands, &dependency);

    if (!object->staging)
        gobo_object_clear(object, commands, &barrier.subresourceRange, object->clear);
    VkBufferImageCopy copy = {
        .imageSubresource = {barrier.subresourceRange.aspectMask & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0,
                             0, layers}};
    for (uint32_t mip = 0; object->staging && mip < object->desc.mips; mip++) {
        copy.imageSubresource.mipLevel = mip;
        copy.imageExtent = mip_extent(&object->desc, mip);
        vk->vkCmdCopyBufferToImage(commands, object->staging->buffer, object->image,
                                   barrier.newLayout, 1, &copy);
        copy.bufferOffset += mip_bytes(object, mip);
    }

    barrier.srcStageMask = barrier.dstStageMask;
    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.oldLayout = barrier.newLayout;
    barrier.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    barrier.dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
    barrier.newLayout = gobo_object_read_layout(object);
    vk->vkCmdPipelineBarrier2(commands, &dependency);
}

gobo_object *gobo_fills_record(gobo_device *device, VkCommandBuffer commands)
{
    gobo_lock_take(device->lock);
    gobo_object *fills = device->unfilled;
    device->unfilled = NULL;
    gobo_lock_give(device->lock);
    for (gobo_object *object = fills; object; object = object->next) {
        if (object->image)
            record_texture(object, commands);
        else if (object->staging)
            device->vk.vkCmdCopyBuffer(commands, object->staging->buffer, object->buffer, 1,
                                       &(VkBufferCopy){.size = object->desc.bytes});
        else
            gobo_object_clear(object, commands, &(VkImageSubresourceRange){0}, object->clear);
    }
    return fills;
}

void gobo_fills_end(gobo_device *device, gobo_object *fills, bool submitted)
{
    for (gobo_object *next; fills; fills = next) {
        next = fills->next;
        if (!submitted) {
            wait_to_fill(device, fills);
            continue;
        }
        gobo_object_release(fills->staging);
        fills->staging = NULL;
        gobo_object_release(fills);
    }
}
