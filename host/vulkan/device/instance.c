#include "vulkan/device/instance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

enum {
    MOST_EXTENSIONS = 32,
    MOST_OFFERED = 128, /* Vulkan has fewer than half as many for instances */
};

static void find_loader(void *user)
{
    (void)user;
    if (!vkGetInstanceProcAddr)
        volkInitialize();
}

/* The loader keeps the drivers that it has loaded to answer this, until an instance is destroyed.
 */
void gobo_device_load_drivers(void *unused)
{
    gobo_alone(find_loader, unused);
    if (vkGetInstanceProcAddr)
        vkEnumerateInstanceExtensionProperties(NULL, &(uint32_t){0}, NULL);
}

/* The loader unloads the drivers with the last instance, and NVIDIA's can be loaded only 30 times
 * before it runs out of static TLS. So a process that comes back for more keeps a bare instance. */
static void load_vulkan(void *user)
{
    static bool came_before;
    static VkInstance kept;
    find_loader(user);
    VkInstanceCreateInfo bare = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    if (came_before && !kept && vkCreateInstance(&bare, NULL, &kept) != VK_SUCCESS)
        kept = VK_NULL_HANDLE;
    came_before = vkGetInstanceProcAddr != NULL;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)severity;
    (void)types;
    gobo_device *device = user;
    const char *text = data->pMessage, *rule = data->pMessageIdName;
    /* Newer layers take a sampler that a shader only asks for its size as written, although no
     * shader can write through a sampler. */
    if (strstr(text, "writes to VkImageView") &&
        strstr(text, "VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"))
        return VK_FALSE;
    /* Newer layers leave the rule's name out of the text. */
    rule = rule && !strstr(text, rule) ? rule : "";
    const char *gap = *rule ? ": " : "";
    gobo_lock_take(device->lock);
    snprintf(device->latest_message, sizeof device->latest_message, "%s%s%s", rule, gap, text);
    device->validation_messages++;
    gobo_lock_give(device->lock);
    gobo_logger_say(&device->logger, GOBO_LOG_ERROR, "Vulkan validation: %s%s%s", rule, gap, text);
    return VK_FALSE;
}

/* The structs of VK_EXT_layer_settings, which Debian 12's headers lack. */
typedef struct layer_setting {
    const char *layer, *name;
    uint32_t type, count;
    const void *values;
} layer_setting;

typedef struct layer_settings {
    uint32_t structure_type;
    const void *next;
    uint32_t count;
    const layer_setting *settings;
} layer_settings;

enum {
    LAYER_SETTING_BOOL = 0,
    LAYER_SETTINGS_TYPE = 1000496000
};

typedef struct extension_list {
    VkExtensionProperties items[MOST_OFFERED];
    uint32_t count;
} extension_list;

/* `layer` is NULL for the loader's and the drivers' own. Each call reads their manifests again. */
static void list_extensions(const char *layer, extension_list *list)
{
    list->count = MOST_OFFERED;
    if (vkEnumerateInstanceExtensionProperties(layer, &list->count, list->items) < 0)
        list->count = 0;
}

static bool has_extension(const extension_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].extensionName, name) == 0)
            return true;
    return false;
}

