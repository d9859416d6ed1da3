#include "vulkan/window.h"

#include <stdlib.h>

enum {
    MOST_IMAGES = 16,
    MOST_FORMATS = 256,
    MOST_MODES = 16,
    ACQUIRE_ATTEMPTS = 3,
};

/* A hidden window may never get an image back, and the caller must stay responsive. */
#define ACQUIRE_TIMEOUT_NS 1000000000u

struct gobo_window {
    gobo_device *device;
    VkSurfaceFormatKHR format;
    VkSwapchainKHR swapchain;
    VkExtent2D extent;
    uint32_t asked_width, asked_height;
    bool vsync;
    bool stale;

    VkImage images[MOST_IMAGES];
    uint32_t current;
    /* A presentation has used its semaphore only once that image has been acquired again. */
    VkSemaphore drawn[MOST_IMAGES];
    VkSemaphore acquired[GOBO_FRAMES_IN_FLIGHT];
};

static bool choose_format(gobo_window *window, gobo_error *error)
{
    /* The frame encodes sRGB itself, so formats that store its bytes as they are come first. */
    static const VkFormat wanted[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                      VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB};
    const gobo_device *device = window->device;
    VkSurfaceFormatKHR formats[MOST_FORMATS];
    uint32_t count = MOST_FORMATS;
    VkResult result = device->instance_vk.vkGetPhysicalDeviceSurfaceFormatsKHR(
        device->physical, device->surface, &count, formats);
    if (result < 0)
        return gobo_vk_check(result, "vkGetPhysicalDeviceSurfaceFormatsKHR", error);
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        for (uint32_t j = 0; j < count; j++) {
            window->format = formats[j];
            if (formats[j].format == wanted[i] &&
                formats[j].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return true;
        }
    }
    return gobo_error_as(error, DEVICE, "the window has no 8-bit sRGB format");
}

static VkPresentModeKHR choose_mode(const gobo_device *device, bool vsync)
{
    VkPresentModeKHR modes[MOST_MODES], best = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = MOST_MODES;
    if (vsync || device->instance_vk.vkGetPhysicalDeviceSurfacePresentModesKHR(
                     device->physical, device->surface, &count, modes) < 0)
        return best;
    for (uint32_t i = 0; i < count && best != VK_PRESENT_MODE_IMMEDIATE_KHR; i++)
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            best = modes[i];
    return best;
}

static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *can, uint32_t width,
                                uint32_t height)
{
    if (can->currentExtent.width != UINT32_MAX)
        return can->currentExtent;
    return (VkExtent2D){
        GOBO_MIN(GOBO_MAX(width, can->minImageExtent.width), can->maxImageExtent.width),
        GOBO_MIN(GOBO_MAX(height, can->minImageExtent.height), can->maxImageExtent.height)};
}

/* The semaphores go too: a frame that was dropped leaves one of them signalled. */
static void destroy_swapchain(gobo_window *window)
{
    gobo_device *device = window->device;
    device->vk.vkQueueWaitIdle(device->queue);
    device->vk.vkDestroySwapchainKHR(device->handle, window->swapchain, NULL);
    window->swapchain = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < MOST_IMAGES + GOBO_FRAMES_IN_FLIGHT; i++) {
        VkSemaphore *semaphore =
            i < MOST_IMAGES ? &window->drawn[i] : &window->acquired[i - MOST_IMAGES];
        device->vk.vkDestroySemaphore(device->handle, *semaphore, NULL);
        *semaphore = VK_NULL_HANDLE;
    }
}

static bool create_semaphores(gobo_device *device, VkSemaphore *semaphores, uint32_t count,
                              gobo_error *error)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < count; i++) {
        VkSemaphore made;
        if (!GOBO_VK(device, error, vkCreateSemaphore, &info, NULL, &made))
            return false;
        semaphores[i] = made;
    }
    return true;
}

