/* A Vulkan layer that stands for a display: its swapchains are plain images of any format, which go
 * nowhere. It serves one instance and one thread. MOCK_LACKS can name a device extension to hide,
 * or be "sampling", for a surface whose images cannot be read. */
#include <vulkan/vk_layer.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 4,
    IMAGES = 3
};

typedef struct device {
    void *key;
    VkDevice handle;
    VkQueue queue;
    PFN_vkGetDeviceProcAddr next;
    PFN_vkQueueSubmit submit;
} device;

typedef struct swapchain {
    VkImage images[IMAGES];
    VkDeviceMemory memory[IMAGES];
    uint32_t turn;
} swapchain;

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next;
static PFN_vkEnumerateDeviceExtensionProperties list_below;
static VkPhysicalDeviceMemoryProperties memory;
static device devices[MOST_DEVICES];
static uint32_t device_count;

#define INSTANCE(name) ((PFN_##name)next(instance, #name))
#define DEVICE(it, name) ((PFN_##name)(it)->next((it)->handle, #name))

static bool lacks(const char *name)
{
    const char *lacking = getenv("MOCK_LACKS");
    return lacking && strcmp(lacking, name) == 0;
}

static device *device_of(const void *dispatchable)
{
    device *it = devices + device_count - 1;
    while (it->key != *(void *const *)dispatchable)
        it--;
    return it;
}

/* Instances' and devices' links both start like this. */
static void *find_link(const void *chain, VkStructureType type, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *link = chain;
    while (link->sType != type || link->function != function)
        link = link->pNext;
    return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(info, allocator, handle);
    instance = *handle;
    if (result == VK_SUCCESS)
        list_below = INSTANCE(vkEnumerateDeviceExtensionProperties);
    return result;
}

static VkResult list_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                VkExtensionProperties *all)
{
    VkResult result = list_below(physical, layer, count, all);
    for (uint32_t i = 0; all && i < *count; i++)
        if (lacks(all[i].extensionName))
            all[i] = all[--*count];
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, type, VK_LAYER_LINK_INFO),
                            *loader = find_link(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    PFN_vkGetDeviceProcAddr below = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = INSTANCE(vkCreateDevice)(physical, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    device *it = &devices[device_count++];
    *it = (device){*(void **)*handle, *handle, .next = below};
    it->submit = DEVICE(it, vkQueueSubmit);
    DEVICE(it, vkGetDeviceQueue)(*handle, 0, 0, &it->queue);
    INSTANCE(vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
    return loader->u.pfnSetDeviceLoaderData(*handle, it->queue);
}

/* Hooks have the parameters that Vulkan gives them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static VkResult create_surface(VkInstance handle, const void *info, const void *allocator,
                               VkSurfaceKHR *surface)
{
    *surface = malloc(1);
    return VK_SUCCESS;
}

static void destroy_surface(VkInstance handle, VkSurfaceKHR surface, const void *allocator)
{
    free(surface);
}

static VkResult get_support(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface,
                            VkBool32 *supported)
{
    *supported = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult get_capabilities(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                 VkSurfaceCapabilitiesKHR *can)
{
    *can = (VkSurfaceCapabilitiesKHR){
        IMAGES,
        IMAGES,
        {UINT32_MAX, UINT32_MAX},
        {1, 1},
        {8192, 8192},
        1,
        VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
            (lacks("sampling") ? 0 : VK_IMAGE_USAGE_SAMPLED_BIT)};
    return VK_SUCCESS;
}

static VkResult get_formats(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                            VkSurfaceFormatKHR *all)
{
    static const VkSurfaceFormatKHR formats[] = {
        {VK_FORMAT_B8G8R8A8_UNORM},
        {VK_FORMAT_B8G8R8A8_SRGB},
        {VK_FORMAT_R8G8B8A8_UNORM},
        {VK_FORMAT_R8G8B8A8_SRGB},
        {VK_FORMAT_A2R10G10B10_UNORM_PACK32},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT},
        {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT},
        {VK_FORMAT_R5G6B5_UNORM_PACK16}};
    *count = sizeof formats / sizeof *formats;
    if (all)
        memcpy(all, formats, sizeof formats);
    return VK_SUCCESS;
}

static VkResult get_modes(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                          VkPresentModeKHR *all)
{
    *count = 1;
    if (all)
        *all = VK_PRESENT_MODE_IMMEDIATE_KHR;
    return VK_SUCCESS;
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const void *allocator, VkSwapchainKHR *made)
{
    const device *it = device_of(handle);
    swapchain *chain = calloc(1, sizeof *chain);
    VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR
                                            ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT
                                            : 0,
                               VK_IMAGE_TYPE_2D,
                               info->imageFormat,
                               {info->imageExtent.width, info->imageExtent.height, 1},
                               1,
                               1,
                               VK_SAMPLE_COUNT_1_BIT,
                               .usage = info->imageUsage};
    VkResult result = chain ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (int i = 0; i < IMAGES && !result; i++) {
        VkMemoryRequirements needs;
        if ((result = DEVICE(it, vkCreateImage)(handle, &image, NULL, &chain->images[i])))
            break;
        DEVICE(it, vkGetImageMemoryRequirements)(handle, chain->images[i], &needs);
        VkMemoryAllocateInfo room = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
        while (!(needs.memoryTypeBits >> room.memoryTypeIndex & 1 &&
                 memory.memoryTypes[room.memoryTypeIndex].propertyFlags &
                     VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
            room.memoryTypeIndex++;
        if (!(result = DEVICE(it, vkAllocateMemory)(handle, &room, NULL, &chain->memory[i])))
            result = DEVICE(it, vkBindImageMemory)(handle, chain->images[i], chain->memory[i], 0);
    }
    *made = (VkSwapchainKHR)chain;
    return result;
}

static void destroy_swapchain(VkDevice handle, swapchain *chain, const void *allocator)
{
    const device *it = device_of(handle);
    for (int i = 0; chain && i < IMAGES; i++) {
        DEVICE(it, vkDestroyImage)(handle, chain->images[i], NULL);
        DEVICE(it, vkFreeMemory)(handle, chain->memory[i], NULL);
    }
    free(chain);
}

static VkResult get_images(VkDevice handle, const swapchain *chain, uint32_t *count, VkImage *all)
{
    *count = IMAGES;
    if (all)
        memcpy(all, chain->images, sizeof chain->images);
    return VK_SUCCESS;
}

static VkResult acquire(VkDevice handle, swapchain *chain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t *index)
{
    const device *it = device_of(handle);
    *index = chain->turn++ % IMAGES;
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = semaphore != NULL,
                         .pSignalSemaphores = &semaphore};
    return it->submit(it->queue, 1, &info, fence);
}

/* NOLINTEND(misc-unused-parameters) */

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < info->waitSemaphoreCount && !result; i++)
        result = device_of(queue)->submit(queue, 1,
                                          &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1,
                                                          &info->pWaitSemaphores[i], &stage},
                                          VK_NULL_HANDLE);
    return result;
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name);
static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name);

