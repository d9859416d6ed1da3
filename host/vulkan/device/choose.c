/* Choosing a physical device, and creating the device on it. */
#include "vulkan/device/features.h"
#include "vulkan/device/instance.h"

#include "base/folder.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64,
    MOST_FAMILIES = 32
};

typedef struct candidate {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    uint32_t family;
    int rank;        /* the highest is tried first. 0: it is not to be tried */
    char fault[128]; /* why it will not do, as words that follow its name */
} candidate;

static bool find_family(const gobo_device *device, candidate *it)
{
    const gobo_instance_table *vk = &device->instance_vk;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vk->vkGetPhysicalDeviceQueueFamilyProperties(it->physical, &count, families);
    for (it->family = 0; it->family < count; it->family++) {
        VkBool32 presents = !device->surface;
        if (device->surface)
            vk->vkGetPhysicalDeviceSurfaceSupportKHR(it->physical, it->family, device->surface,
                                                     &presents);
        if (presents && (families[it->family].queueFlags & needed) == needed)
            return true;
    }
    return false;
}

/* Returns how many queues of `family` are to copy: one for readbacks, and one for uploads. Sharing
 * one would hold an upload behind a readback that waits for its frame. Only a discrete GPU has a
 * bus to cross, and its copy engines come before its compute queues. */
static uint32_t find_copy_queues(const gobo_device *device, const candidate *it, uint32_t *family)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES, best = 0;
    device->instance_vk.vkGetPhysicalDeviceQueueFamilyProperties(it->physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags does = families[i].queueFlags &
                            ~(VkQueueFlags)(VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT);
        uint32_t rank = does == VK_QUEUE_TRANSFER_BIT                            ? 2
                        : does == (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT) ? 1
                                                                                 : 0;
        if (rank > best) {
            best = rank;
            *family = i;
        }
    }
    bool discrete = it->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    return best && discrete && device->wants_copy_queues ? GOBO_MIN(families[*family].queueCount, 2)
                                                         : 0;
}

/* Sets the device's features to those that it would have. Returns what it lacks, or NULL. */
static const char *choose_features(gobo_device *device, candidate *it, const char *const *wanted,
                                   gobo_feature_choice *choice)
{
    if (it->properties.apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    if (!gobo_features_choose(device, it->physical, wanted, choice) ||
        !gobo_features_read(choice->chain, choice->extensions, &device->features))
        return "the memory to list its extensions";
    if (!gobo_device_has_feature(device, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME))
        return VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    if (!find_family(device, it))
        return device->surface ? "a queue that can draw to the window" : "a graphics queue";
    return gobo_features_missing(&device->features);
}

static bool will_do(gobo_device *device, candidate *it)
{
    gobo_feature_choice choice = {0};
    const char *lack = choose_features(device, it, NULL, &choice);
    gobo_arena_free(&choice.arena);
    if (lack)
        snprintf(it->fault, sizeof it->fault, ", which lacks %s", lack);
    return !lack;
}

static bool create(gobo_device *device, candidate *it, const char *const *wanted, gobo_error *why)
{
    gobo_feature_choice choice = {0};
    bool made = !choose_features(device, it, wanted, &choice) || gobo_error_memory(why);
    VkDeviceQueueGlobalPriorityCreateInfoEXT low = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_GLOBAL_PRIORITY_CREATE_INFO_EXT,
        .globalPriority = VK_QUEUE_GLOBAL_PRIORITY_LOW_EXT};
    bool yields = device->background &&
                  gobo_device_has_feature(device, VK_EXT_GLOBAL_PRIORITY_EXTENSION_NAME);
    uint32_t copy_family = 0, copy_count = find_copy_queues(device, it, &copy_family);
    const float priorities[] = {1, 1};
    const VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, yields ? &low : NULL, 0, it->family, 1,
         priorities},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, yields ? &low : NULL, 0, copy_family,
         copy_count, priorities},
    };
    VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = choice.chain,
        .queueCreateInfoCount = copy_count ? 2 : 1,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = choice.extension_count,
        .ppEnabledExtensionNames = choice.extensions,
    };
    VkDevice handle = VK_NULL_HANDLE;
    made = made &&
           gobo_vk_check(device->instance_vk.vkCreateDevice(it->physical, &info, NULL, &handle),
                         "vkCreateDevice", why);
    if (!made) {
        gobo_arena_free(&choice.arena);
        return false;
    }
    device->handle = handle;
    device->physical = it->physical;
    device->queue_family = it->family;
    device->copy_family = copy_family;
    device->copy_queue_count = copy_count;
    device->chain = choice.chain;
    device->extensions = choice.extensions;
    device->chain_arena = choice.arena;
    return true;
}

