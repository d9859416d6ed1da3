#include "vulkan/device/object.h"

#include <stdlib.h>
#include <string.h>

typedef struct gobo_cached_view {
    gobo_view_key key;
    VkImageView view;
    struct gobo_cached_view *next;
} gobo_cached_view;

static bool is_depth(const gobo_object *object)
{
    return gobo_formats[object->desc.format].family == GOBO_FORMATS_DEPTH;
}

VkImageAspectFlags gobo_object_aspects(const gobo_object *object)
{
    if (object->desc.format == GOBO_FORMAT_D32F_S8)
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return is_depth(object) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageLayout gobo_object_read_layout(const gobo_object *object)
{
    return is_depth(object) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                            : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

uint32_t gobo_object_array_layers(const gobo_object *object)
{
    return object->desc.shape == GOBO_SHAPE_3D ? 1 : object->desc.layers;
}

static VkImageUsageFlags every_usage(const gobo_object *object)
{
    uint32_t can = object->device->format_can[object->desc.format];
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                              VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (can & GOBO_CAN_STORE)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (can & GOBO_CAN_TARGET && object->desc.shape != GOBO_SHAPE_3D)
        usage |= is_depth(object) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                  : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return usage;
}

static bool create_image(gobo_object *object, gobo_error *error)
{
    const gobo_object_desc *desc = &object->desc;
    bool volume = desc->shape == GOBO_SHAPE_3D;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = desc->shape == GOBO_SHAPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = gobo_vk_format(desc->format),
        .extent = {desc->width, desc->height, volume ? desc->layers : 1},
        .mipLevels = desc->mips,
        .arrayLayers = gobo_object_array_layers(object),
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = desc->usage ? desc->usage : every_usage(object),
    };
    return GOBO_VK(object->device, error, vkCreateImage, &info, NULL, &object->image);
}

static bool create_buffer(gobo_object *object, gobo_error *error)
{
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = gobo_align(object->desc.bytes, 4), /* a fill writes whole words */
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    if (object->device->features.v12.bufferDeviceAddress)
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (object->device->features.acceleration_structures)
        info.usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    if (object->device->features.ray_pipelines)
        info.usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    const uint32_t families[] = {object->device->queue_family, object->device->copy_family};
    if (object->device->copy_queue_count) {
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = 2;
        info.pQueueFamilyIndices = families;
    }
    return GOBO_VK(object->device, error, vkCreateBuffer, &info, NULL, &object->buffer);
}

VkDeviceAddress gobo_buffer_address(const gobo_device *device, VkBuffer buffer)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer};
    return buffer && device->features.v12.bufferDeviceAddress
               ? device->vk.vkGetBufferDeviceAddress(device->handle, &info)
               : 0;
}

void gobo_object_needs(const gobo_object *object, VkMemoryRequirements *needs)
{
    const gobo_device *device = object->device;
    if (object->image)
        device->vk.vkGetImageMemoryRequirements(device->handle, object->image, needs);
    else
        device->vk.vkGetBufferMemoryRequirements(device->handle, object->buffer, needs);
    if (object->buffer && device->features.acceleration_structures)
        needs->alignment = GOBO_MAX(needs->alignment, GOBO_RAY_ALIGNMENT);
}

bool gobo_object_bind(gobo_object *object, VkDeviceMemory memory, VkDeviceSize offset,
                      gobo_error *error)
{
    if (object->image)
        return GOBO_VK(object->device, error, vkBindImageMemory, object->image, memory, offset);
    return GOBO_VK(object->device, error, vkBindBufferMemory, object->buffer, memory, offset);
}

static bool give_memory(gobo_object *object, gobo_error *error)
{
    VkMemoryRequirements needs;
    gobo_object_needs(object, &needs);
    return gobo_memory_allocate(object->device, &needs, object->desc.memory, &object->allocation,
                                error) &&
           gobo_object_bind(object, object->allocation.memory, object->allocation.offset, error);
}