/* Leaves no swapchain, and succeeds, if the surface has no area or changes meanwhile. */
static bool create_swapchain(gobo_window *window, gobo_error *error)
{
    gobo_device *device = window->device;
    VkSurfaceCapabilitiesKHR can;
    if (!gobo_vk_check(device->instance_vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(
                           device->physical, device->surface, &can),
                       "vkGetPhysicalDeviceSurfaceCapabilitiesKHR", error))
        return false;
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return gobo_error_as(error, DEVICE, "the window's images cannot be copied to");
    window->extent = choose_extent(&can, window->asked_width, window->asked_height);
    if (!window->extent.width || !window->extent.height)
        return true;

    VkCompositeAlphaFlagsKHR alphas = can.supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = device->surface,
        .minImageCount =
            GOBO_MIN(can.minImageCount + 1, can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = window->format.format,
        .imageColorSpace = window->format.colorSpace,
        .imageExtent = window->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = alphas & (~alphas + 1), /* the lowest bit: opaque, where it exists */
        .presentMode = choose_mode(device, window->vsync),
        .clipped = VK_TRUE,
    };
    VkSwapchainKHR swapchain;
    VkResult result = device->vk.vkCreateSwapchainKHR(device->handle, &info, NULL, &swapchain);
    if (result != VK_SUCCESS)
        return result == VK_ERROR_OUT_OF_DATE_KHR ||
               gobo_vk_check(result, "vkCreateSwapchainKHR", error);
    window->swapchain = swapchain;

    uint32_t count;
    if (!GOBO_VK(device, error, vkGetSwapchainImagesKHR, swapchain, &count, NULL))
        return false;
    count = GOBO_MIN(count, MOST_IMAGES);
    window->stale =
        !GOBO_VK(device, error, vkGetSwapchainImagesKHR, swapchain, &count, window->images) ||
        !create_semaphores(device, window->drawn, count, error) ||
        !create_semaphores(device, window->acquired, GOBO_FRAMES_IN_FLIGHT, error);
    return !window->stale;
}

gobo_window *gobo_window_create(gobo_device *device, gobo_error *error)
{
    gobo_window *window = calloc(1, sizeof *window);
    if (!window) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    *window = (gobo_window){.device = device, .stale = true};
    if (choose_format(window, error))
        return window;
    free(window);
    return NULL;
}

void gobo_window_destroy(gobo_window *window)
{
    if (window)
        destroy_swapchain(window);
    free(window);
}

bool gobo_window_acquire(gobo_window *window, uint32_t width, uint32_t height, bool vsync,
                         gobo_vulkan_target *target, gobo_error *error)
{
    gobo_device *device = window->device;
    *target = (gobo_vulkan_target){.size = sizeof *target};
    window->stale |=
        width != window->asked_width || height != window->asked_height || vsync != window->vsync;
    window->asked_width = width;
    window->asked_height = height;
    window->vsync = vsync;

    for (uint32_t attempt = 0; width && height && attempt < ACQUIRE_ATTEMPTS; attempt++) {
        if (window->stale) {
            destroy_swapchain(window);
            if (!create_swapchain(window, error))
                return false;
            if (!window->swapchain)
                continue;
        }
        VkSemaphore acquired = window->acquired[(device->submitted + 1) % GOBO_FRAMES_IN_FLIGHT];
        VkResult result =
            device->vk.vkAcquireNextImageKHR(device->handle, window->swapchain, ACQUIRE_TIMEOUT_NS,
                                             acquired, VK_NULL_HANDLE, &window->current);
        if (result == VK_TIMEOUT || result == VK_NOT_READY)
            return true;
        window->stale = result != VK_SUCCESS;
        if (result == VK_ERROR_OUT_OF_DATE_KHR)
            continue;
        if (result < 0)
            return gobo_vk_check(result, "vkAcquireNextImageKHR", error);
        *target = (gobo_vulkan_target){
            .size = sizeof *target,
            .format = window->format.format,
            .image = window->images[window->current],
            .width = window->extent.width,
            .height = window->extent.height,
            .layout_before = VK_IMAGE_LAYOUT_UNDEFINED,
            .layout_after = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
            .wait = acquired,
            .signal = window->drawn[window->current],
        };
        return true;
    }
    return true;
}

/* An empty batch waits for the acquire, so that its semaphore can be destroyed. */
static bool abandon_image(gobo_window *window, gobo_error *error)
{
    gobo_device *device = window->device;
    VkSubmitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &window->acquired[(device->submitted + 1) % GOBO_FRAMES_IN_FLIGHT],
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
    };
    window->stale = true;
    return gobo_vk_check(device->vk.vkQueueSubmit(device->queue, 1, &wait, VK_NULL_HANDLE),
                         "vkQueueSubmit", error);
}

bool gobo_window_present(gobo_window *window, bool submitted, gobo_error *error)
{
    if (!submitted)
        return abandon_image(window, error);
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &window->drawn[window->current],
        .swapchainCount = 1,
        .pSwapchains = &window->swapchain,
        .pImageIndices = &window->current,
    };
    VkResult result = window->device->vk.vkQueuePresentKHR(window->device->queue, &info);
    window->stale |= result != VK_SUCCESS;
    return result >= 0 || result == VK_ERROR_OUT_OF_DATE_KHR ||
           gobo_vk_check(result, "vkQueuePresentKHR", error);
}