/* A plugin that lies in a folder, perhaps unused, must not cost the user their device. */
static bool start(gobo_device *device, candidate *it, const char *const *wanted)
{
    gobo_error why;
    if (create(device, it, wanted, &why))
        return true;
    bool made = wanted && *wanted && create(device, it, NULL, NULL);
    gobo_logger_say(&device->logger, GOBO_LOG_WARNING, "%s does not start%s: %s",
                    it->properties.deviceName,
                    made ? " with the features that plugins ask for" : "", why.message);
    snprintf(it->fault, sizeof it->fault, ", which does not start (%.80s)", why.message);
    return made;
}

/* The loader and its layers put first the device that one of these names. Unasked, they may put a
 * laptop's weaker GPU first, so their order then decides only between devices of one type. */
static bool user_has_set_order(void)
{
    static const char *const variables[] = {"DRI_PRIME", "MESA_VK_DEVICE_SELECT",
                                            "VK_LOADER_DEVICE_SELECT", "__NV_PRIME_RENDER_OFFLOAD",
                                            "__VK_LAYER_NV_optimus"};
    gobo_arena arena = {0};
    bool set = false;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        set |= gobo_environment(&arena, variables[i]) != NULL;
    gobo_arena_free(&arena);
    return set;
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

static bool start_best(gobo_device *device, const gobo_renderer_desc *desc, candidate *all,
                       uint32_t count, gobo_error *error)
{
    bool ordered = user_has_set_order();
    for (uint32_t i = 0; i < count; i++) {
        candidate *it = &all[i];
        device->instance_vk.vkGetPhysicalDeviceProperties(it->physical, &it->properties);
        if (will_do(device, it) &&
            (!desc->device || is_wanted(desc->device, i, it->properties.deviceName)))
            it->rank = ordered ? 1 : rank(it->properties.deviceType);
    }
    for (int turn = rank(VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU); turn > 0; turn--)
        for (uint32_t i = 0; i < count; i++)
            if (all[i].rank == turn && start(device, &all[i], desc->features))
                return true;

    gobo_error list = {""};
    for (uint32_t i = 0; i < count; i++)
        gobo_error_format(&list, "%s%s%u: %s%s", list.message, i ? "; " : "", i,
                          all[i].properties.deviceName, all[i].fault);
    if (desc->device)
        return gobo_error_as(error, DEVICE,
                             "no usable Vulkan device matches '%s'. The devices are %s",
                             desc->device, list.message);
    return gobo_error_as(error, DEVICE, "no Vulkan device will do. The devices are %s",
                         list.message);
}

bool gobo_instance_create_device(gobo_device *device, const gobo_renderer_desc *desc,
                                 gobo_error *error)
{
    VkPhysicalDevice handles[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result =
        device->instance_vk.vkEnumeratePhysicalDevices(device->instance, &count, handles);
    if (result < 0 && result != VK_ERROR_INITIALIZATION_FAILED)
        return gobo_vk_check(result, "vkEnumeratePhysicalDevices", error);
    if (result < 0 || !count)
        return gobo_error_as(error, DEVICE,
                             "no Vulkan driver has a device: " GOBO_INSTALL_A_DRIVER);
    candidate *all = calloc(count, sizeof *all);
    if (!all)
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < count; i++)
        all[i].physical = handles[i];
    bool made = start_best(device, desc, all, count, error);
    free(all);
    return made;
}