static gobo_object *new_object(gobo_device *device, const gobo_object_desc *desc, gobo_error *error)
{
    gobo_object *object = calloc(1, sizeof *object);
    if (!object) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    object->device = device;
    object->desc = *desc;
    object->desc.name = NULL;
    object->desc.layers = GOBO_MAX(desc->layers, 1);
    object->desc.mips = GOBO_MAX(desc->mips, 1);
    object->desc.samples = GOBO_MAX(desc->samples, 1);
    object->references = 1;
    device->live_objects++;
    return object;
}

gobo_object *gobo_object_create(gobo_device *device, const gobo_object_desc *desc,
                                gobo_error *error)
{
    gobo_object *object = new_object(device, desc, error);
    if (!object)
        return NULL;
    if (!(desc->format ? create_image : create_buffer)(object, error) ||
        (!desc->unbound && !give_memory(object, error))) {
        gobo_object_destroy(object);
        return NULL;
    }
    if (object->image)
        gobo_device_name(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)object->image, desc->name);
    else
        gobo_device_name(device, VK_OBJECT_TYPE_BUFFER, (uint64_t)object->buffer, desc->name);
    return object;
}

gobo_object *gobo_object_borrow(gobo_device *device, VkImage image, const gobo_object_desc *desc,
                                gobo_error *error)
{
    gobo_object *object = new_object(device, desc, error);
    if (object) {
        object->image = image;
        object->borrowed = true;
    }
    return object;
}

gobo_object *gobo_object_retain(gobo_object *object)
{
    if (object)
        object->references++;
    return object;
}

void gobo_object_release(gobo_object *object)
{
    if (!object || --object->references > 0)
        return;
    gobo_device *device = object->device;
    gobo_lock_take(device->lock);
    object->last_frame = device->submitted + 1;
    object->next = device->released;
    device->released = object;
    gobo_lock_give(device->lock);
}

void gobo_object_destroy(gobo_object *object)
{
    if (!object)
        return;
    gobo_device *device = object->device;
    for (gobo_cached_view *view = object->views, *next; view; view = next) {
        next = view->next;
        device->vk.vkDestroyImageView(device->handle, view->view, NULL);
        free(view);
    }
    if (!object->borrowed)
        device->vk.vkDestroyImage(device->handle, object->image, NULL);
    device->vk.vkDestroyBuffer(device->handle, object->buffer, NULL);
    gobo_memory_free(device, &object->allocation);
    device->live_objects--;
    free(object);
}

void gobo_objects_collect(gobo_device *device, uint64_t completed)
{
    /* The list is in order, latest first. */
    gobo_lock_take(device->lock);
    gobo_object **link = &device->released;
    while (*link && (*link)->last_frame > completed)
        link = &(*link)->next;
    gobo_object *done = *link;
    *link = NULL;
    gobo_lock_give(device->lock);
    for (gobo_object *next; done; done = next) {
        next = done->next;
        gobo_object_destroy(done);
    }
}

VkImageView gobo_object_view(gobo_object *object, gobo_view_key key, gobo_error *error)
{
    for (const gobo_cached_view *view = object->views; view; view = view->next)
        if (memcmp(&view->key, &key, sizeof key) == 0)
            return view->view;
    gobo_cached_view *view = calloc(1, sizeof *view);
    if (!view) {
        (void)gobo_error_memory(error);
        return VK_NULL_HANDLE;
    }
    VkImageViewCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = object->image,
        .viewType = (VkImageViewType)key.type,
        .format = object->desc.view_format ? object->desc.view_format
                                           : gobo_vk_format(object->desc.format),
        .components.a =
            object->desc.opaque ? VK_COMPONENT_SWIZZLE_ONE : VK_COMPONENT_SWIZZLE_IDENTITY,
        .subresourceRange = {key.aspects, key.mip, key.mips, key.layer, key.layers},
    };
    if (!GOBO_VK(object->device, error, vkCreateImageView, &info, NULL, &view->view)) {
        free(view);
        return VK_NULL_HANDLE;
    }
    view->key = key;
    /* Readers take no lock: a view is whole before the list leads to it. */
    gobo_lock_take(object->device->lock);
    view->next = object->views;
    object->views = view;
    gobo_lock_give(object->device->lock);
    return view->view;
}
