#include "vulkan/device/device.h"

#include "vulkan/device/blit.h"
#include "vulkan/device/cache.h"
#include "vulkan/device/features.h"
#include "vulkan/device/instance.h"
#include "vulkan/device/object.h"
#include "vulkan/device/program.h"

#include <stdlib.h>

bool gobo_vk_check(VkResult result, const char *call, gobo_error *error)
{
    switch (result) {
    case VK_SUCCESS: return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return gobo_error_as(error, MEMORY, "%s: out of memory", call);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return gobo_error_as(error, MEMORY, "%s: out of GPU memory", call);
    case VK_ERROR_DEVICE_LOST:
        return gobo_error_as(error, DEVICE, "%s: " GOBO_LOST_DEVICE_MESSAGE, call);
    default: return gobo_error_as(error, DEVICE, "%s failed with VkResult %d", call, (int)result);
    }
}

static bool borrow_device(gobo_device *device, const gobo_vulkan_desc *vulkan, gobo_error *error)
{
    device->physical = vulkan->physical_device;
    device->queue_family = vulkan->queue_family;
    if (!gobo_features_read(vulkan->features, vulkan->device_extensions, &device->features))
        return gobo_error_memory(error);
    const char *missing = gobo_features_missing(&device->features);
    if (!missing &&
        !device->instance_vk.vkGetDeviceProcAddr(vulkan->device, "vkCmdPushDescriptorSetKHR"))
        missing = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    if (missing)
        return gobo_error_as(error, DEVICE, "the program's device was created without %s", missing);
    device->chain = vulkan->features;
    device->extensions = vulkan->device_extensions;
    device->handle = vulkan->device;
    device->queue = vulkan->queue;
    return true;
}

static void load_functions(void *user)
{
    gobo_device *device = user;
    vkGetDeviceProcAddr = device->instance_vk.vkGetDeviceProcAddr; /* volk's, for the next line */
    volkLoadDeviceTable(&device->vk, device->handle);
}

static uint32_t abilities(gobo_format format, VkFormatFeatureFlags has)
{
    VkFormatFeatureFlags target =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    bool depth = gobo_formats[format].family == GOBO_FORMATS_DEPTH;
    return (has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT ? GOBO_CAN_FILTER : 0) |
           (has & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT && !depth ? GOBO_CAN_STORE : 0) |
           (has & target ? GOBO_CAN_TARGET : 0) |
           (has & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT ? GOBO_CAN_BLEND : 0);
}

static void learn_limits(gobo_device *device)
{
    const gobo_instance_table *vk = &device->instance_vk;
    VkPhysicalDeviceVulkan11Properties more = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &more};
    vk->vkGetPhysicalDeviceProperties2(device->physical, &properties);
    vk->vkGetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    device->properties = properties.properties;
    device->most_allocation = more.maxMemoryAllocationSize;
    device->timestamps = properties.properties.limits.timestampComputeAndGraphics;
    for (gobo_format format = 1; format < GOBO_FORMAT_COUNT; format++) {
        VkFormatProperties has;
        vk->vkGetPhysicalDeviceFormatProperties(device->physical, gobo_vk_format(format), &has);
        device->format_features[format] = has.optimalTilingFeatures;
        device->format_can[format] = abilities(format, has.optimalTilingFeatures);
    }

    /* Labels cost time in every pass, so they are on only under a tool, such as RenderDoc. */
    uint32_t tools = 0;
    if (device->labels && vk->vkGetPhysicalDeviceToolProperties)
        vk->vkGetPhysicalDeviceToolProperties(device->physical, &tools, NULL);
    device->labels = device->labels && (tools > 0 || device->messenger);
}

gobo_device *gobo_device_create(const gobo_renderer_desc *desc, gobo_error *error)
{
    gobo_device *device = calloc(1, sizeof *device);
    gobo_lock *lock = gobo_lock_create();
    if (!device || !lock) {
        free(device);
        gobo_lock_destroy(lock);
        (void)gobo_error_memory(error);
        return NULL;
    }
    device->lock = lock;
    device->logger = (gobo_logger){desc->log, desc->log_user};
    gobo_vulkan_desc vulkan;
    gobo_struct_read(&vulkan, sizeof vulkan, desc->vulkan);
    device->wants_copy_queues = desc->flags & GOBO_RENDERER_COPY_QUEUES;
    device->background = desc->flags & GOBO_RENDERER_BACKGROUND;
    bool made = gobo_instance_open(device, &vulkan, desc->flags & GOBO_RENDERER_VALIDATE, error) &&
                (device->borrowed ? borrow_device(device, &vulkan, error)
                                  : gobo_instance_create_device(device, desc, error));
    if (!made) {
        device->handle = VK_NULL_HANDLE;
        gobo_device_destroy(device);
        return NULL;
    }
    gobo_alone(load_functions, device);
    if (!device->borrowed)
        device->vk.vkGetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
    for (uint32_t i = 0; i < device->copy_queue_count; i++)
        device->vk.vkGetDeviceQueue(device->handle, device->copy_family, i,
                                    i ? &device->upload_queue : &device->readback_queue);
    learn_limits(device);
    gobo_device_find_cache(device);
    return device;
}

void gobo_device_destroy(gobo_device *device)
{
    if (!device)
        return;
    if (device->handle) {
        gobo_object *unfilled = device->unfilled;
        device->unfilled = NULL;
        gobo_fills_end(device, unfilled, true);
        gobo_blit_close(device);
        gobo_objects_collect(device, UINT64_MAX);
        gobo_programs_destroy(device);
        for (size_t i = 0; i < sizeof device->samplers / sizeof(VkSampler); i++)
            device->vk.vkDestroySampler(device->handle, device->samplers[i], NULL);
        if (!device->borrowed)
            device->vk.vkDestroyDevice(device->handle, NULL);
    }
    gobo_instance_close(device);
    gobo_features_free(&device->features);
    gobo_arena_free(&device->chain_arena);
    free(device->cache_folder);
    gobo_lock_destroy(device->lock);
    free(device);
}

VkSampler gobo_device_sampler(gobo_device *device, gobo_sampler sampler)
{
    static const VkSamplerAddressMode wraps[] = {
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    VkSampler *made = &device->samplers[sampler % (sizeof device->samplers / sizeof(VkSampler))];
    if (*made)
        return *made;
    VkFilter filter = sampler & GOBO_SAMPLER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerAddressMode wrap = wraps[(sampler & GOBO_SAMPLER_BORDER) / GOBO_SAMPLER_REPEAT];
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = sampler & GOBO_SAMPLER_NEAREST_MIP ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                         : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wrap,
        .addressModeV = wrap,
        .addressModeW = wrap,
        .anisotropyEnable =
            sampler & GOBO_SAMPLER_ANISOTROPIC && device->features.v10.features.samplerAnisotropy,
        .maxAnisotropy = device->properties.limits.maxSamplerAnisotropy,
        .compareEnable = (sampler & GOBO_SAMPLER_COMPARE) != 0,
        .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    if (!GOBO_VK(device, NULL, vkCreateSampler, &info, NULL, made))
        *made = VK_NULL_HANDLE;
    return *made;
}

void gobo_device_name(gobo_device *device, VkObjectType type, uint64_t handle, const char *name)
{
    if (!device->labels || !name)
        return;
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          type, handle, name};
    device->instance_vk.vkSetDebugUtilsObjectNameEXT(device->handle, &info);
}
