/* Adding what a renderer needs to the program's request for a device. */
#include "layer/layer.h"

#include <gobo/launch.h>
#include <gobo/sdk.h>

#include <stdlib.h>

/* ---- Chains of structs ---- */

enum {
    LARGEST_STRUCT = 1024 /* Vulkan's largest in any of these chains has 240 bytes */
};

static const void *find_struct(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

/* The program's structs may be constants, and of types that are newer than our headers. So each,
 * up to `last`, is copied with whatever follows it in memory. Returns the link that then leads to
 * the copy of `last`, or NULL. */
static VkBaseOutStructure **copy_chain(const void **chain, const void *last, gobo_arena *arena)
{
    for (VkBaseOutStructure **link = (VkBaseOutStructure **)chain;; link = &(*link)->pNext) {
        VkBaseOutStructure *theirs = *link, *copy = gobo_memory_peek(arena, theirs, LARGEST_STRUCT);
        if (!copy)
            return NULL;
        *link = copy;
        if (theirs == last)
            return link;
    }
}

void gobo_layer_unlink(const void **chain, VkStructureType type, gobo_arena *arena)
{
    const VkBaseInStructure *unwanted = find_struct(*chain, type);
    VkBaseOutStructure **link =
        unwanted && unwanted != *chain ? copy_chain(chain, unwanted, arena) : NULL;
    if (link)
        *link = (*link)->pNext;
    else if (unwanted && unwanted == *chain)
        *chain = unwanted->pNext;
}

/* Sets bytes of a struct in a chain. */
static bool change(const void **chain, const void *theirs, size_t offset, const void *bytes,
                   size_t size, gobo_arena *arena)
{
    if (memcmp((const char *)theirs + offset, bytes, size) == 0)
        return true;
    VkBaseOutStructure **link = copy_chain(chain, theirs, arena);
    return link && memcpy((char *)*link + offset, bytes, size);
}

/* ---- Extensions ---- */

bool gobo_layer_has_extension(const char *const *names, uint32_t count, const char *name)
{
    while (count && strcmp(names[count - 1], name) != 0)
        count--;
    return count;
}

bool gobo_layer_add_extension(const char *const **names, uint32_t *count, const char *name,
                              gobo_arena *arena)
{
    if (gobo_layer_has_extension(*names, *count, name))
        return true;
    const char **more = gobo_memory_zeros(arena, (*count + 1) * sizeof *more);
    if (!more)
        return false;
    for (uint32_t i = 0; i < *count; i++)
        more[i] = (*names)[i];
    more[(*count)++] = name;
    *names = more;
    return true;
}

static bool offers_extension(const gobo_layer_device *device, const char *name, gobo_arena *arena)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        device->instance->vkEnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    list(device->physical, NULL, &count, NULL);
    VkExtensionProperties *all = gobo_memory_zeros(arena, (count + 1) * sizeof *all);
    if (!all || list(device->physical, NULL, &count, all) < 0)
        return false;
    while (count && strcmp(all[count - 1].extensionName, name) != 0)
        count--;
    return count;
}

/* ---- Features ---- */

/* The shape of each struct that holds one feature of Vulkan 1.3 alone. */
typedef VkPhysicalDeviceMaintenance4Features single_feature;

#define FEATURE_13(name, type)                                                                     \
    {                                                                                              \
#name, offsetof(VkPhysicalDeviceVulkan13Features, name),                                   \
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_FEATURES                                    \
    }
#define FEATURE_10(name)                                                                           \
    {                                                                                              \
#name, offsetof(VkPhysicalDeviceFeatures, name)                                            \
    }

static const struct feature {
    const char *name;
    size_t offset;
    VkStructureType alone;
} needed_13[] = {FEATURE_13(dynamicRendering, DYNAMIC_RENDERING),
                 FEATURE_13(synchronization2, SYNCHRONIZATION_2),
                 FEATURE_13(maintenance4, MAINTENANCE_4)},
  needed_10[] = {FEATURE_10(depthClamp),        FEATURE_10(drawIndirectFirstInstance),
                 FEATURE_10(imageCubeArray),    FEATURE_10(independentBlend),
                 FEATURE_10(multiDrawIndirect), FEATURE_10(shaderStorageImageWriteWithoutFormat)};