static bool create_instance(gobo_device *device, const char *const *wanted, bool validate,
                            gobo_error *error)
{
    gobo_alone(load_vulkan, NULL);
    if (!vkGetInstanceProcAddr)
        return gobo_error_as(error, DEVICE,
                             "no Vulkan loader was found: install libvulkan1 and a driver");
    device->get_instance_proc_addr = vkGetInstanceProcAddr;

    const char *extensions[MOST_EXTENSIONS + 3];
    uint32_t count = 0;
    for (; wanted && wanted[count]; count++) {
        if (count == MOST_EXTENSIONS)
            return gobo_error_as(error, LIMIT, "more than %d instance extensions", MOST_EXTENSIONS);
        extensions[count] = wanted[count];
    }
    extension_list offered;
    list_extensions(NULL, &offered);
    device->labels = validate || has_extension(&offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (device->labels)
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (validate)
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    /* Without this, the loader hides drivers that lack a little of Vulkan, such as MoltenVK. */
    bool portable = has_extension(&offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portable)
        extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;

    VkValidationFeaturesEXT checks = {
        VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &(VkValidationFeatureEnableEXT){
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT}};
    /* Newer layers see no hazard in what shaders read and write unless a setting asks for that,
     * and they ignore settings beside `checks`. */
    const layer_setting each[] = {
        {VALIDATION_LAYER, "validate_sync", LAYER_SETTING_BOOL, 1, &(VkBool32){VK_TRUE}},
        {VALIDATION_LAYER, "syncval_shader_accesses_heuristic", LAYER_SETTING_BOOL, 1,
         &(VkBool32){VK_TRUE}}};
    const layer_settings settings = {LAYER_SETTINGS_TYPE, NULL, 2, each};
    if (validate)
        list_extensions(VALIDATION_LAYER, &offered);
    bool newer = validate && has_extension(&offered, "VK_EXT_layer_settings");
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = newer      ? (const void *)&settings
                 : validate ? &checks
                            : NULL,
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo =
            &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Gobo",
                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = (const char *[]){VALIDATION_LAYER},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    VkResult result = vkCreateInstance(&info, NULL, &device->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return gobo_error_as(error, DEVICE,
                             "validation needs the layer " VALIDATION_LAYER
                             ": install vulkan-validationlayers or the Vulkan SDK");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return gobo_error_as(error, DEVICE, "no Vulkan driver was found: " GOBO_INSTALL_A_DRIVER);
    return gobo_vk_check(result, "vkCreateInstance", error);
}

static bool listen_to_validation(gobo_device *device, gobo_error *error)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = device,
    };
    if (!device->instance_vk.vkCreateDebugUtilsMessengerEXT)
        return gobo_error_as(error, DEVICE, "validation needs an instance with VK_EXT_debug_utils");
    return gobo_vk_check(device->instance_vk.vkCreateDebugUtilsMessengerEXT(
                             device->instance, &info, NULL, &device->messenger),
                         "vkCreateDebugUtilsMessengerEXT", error);
}

bool gobo_instance_open(gobo_device *device, const gobo_vulkan_desc *vulkan, bool validate,
                        gobo_error *error)
{
    device->borrowed = vulkan->device != VK_NULL_HANDLE;
    if (device->borrowed) {
        if (!vulkan->instance || !vulkan->physical_device || !vulkan->queue ||
            !vulkan->get_instance_proc_addr)
            return gobo_error_as(error, DEVICE,
                                 "a program's own device comes with its instance, "
                                 "physical_device, queue and get_instance_proc_addr");
        device->instance = vulkan->instance;
        device->get_instance_proc_addr = vulkan->get_instance_proc_addr;
    } else if (!create_instance(device, vulkan->instance_extensions, validate, error)) {
        return false;
    }
#define LOAD(name)                                                                                 \
    device->instance_vk.name = (PFN_##name)device->get_instance_proc_addr(device->instance, #name);
    GOBO_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    if (validate && !listen_to_validation(device, error))
        return false;
    return !vulkan->create_surface ||
           gobo_vk_check(vulkan->create_surface(vulkan->user, device->instance, &device->surface),
                         "making the window's surface", error);
}

void gobo_instance_close(gobo_device *device)
{
    const gobo_instance_table *vk = &device->instance_vk;
    if (device->surface)
        vk->vkDestroySurfaceKHR(device->instance, device->surface, NULL);
    if (device->messenger)
        vk->vkDestroyDebugUtilsMessengerEXT(device->instance, device->messenger, NULL);
    if (device->instance && !device->borrowed)
        vk->vkDestroyInstance(device->instance, NULL);
}
