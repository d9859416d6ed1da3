/* A Vulkan driver that is lavapipe, changed as the words in its file's name say:
 *   discrete, integrated   it claims to be such a GPU
 *   broken                 it creates no device
 *   frail                  `gobo` loses it once there is a file ./lose, which goes if it is empty
 *   fussy                  it creates none with VK_EXT_provoking_vertex
 *   portable               it is a portability subset, with only the feature that Gobo needs
 *   least                  it has only the samplers that Vulkan guarantees, and blits only RGBA8 */
#define _GNU_SOURCE
#include <vulkan/vk_icd.h>
#include <vulkan/vulkan_beta.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(name) ((PFN_##name)real_lookup(instance, #name))

enum {
    SUBSET_FEATURES = 1000163000, /* the header names it only for those who enable beta features */
    GUARANTEED_SAMPLERS = 16
};

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);
EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance asker, const char *function);

static PFN_vkGetInstanceProcAddr real_lookup;
static VkInstance instance;
static char name[128];

static bool is(const char *word)
{
    return strstr(name, word) != NULL;
}

static void change_properties(VkPhysicalDeviceProperties *it)
{
    snprintf(it->deviceName, sizeof it->deviceName, "%s", name);
    if (is("discrete") || is("integrated")) {
        it->deviceType = is("discrete") ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
                                        : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
        it->deviceID = it->deviceType;
    }
    if (is("least")) {
        it->limits.maxPerStageDescriptorSamplers = GUARANTEED_SAMPLERS;
        it->limits.maxPerStageDescriptorSampledImages = GUARANTEED_SAMPLERS;
    }
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *it)
{
    REAL(vkGetPhysicalDeviceProperties)(physical, it);
    change_properties(it);
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *it)
{
    REAL(vkGetPhysicalDeviceProperties2)(physical, it);
    change_properties(&it->properties);
}

static VkFormatFeatureFlags lost_features(VkFormat format)
{
    bool blits =
        !is("least") || format == VK_FORMAT_R8G8B8A8_UNORM || format == VK_FORMAT_R8G8B8A8_SRGB;
    return blits ? 0 : VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                              VkFormatProperties *it)
{
    REAL(vkGetPhysicalDeviceFormatProperties)(physical, format, it);
    it->optimalTilingFeatures &= ~lost_features(format);
}

static void GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format,
                                               VkFormatProperties2 *it)
{
    REAL(vkGetPhysicalDeviceFormatProperties2)(physical, format, it);
    it->formatProperties.optimalTilingFeatures &= ~lost_features(format);
    for (VkBaseOutStructure *link = it->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            ((VkFormatProperties3 *)link)->optimalTilingFeatures &=
                ~(VkFormatFeatureFlags2)lost_features(format);
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *it)
{
    REAL(vkGetPhysicalDeviceFeatures2)(physical, it);
    for (VkBaseOutStructure *link = it->pNext; link; link = link->pNext)
        if ((int)link->sType == SUBSET_FEATURES)
            *(VkPhysicalDevicePortabilitySubsetFeaturesKHR *)link =
                (VkPhysicalDevicePortabilitySubsetFeaturesKHR){
                    link->sType, link->pNext, .mutableComparisonSamplers = VK_TRUE};
}

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *all)
{
    uint32_t room = all ? *count : UINT32_MAX;
    VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(physical, layer, count, all);
    if (is("portable") && *count < room) {
        if (all)
            all[*count] = (VkExtensionProperties){VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
        ++*count;
    }
    return result;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *theirs,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    const char *extensions[256];
    VkDeviceCreateInfo info = *theirs;
    info.ppEnabledExtensionNames = extensions;
    info.enabledExtensionCount = 0;
    bool refused = is("broken"), subset = false;
    for (uint32_t i = 0; i < theirs->enabledExtensionCount; i++) {
        const char *extension = theirs->ppEnabledExtensionNames[i];
        refused |= is("fussy") && strcmp(extension, VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME) == 0;
        if (strcmp(extension, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME) == 0)
            subset = true;
        else
            extensions[info.enabledExtensionCount++] = extension;
    }
    return refused || subset != is("portable")
               ? VK_ERROR_INITIALIZATION_FAILED
               : REAL(vkCreateDevice)(physical, &info, allocator, device);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    static bool is_lost;
    struct stat file;
    if (strcmp(program_invocation_short_name, "gobo") == 0 && stat("lose", &file) == 0) {
        is_lost = true;
        if (!file.st_size)
            remove("lose");
    }
    return is_lost ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, count, work, fence);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *function)
{
    return is("frail") && strcmp(function, "vkQueueSubmit") == 0
               ? (PFN_vkVoidFunction)QueueSubmit
               : REAL(vkGetDeviceProcAddr)(device, function);
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    Dl_info self;
    void *lavapipe = dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_NODELETE);
    if (!lavapipe || !dladdr(name, &self))
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    snprintf(name, sizeof name, "%s", strrchr(self.dli_fname, '/') + 1);
    PFN_vk_icdNegotiateLoaderICDInterfaceVersion negotiate;
    *(void **)&negotiate = dlsym(lavapipe, "vk_icdNegotiateLoaderICDInterfaceVersion");
    *(void **)&real_lookup = dlsym(lavapipe, "vk_icdGetInstanceProcAddr");
    *version = *version < 5 ? *version : 5;
    return negotiate(version);
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance asker, const char *function)
{
    PFN_vkVoidFunction real = real_lookup(asker, function);
    instance = asker ? asker : instance;
#define REPLACE(ours)                                                                              \
    if (real && (strcmp(function, "vk" #ours) == 0 || strcmp(function, "vk" #ours "KHR") == 0))    \
        return (PFN_vkVoidFunction)(ours);
    REPLACE(GetPhysicalDeviceProperties)
    REPLACE(GetPhysicalDeviceProperties2)
    REPLACE(GetPhysicalDeviceFormatProperties)
    REPLACE(GetPhysicalDeviceFormatProperties2)
    REPLACE(GetPhysicalDeviceFeatures2)
    REPLACE(EnumerateDeviceExtensionProperties)
    REPLACE(CreateDevice)
    REPLACE(GetDeviceProcAddr)
    return real;
}
