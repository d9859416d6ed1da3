/* The program's devices and queues, and how a renderer reaches them. */
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FAMILIES = 32
};

static gobo_layer_device *device_of(VkDevice handle)
{
    return gobo_layer_find(GOBO_LAYER_DEVICE, NULL, gobo_layer_key(handle));
}

static VkLayerDeviceCreateInfo *find_link(const VkDeviceCreateInfo *info, VkLayerFunction function)
{
    VkLayerDeviceCreateInfo *link = (VkLayerDeviceCreateInfo *)info->pNext;
    while (link && (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
                    link->function != function))
        link = (VkLayerDeviceCreateInfo *)link->pNext;
    return link;
}

static bool create_usable(gobo_layer_device *device, PFN_vkCreateDevice create,
                          const VkDeviceCreateInfo *theirs, const VkAllocationCallbacks *allocator,
                          VkDevice *handle, gobo_error *error)
{
    if (!device->instance->raised || !device->adopt)
        return gobo_error_as(error, DEVICE, "the Vulkan loader is older than version 1.3");
    gobo_arena arena = {0};
    VkDeviceCreateInfo info = *theirs;
    bool added = gobo_layer_add_features(device, &info, &arena, error);
    VkResult result = added ? create(device->physical, &info, allocator, handle) : VK_SUCCESS;
    gobo_arena_free(&arena);
    if (result != VK_SUCCESS)
        return gobo_error_as(error, DEVICE,
                             "its device does not start with Gobo's features (VkResult %d)",
                             (int)result);
    return added;
}

VkResult gobo_layer_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *theirs,
                                  const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    gobo_layer_device *device = calloc(1, sizeof *device);
    if (!device || !(device->lock = gobo_lock_create())) {
        free(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkLayerDeviceCreateInfo *link = find_link(theirs, VK_LAYER_LINK_INFO),
                            *loader = find_link(theirs, VK_LOADER_DATA_CALLBACK);
    const VkLayerDeviceLink *own = link->u.pLayerInfo;
    device->instance = gobo_layer_find(GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(physical));
    device->physical = physical;
    device->adopt = loader ? loader->u.pfnSetDeviceLoaderData : NULL;
    device->next = own->pfnNextGetDeviceProcAddr;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)own->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");

    /* A device that cannot present is none of our business. */
    bool wanted = gobo_layer_options() && gobo_layer_has_extension(theirs->ppEnabledExtensionNames,
                                                                   theirs->enabledExtensionCount,
                                                                   VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    gobo_error why;
    link->u.pLayerInfo = own->pNext;
    device->usable = wanted && create_usable(device, create, theirs, allocator, handle, &why);
    link->u.pLayerInfo = own->pNext;
    VkResult result = device->usable ? VK_SUCCESS : create(physical, theirs, allocator, handle);
    if (result != VK_SUCCESS) {
        gobo_lock_destroy(device->lock);
        free(device);
        return result;
    }
    if (wanted && !device->usable)
        gobo_layer_give_up(&why);
    device->record = (gobo_layer_record){GOBO_LAYER_DEVICE, NULL, gobo_layer_key(*handle)};
    device->handle = *handle;
#define LOAD(name) device->name = (PFN_##name)device->next(*handle, #name);
    GOBO_LAYER_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    gobo_layer_add(&device->record);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    gobo_layer_device *device = device_of(handle);
    while (device->screens) {
        gobo_layer_screen *screen = device->screens;
        device->screens = screen->next;
        gobo_screen_destroy(screen);
    }
    for (void *queue; (queue = gobo_layer_take(GOBO_LAYER_QUEUE, device, GOBO_LAYER_ANY));)
        free(queue);
    gobo_layer_take(GOBO_LAYER_DEVICE, NULL, device->record.handle);
    device->vkDestroyDevice(handle, allocator);
    gobo_lock_destroy(device->lock);
    free(device);
}

static void note_queue(const gobo_layer_device *device, VkQueue handle, uint32_t family)
{
    if (!handle || gobo_layer_find(GOBO_LAYER_QUEUE, device, (uintptr_t)handle))
        return;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    device->instance->vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    gobo_layer_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return;
    *queue = (gobo_layer_queue){{GOBO_LAYER_QUEUE, device, (uintptr_t)handle},
                                handle,
                                family,
                                family < count && (families[family].queueFlags & needed) == needed};
    gobo_layer_add(&queue->record);
}

static VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice handle, uint32_t family, uint32_t index,
                                            VkQueue *queue)
{
    const gobo_layer_device *device = device_of(handle);
    device->vkGetDeviceQueue(handle, family, index, queue);
    note_queue(device, *queue, family);
}

static VKAPI_ATTR void VKAPI_CALL get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                             VkQueue *queue)
{
    const gobo_layer_device *device = device_of(handle);
    device->vkGetDeviceQueue2(handle, info, queue);
    note_queue(device, *queue, info->queueFamilyIndex);
}

const gobo_layer_hook gobo_layer_device_hooks[] = {
    {"vkDestroyDevice", (PFN_vkVoidFunction)destroy_device},
    {"vkGetDeviceQueue", (PFN_vkVoidFunction)get_queue},
    {"vkGetDeviceQueue2", (PFN_vkVoidFunction)get_queue2},
    {NULL},
};

/* ---- For renderers ---- */

VkResult gobo_layer_allocate_commands(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                      VkCommandBuffer *commands)
{
    const gobo_layer_device *device = device_of(handle);
    VkResult result = device->vkAllocateCommandBuffers(handle, info, commands);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++)
        result = device->adopt(handle, commands[i]);
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function_below(VkDevice handle,
                                                                      const char *name)
{
    if (strcmp(name, "vkAllocateCommandBuffers") == 0)
        return (PFN_vkVoidFunction)gobo_layer_allocate_commands;
    return device_of(handle)->next(handle, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function_below(VkInstance handle,
                                                                        const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)device_function_below;
    const gobo_layer_instance *instance =
        gobo_layer_find(GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(handle));
#define KNOWN(function)                                                                            \
    if (strcmp(name, #function) == 0)                                                              \
        return (PFN_vkVoidFunction)instance->function;
    GOBO_LAYER_INSTANCE_FUNCTIONS(KNOWN)
#undef KNOWN
    return instance->next(handle, name);
}

gobo_vulkan_desc gobo_layer_lend(const gobo_layer_device *device, const gobo_layer_queue *queue)
{
    static const char *const extensions[] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, NULL};
    return (gobo_vulkan_desc){.size = sizeof(gobo_vulkan_desc),
                              .get_instance_proc_addr = instance_function_below,
                              .instance = device->instance->handle,
                              .physical_device = device->physical,
                              .device = device->handle,
                              .queue = queue->handle,
                              .queue_family = queue->family,
                              .features = &device->features,
                              .device_extensions = extensions};
}
