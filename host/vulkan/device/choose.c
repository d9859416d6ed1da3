#include "vulkan/device/features.h"
#include "vulkan/device/instance.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64,
    MOST_FAMILIES = 32
};

const char *gobo_instance_lacks(const gobo_device *device, VkPhysicalDevice physical,
                                const char *extension)
{
    const gobo_instance_table *vk = &device->instance_vk;
    uint32_t count = 0;
    bool counted = vk->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL) >= 0;
    VkExtensionProperties *all = counted ? calloc(count + 1, sizeof *all) : NULL;
    bool listed = all && vk->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all) >= 0;
    const char *lack = listed ? extension : "the memory to list its extensions";
    for (uint32_t i = 0; listed && lack && i < count; i++)
        if (strcmp(all[i].extensionName, lack) == 0)
            lack = NULL;
    free(all);
    return lack;
}

static bool find_family(const gobo_device *device, VkPhysicalDevice physical, uint32_t *family)
{
    const gobo_instance_table *vk = &device->instance_vk;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vk->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (*family = 0; *family < count; ++*family) {
        VkBool32 presents = !device->surface;
        if (device->surface)
            vk->vkGetPhysicalDeviceSurfaceSupportKHR(physical, *family, device->surface, &presents);
        if (presents && (families[*family].queueFlags & needed) == needed)
            return true;
    }
    return false;
}

/* What the device lacks, or NULL if it will do. */
static const char *find_lack(const gobo_device *device, VkPhysicalDevice physical,
                             const VkPhysicalDeviceProperties *properties, uint32_t *family)
{
    if (properties->apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    const char *lack = gobo_instance_lacks(device, physical, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    if (lack)
        return lack;
    if (!find_family(device, physical, family))
        return device->surface ? "a queue that can draw to the window" : "a graphics queue";
    gobo_features features;
    gobo_features_choose(&device->instance_vk, physical, &features);
    return gobo_features_missing(&features);
}

static int rank(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

static bool is_wanted(const char *wanted, uint32_t index, const char *name)
{
    size_t length = strlen(wanted);
    /* Longer numbers, such as 4090, are parts of names. */
    if (length && length <= 2 && strspn(wanted, "0123456789") == length)
        return strtoul(wanted, NULL, 10) == index;
    char part[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    for (; strlen(name) >= length && *name; name++) {
        snprintf(part, sizeof part, "%.*s", (int)length, name);
        if (gobo_text_equal(part, wanted))
            return true;
    }
    return false;
}

bool gobo_instance_choose(gobo_device *device, const char *wanted, gobo_error *error)
{
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = device->instance_vk.vkEnumeratePhysicalDevices(device->instance, &count, all);
    if (result < 0 && result != VK_ERROR_INITIALIZATION_FAILED)
        return gobo_vk_check(result, "vkEnumeratePhysicalDevices", error);
    if (result < 0 || !count)
        return gobo_error_as(error, DEVICE,
                             "no Vulkan driver has a device: install your GPU's driver, or "
                             "for software rendering mesa-vulkan-drivers");
    gobo_error list = {""};
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        device->instance_vk.vkGetPhysicalDeviceProperties(all[i], &properties);
        uint32_t family = 0;
        const char *lack = find_lack(device, all[i], &properties, &family);
        gobo_error_format(&list, "%s%s%u: %s%s%s", list.message, i ? "; " : "", i,
                          properties.deviceName, lack ? ", which lacks " : "", lack ? lack : "");
        if (!lack && rank(properties.deviceType) > best &&
            (!wanted || is_wanted(wanted, i, properties.deviceName))) {
            best = rank(properties.deviceType);
            device->physical = all[i];
            device->queue_family = family;
        }
    }
    if (best)
        return true;
    if (wanted)
        return gobo_error_as(error, DEVICE,
                             "no usable Vulkan device matches '%s'. The devices are %s", wanted,
                             list.message);
    return gobo_error_as(error, DEVICE, "no Vulkan device will do. The devices are %s",
                         list.message);
}
