#include "vulkan/device/features.h"

#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} known[] = {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are member names */
#define FEATURE(group, name) {#name, offsetof(gobo_features, group.name)},
#include "features.inc"
#undef FEATURE
};

/* These slow shaders down, or need set-up that we do not do. */
static const char *const costly[] = {
    "robustBufferAccess",
    "robustImageAccess",
    "protectedMemory",
    "bufferDeviceAddressCaptureReplay",
    "bufferDeviceAddressMultiDevice",
    "vulkanMemoryModel",
    "vulkanMemoryModelDeviceScope",
    "vulkanMemoryModelAvailabilityVisibilityChains",
};

static const char *const needed[] = {
    "dynamicRendering",
    "synchronization2",
    "maintenance4",
    "shaderStorageImageWriteWithoutFormat",
    "independentBlend",
    "depthClamp",
    "imageCubeArray",
    "multiDrawIndirect",
    "drawIndirectFirstInstance",
};

static size_t offset_of(const char *name)
{
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(known[i].name, name) == 0)
            return known[i].offset;
    return 0;
}

static bool is_enabled(const gobo_features *features, const char *name)
{
    size_t offset = offset_of(name);
    return offset && *(const VkBool32 *)((const char *)features + offset);
}

bool gobo_device_has_feature(const gobo_device *device, const char *name)
{
    return is_enabled(&device->features, name);
}

const char *gobo_features_missing(const gobo_features *features)
{
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
        if (!is_enabled(features, needed[i]))
            return needed[i];
    return NULL;
}

void gobo_features_choose(const gobo_instance_table *vk, VkPhysicalDevice physical,
                          gobo_features *features)
{
    *features = (gobo_features){
        .v10 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features->v11},
        .v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features->v12},
        .v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features->v13},
        .v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
    };
    vk->vkGetPhysicalDeviceFeatures2(physical, &features->v10);
    for (size_t i = 0; i < sizeof costly / sizeof *costly; i++)
        *(VkBool32 *)((char *)features + offset_of(costly[i])) = VK_FALSE;
}

void gobo_features_read(const VkPhysicalDeviceFeatures2 *chain, gobo_features *features)
{
    *features = (gobo_features){0};
    for (const VkBaseInStructure *link = (const void *)chain; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            memcpy(&features->v10, link, sizeof features->v10);
        else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)
            memcpy(&features->v11, link, sizeof features->v11);
        else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            memcpy(&features->v12, link, sizeof features->v12);
        else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)
            memcpy(&features->v13, link, sizeof features->v13);
    }
}
