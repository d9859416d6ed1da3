/* The program's instances and surfaces. */
#include "layer/layer.h"

#include <X11/X.h>
#include <xcb/xcb.h>

/* All that Vulkan's header needs of Xlib. */
typedef struct x11_display Display;

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

#include <stdlib.h>

static gobo_layer_instance *instance_of(VkInstance handle)
{
    return gobo_layer_find(GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(handle));
}

static VkLayerInstanceCreateInfo *find_link(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    return link;
}

/* A renderer needs Vulkan 1.3, under which a program for an earlier version works as before. */
static VkResult create_raised(PFN_vkCreateInstance create, const VkInstanceCreateInfo *theirs,
                              const gobo_options *options, const VkAllocationCallbacks *allocator,
                              VkInstance *handle)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (theirs->pApplicationInfo)
        application = *theirs->pApplicationInfo;
    application.apiVersion = GOBO_MAX(application.apiVersion, VK_API_VERSION_1_3);
    VkInstanceCreateInfo info = *theirs;
    info.pApplicationInfo = &application;
    VkValidationFeaturesEXT checks = {
        VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, info.pNext, 1,
        &(VkValidationFeatureEnableEXT){
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT}};
    info.pNext = options->validate ? &checks : info.pNext;
    gobo_arena arena = {0};
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!options->validate ||
        gobo_layer_add_extension(&info.ppEnabledExtensionNames, &info.enabledExtensionCount,
                                 VK_EXT_DEBUG_UTILS_EXTENSION_NAME, &arena))
        result = create(&info, allocator, handle);
    gobo_arena_free(&arena);
    return result;
}

VkResult gobo_layer_create_instance(const VkInstanceCreateInfo *theirs,
                                    const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    gobo_layer_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkLayerInstanceCreateInfo *link = find_link(theirs);
    VkLayerInstanceLink *below = link->u.pLayerInfo->pNext;
    instance->next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)instance->next(NULL, "vkCreateInstance");
    const gobo_options *options = gobo_layer_options();

    /* Each layer moves the link on, so a second try has to set it again. */
    link->u.pLayerInfo = below;
    instance->raised =
        options && create_raised(create, theirs, options, allocator, handle) == VK_SUCCESS;
    link->u.pLayerInfo = below;
    VkResult result = instance->raised ? VK_SUCCESS : create(theirs, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    instance->record = (gobo_layer_record){GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(*handle)};
    instance->handle = *handle;
#define LOAD(name) instance->name = (PFN_##name)instance->next(*handle, #name);
    GOBO_LAYER_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    instance->create_xcb_surface = instance->next(*handle, "vkCreateXcbSurfaceKHR");
    instance->create_xlib_surface = instance->next(*handle, "vkCreateXlibSurfaceKHR");
    instance->create_wayland_surface = instance->next(*handle, "vkCreateWaylandSurfaceKHR");
    gobo_layer_add(&instance->record);
    return VK_SUCCESS;
}

static bool forget_surface(const gobo_layer_instance *instance, uint64_t handle)
{
    gobo_layer_surface *surface = gobo_layer_take(GOBO_LAYER_SURFACE, instance, handle);
    if (!surface)
        return false;
    gobo_input_close(surface->input);
    free(surface);
    return true;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                                   const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    gobo_layer_instance *instance =
        gobo_layer_take(GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(handle));
    while (forget_surface(instance, GOBO_LAYER_ANY))
        continue;
    instance->vkDestroyInstance(handle, allocator);
    free(instance);
}

/* Passes `result` on. Without memory for its record, a surface only lacks input. */
static VkResult note_surface(VkInstance instance, VkResult result, const VkSurfaceKHR *handle,
                             gobo_window_ids window)
{
    gobo_layer_surface *surface = result == VK_SUCCESS ? malloc(sizeof *surface) : NULL;
    if (surface) {
        *surface = (gobo_layer_surface){
            {GOBO_LAYER_SURFACE, instance_of(instance), (uint64_t)*handle}, window};
        gobo_layer_add(&surface->record);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xcb_surface(VkInstance instance,
                                                         const VkXcbSurfaceCreateInfoKHR *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSurfaceKHR *handle)
{
    VkResult result = ((PFN_vkCreateXcbSurfaceKHR)instance_of(instance)->create_xcb_surface)(
        instance, info, allocator, handle);
    return note_surface(instance, result, handle, (gobo_window_ids){.x11 = info->window});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xlib_surface(VkInstance instance,
                                                          const VkXlibSurfaceCreateInfoKHR *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkSurfaceKHR *handle)
{
    VkResult result = ((PFN_vkCreateXlibSurfaceKHR)instance_of(instance)->create_xlib_surface)(
        instance, info, allocator, handle);
    return note_surface(instance, result, handle, (gobo_window_ids){.x11 = (uint32_t)info->window});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_wayland_surface(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                       const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle)
{
    VkResult result =
        ((PFN_vkCreateWaylandSurfaceKHR)instance_of(instance)->create_wayland_surface)(
            instance, info, allocator, handle);
    return note_surface(instance, result, handle,
                        (gobo_window_ids){.display = info->display, .surface = info->surface});
}

static VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                                  const VkAllocationCallbacks *allocator)
{
    const gobo_layer_instance *instance = instance_of(handle);
    if (surface)
        forget_surface(instance, (uint64_t)surface);
    instance->vkDestroySurfaceKHR(handle, surface, allocator);
}

const gobo_layer_hook gobo_layer_instance_hooks[] = {
    {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
    {"vkCreateXcbSurfaceKHR", (PFN_vkVoidFunction)create_xcb_surface},
    {"vkCreateXlibSurfaceKHR", (PFN_vkVoidFunction)create_xlib_surface},
    {"vkCreateWaylandSurfaceKHR", (PFN_vkVoidFunction)create_wayland_surface},
    {"vkDestroySurfaceKHR", (PFN_vkVoidFunction)destroy_surface},
    {NULL},
};
