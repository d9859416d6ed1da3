/* The program's swapchains, and what happens to an image on its way to the display. */
#include "layer/layer.h"

#include <stdlib.h>

static gobo_layer_device *device_of(const void *dispatchable)
{
    return gobo_layer_find(GOBO_LAYER_DEVICE, NULL, gobo_layer_key(dispatchable));
}

static gobo_layer_swapchain *swapchain_of(const gobo_layer_device *device, VkSwapchainKHR handle)
{
    return handle ? gobo_layer_find(GOBO_LAYER_SWAPCHAIN, device, (uint64_t)handle) : NULL;
}

/* Curves that are near to sRGB's are taken for it, which leaves untouched pixels as they were. */
static uint32_t encoding_of(VkColorSpaceKHR space)
{
    switch (space) {
    case VK_COLOR_SPACE_HDR10_ST2084_EXT: return GOBO_ENCODING_PQ;
    case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
    case VK_COLOR_SPACE_DISPLAY_P3_LINEAR_EXT:
    case VK_COLOR_SPACE_BT709_LINEAR_EXT:
    case VK_COLOR_SPACE_BT2020_LINEAR_EXT:
    case VK_COLOR_SPACE_ADOBERGB_LINEAR_EXT: return GOBO_ENCODING_PLAIN;
    default: return GOBO_ENCODING_SRGB;
    }
}