static PFN_vkVoidFunction find_hook(const char *name)
{
#define HOOK(vulkan, ours)                                                                         \
    if (strcmp(name, #vulkan) == 0)                                                                \
    return (PFN_vkVoidFunction)(ours)
    HOOK(vkGetInstanceProcAddr, get_instance_function);
    HOOK(vkGetDeviceProcAddr, get_device_function);
    HOOK(vkCreateInstance, create_instance);
    HOOK(vkEnumerateDeviceExtensionProperties, list_extensions);
    HOOK(vkCreateDevice, create_device);
    HOOK(vkCreateHeadlessSurfaceEXT, create_surface);
    HOOK(vkDestroySurfaceKHR, destroy_surface);
    HOOK(vkGetPhysicalDeviceSurfaceSupportKHR, get_support);
    HOOK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, get_capabilities);
    HOOK(vkGetPhysicalDeviceSurfaceFormatsKHR, get_formats);
    HOOK(vkGetPhysicalDeviceSurfacePresentModesKHR, get_modes);
    HOOK(vkCreateSwapchainKHR, create_swapchain);
    HOOK(vkDestroySwapchainKHR, destroy_swapchain);
    HOOK(vkGetSwapchainImagesKHR, get_images);
    HOOK(vkAcquireNextImageKHR, acquire);
    HOOK(vkQueuePresentKHR, present);
    return NULL;
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name)
{
    return find_hook(name) ? find_hook(name) : next ? next(handle, name) : NULL;
}

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name)
{
    return find_hook(name) ? find_hook(name) : device_of(handle)->next(handle, name);
}

__attribute__((visibility("default"))) VkResult mock_negotiate(VkNegotiateLayerInterface *loader);

VkResult mock_negotiate(VkNegotiateLayerInterface *loader)
{
    loader->pfnGetInstanceProcAddr = get_instance_function;
    loader->pfnGetDeviceProcAddr = get_device_function;
    return VK_SUCCESS;
}