static VkBool32 *flag_at(void *features, size_t offset)
{
    return (VkBool32 *)((char *)features + offset);
}

/* Notes what the device will give a renderer. Returns the name of what it lacks, or NULL. */
static const char *choose(gobo_layer_device *device, const VkPhysicalDeviceProperties *properties,
                          gobo_arena *arena)
{
    if (properties->apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    if (!offers_extension(device, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, arena))
        return VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    VkPhysicalDeviceVulkan13Features has = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    device->features13 = has;
    device->features =
        (VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &has};
    device->instance->vkGetPhysicalDeviceFeatures2(device->physical, &device->features);
    device->features.pNext = &device->features13;
    for (size_t i = 0; i < GOBO_COUNT(needed_10); i++)
        if (!*flag_at(&device->features.features, needed_10[i].offset))
            return needed_10[i].name;
    for (size_t i = 0; i < GOBO_COUNT(needed_13); i++) {
        if (!*flag_at(&has, needed_13[i].offset))
            return needed_13[i].name;
        *flag_at(&device->features13, needed_13[i].offset) = VK_TRUE;
    }
    return NULL;
}

/* Effects get every feature of Vulkan 1.0 that the device has. Robust access slows the program's
 * shaders, so that stays as it asked. */
static bool add_features_10(gobo_layer_device *device, VkDeviceCreateInfo *info, gobo_arena *arena)
{
    VkPhysicalDeviceFeatures *all = &device->features.features;
    const VkPhysicalDeviceFeatures2 *chained =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *asked = chained ? &chained->features : info->pEnabledFeatures;
    all->robustBufferAccess = VK_FALSE;
    /* A request for what the device lacks has to fail, as it would without the layer. */
    for (size_t at = 0; asked && at < sizeof *all; at += sizeof(VkBool32))
        *flag_at(all, at) |= *flag_at((void *)asked, at);
    if (chained)
        return change(&info->pNext, chained, offsetof(VkPhysicalDeviceFeatures2, features), all,
                      sizeof *all, arena);
    info->pEnabledFeatures = all;
    return true;
}

/* A chain may have the struct of all Vulkan 1.3's features, or their own structs, but not both. */
static bool add_feature_13(VkDeviceCreateInfo *info, const struct feature *it, gobo_arena *arena)
{
    const VkBool32 on = VK_TRUE;
    const void *all =
                   find_struct(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
               *alone = find_struct(info->pNext, it->alone);
    if (all || alone)
        return change(&info->pNext, all ? all : alone,
                      all ? it->offset : offsetof(single_feature, maintenance4), &on, sizeof on,
                      arena);
    single_feature *added = gobo_memory_zeros(arena, sizeof *added);
    if (!added)
        return false;
    *added = (single_feature){it->alone, (void *)info->pNext, on};
    info->pNext = added;
    return true;
}

bool gobo_layer_add_features(gobo_layer_device *device, VkDeviceCreateInfo *info, gobo_arena *arena,
                             gobo_error *error)
{
    VkPhysicalDeviceProperties properties;
    device->instance->vkGetPhysicalDeviceProperties(device->physical, &properties);
    const char *lack = choose(device, &properties, arena);
    if (lack)
        return gobo_error_as(error, DEVICE, "%s lacks %s", properties.deviceName, lack);
    bool added =
        add_features_10(device, info, arena) &&
        gobo_layer_add_extension(&info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                                 VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, arena);
    for (size_t i = 0; i < GOBO_COUNT(needed_13); i++)
        added = added && add_feature_13(info, &needed_13[i], arena);
    return added || gobo_error_as(error, MEMORY, "its request for a device cannot be copied");
}