/* Adds the usage that a renderer needs, and describes the images. */
static bool prepare(const gobo_layer_device *device, VkSwapchainCreateInfoKHR *info,
                    gobo_vulkan_target *image, gobo_error *error)
{
    if (info->imageArrayLayers > 1 ||
        info->flags & ~VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR &
            ~VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT ||
        info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return gobo_error_as(error, UNSUPPORTED,
                             "its swapchain is stereo, protected, or shared with the display");
    const VkImageUsageFlags needed = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkSurfaceCapabilitiesKHR surface = {0};
    VkFormatProperties format;
    device->instance->vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface,
                                                                &surface);
    device->instance->vkGetPhysicalDeviceFormatProperties(device->physical, info->imageFormat,
                                                          &format);
    if ((surface.supportedUsageFlags & needed) != needed ||
        !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
        return gobo_error_as(error, UNSUPPORTED,
                             "its swapchain's images cannot be read and written");
    /* Views in another format would inherit a usage that theirs may not allow. */
    bool stores = surface.supportedUsageFlags & VK_IMAGE_USAGE_STORAGE_BIT &&
                  format.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT &&
                  !(info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR);
    info->imageUsage |= needed | (stores ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
    bool opaque = info->compositeAlpha &
                  (VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR);
    *image = (gobo_vulkan_target){
        .size = sizeof *image,
        .format = info->imageFormat,
        .width = info->imageExtent.width,
        .height = info->imageExtent.height,
        .layout_before = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .layout_after = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .encoding = encoding_of(info->imageColorSpace),
        .flags = GOBO_IMPORT_OUTPUT | (opaque ? GOBO_IMPORT_OPAQUE : 0u) |
                 (stores ? GOBO_IMPORT_STORAGE : 0u),
    };
    return true;
}

static void free_swapchain(const gobo_layer_device *device, gobo_layer_swapchain *swapchain)
{
    for (uint32_t i = 0; swapchain->drawn && i < swapchain->image_count; i++)
        device->vkDestroySemaphore(device->handle, swapchain->drawn[i], NULL);
    free(swapchain->drawn);
    free(swapchain->images);
    free(swapchain);
}

static bool list_images(const gobo_layer_device *device, gobo_layer_swapchain *it,
                        VkSwapchainKHR handle)
{
    bool ok =
        device->vkGetSwapchainImagesKHR(device->handle, handle, &it->image_count, NULL) >= 0 &&
        (it->images = calloc(it->image_count, sizeof(VkImage))) &&
        (it->drawn = calloc(it->image_count, sizeof(VkSemaphore))) &&
        device->vkGetSwapchainImagesKHR(device->handle, handle, &it->image_count, it->images) >= 0;
    VkSemaphoreCreateInfo binary = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; ok && i < it->image_count; i++)
        ok = device->vkCreateSemaphore(device->handle, &binary, NULL, &it->drawn[i]) == VK_SUCCESS;
    return ok;
}

static bool follow(gobo_layer_device *device, const VkSwapchainCreateInfoKHR *info,
                   VkSwapchainKHR handle, const gobo_vulkan_target *image, gobo_error *error)
{
    gobo_layer_swapchain *swapchain = malloc(sizeof *swapchain);
    if (!swapchain)
        return gobo_error_memory(error);
    *swapchain = (gobo_layer_swapchain){
        {GOBO_LAYER_SWAPCHAIN, device, (uint64_t)handle},
        gobo_layer_find(GOBO_LAYER_SURFACE, device->instance, (uint64_t)info->surface),
        *image};
    if (!list_images(device, swapchain, handle) ||
        !gobo_screen_attach(device, swapchain, swapchain_of(device, info->oldSwapchain))) {
        free_swapchain(device, swapchain);
        return gobo_error_memory(error);
    }
    gobo_layer_add(&swapchain->record);
    return true;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice device_handle,
                                                       const VkSwapchainCreateInfoKHR *theirs,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *handle)
{
    gobo_layer_device *device = device_of(device_handle);
    VkSwapchainCreateInfoKHR info = *theirs;
    gobo_vulkan_target image;
    gobo_error why;
    bool suits = prepare(device, &info, &image, &why);
    VkResult result = device->vkCreateSwapchainKHR(device_handle, &info, allocator, handle);
    if (result != VK_SUCCESS && info.imageUsage != theirs->imageUsage) {
        suits = gobo_error_as(&why, UNSUPPORTED,
                              "its swapchain cannot have the usage that effects need (VkResult %d)",
                              (int)result);
        info = *theirs;
        info.oldSwapchain = VK_NULL_HANDLE; /* even a failure retires it */
        result = device->vkCreateSwapchainKHR(device_handle, &info, allocator, handle);
    }
    if (result == VK_SUCCESS && !(suits && follow(device, &info, *handle, &image, &why)))
        gobo_layer_give_up(&why);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice device_handle, VkSwapchainKHR handle,
                                                    const VkAllocationCallbacks *allocator)
{
    const gobo_layer_device *device = device_of(device_handle);
    gobo_layer_swapchain *swapchain =
        handle ? gobo_layer_take(GOBO_LAYER_SWAPCHAIN, device, (uint64_t)handle) : NULL;
    if (swapchain && swapchain->screen)
        gobo_screen_detach(swapchain->screen);
    device->vkDestroySwapchainKHR(device_handle, handle, allocator);
    if (swapchain)
        free_swapchain(device, swapchain);
}

/* ---- Presenting ---- */

enum {
    USUAL_WAITS = 8
};

/* The frame waits for what the presentation would have, which then waits for the frame. */
static VkResult submit(const gobo_layer_device *device, VkQueue queue, VkPresentInfoKHR *present,
                       VkCommandBuffer commands, const VkSemaphore *drawn, VkFence fence)
{
    uint32_t count = present->waitSemaphoreCount;
    VkPipelineStageFlags usual[USUAL_WAITS];
    VkPipelineStageFlags *stages = count <= USUAL_WAITS ? usual : malloc(count * sizeof *stages);
    for (uint32_t i = 0; stages && i < count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         NULL,
                         count,
                         present->pWaitSemaphores,
                         stages,
                         1,
                         &commands,
                         1,
                         drawn};
    VkResult result =
        stages ? device->vkQueueSubmit(queue, 1, &info, fence) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (stages != usual)
        free(stages);
    if (result != VK_SUCCESS) /* the renderer will wait for the fence all the same */
        device->vkQueueSubmit(queue, 0, NULL, fence);
    present->waitSemaphoreCount = 1;
    present->pWaitSemaphores = drawn;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue handle, const VkPresentInfoKHR *theirs)
{
    const gobo_layer_device *device = device_of(handle);
    const gobo_layer_queue *queue = gobo_layer_find(GOBO_LAYER_QUEUE, device, (uintptr_t)handle);
    VkPresentInfoKHR info = *theirs;
    for (uint32_t i = 0; queue && i < info.swapchainCount; i++) {
        gobo_layer_swapchain *swapchain = swapchain_of(device, info.pSwapchains[i]);
        if (!swapchain || !swapchain->screen)
            continue;
        uint32_t index = info.pImageIndices[i];
        swapchain->image.image = swapchain->images[index];
        VkFence fence;
        VkCommandBuffer commands = gobo_screen_record(swapchain->screen, queue, &fence);
        VkResult result =
            commands ? submit(device, handle, &info, commands, &swapchain->drawn[index], fence)
                     : VK_SUCCESS;
        if (result != VK_SUCCESS)
            return result;
    }
    /* Effects change more than the parts that the program says it has changed. */
    gobo_arena arena = {0};
    if (info.pWaitSemaphores != theirs->pWaitSemaphores)
        gobo_layer_unlink(&info.pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, &arena);
    VkResult result = device->vkQueuePresentKHR(handle, &info);
    gobo_arena_free(&arena);
    return result;
}

const gobo_layer_hook gobo_layer_swapchain_hooks[] = {
    {"vkCreateSwapchainKHR", (PFN_vkVoidFunction)create_swapchain},
    {"vkDestroySwapchainKHR", (PFN_vkVoidFunction)destroy_swapchain},
    {"vkQueuePresentKHR", (PFN_vkVoidFunction)present},
    {NULL},
};
