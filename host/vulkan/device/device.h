/* A Vulkan device, and what it can do. Every function of host/vulkan/device can be called from any
 * thread unless it says otherwise. */
#ifndef GOBO_VULKAN_DEVICE_DEVICE_H
#define GOBO_VULKAN_DEVICE_DEVICE_H

#include "base/error.h"
#include "base/memory.h"
#include "base/thread.h"
#include "graph/format.h"

#include <volk.h>

#include <gobo/gpu.h>
#include <gobo/interop.h>

#include <stdatomic.h>

#define GOBO_FRAMES_IN_FLIGHT 2

/* clang-format off */
#define GOBO_INSTANCE_FUNCTIONS(X) \
    X(vkDestroyInstance) \
    X(vkEnumeratePhysicalDevices) \
    X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceToolProperties) \
    X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkGetPhysicalDeviceFormatProperties) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkCreateDevice) \
    X(vkGetDeviceProcAddr) \
    X(vkCreateDebugUtilsMessengerEXT) \
    X(vkDestroyDebugUtilsMessengerEXT) \
    X(vkSetDebugUtilsObjectNameEXT) \
    X(vkCmdBeginDebugUtilsLabelEXT) \
    X(vkCmdEndDebugUtilsLabelEXT) \
    X(vkDestroySurfaceKHR) \
    X(vkGetPhysicalDeviceSurfaceSupportKHR) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR) \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR)
/* clang-format on */

/* volk keeps instance functions only in globals, which two renderers cannot share. */
typedef struct gobo_instance_table {
#define GOBO_MEMBER(name) PFN_##name name;
    GOBO_INSTANCE_FUNCTIONS(GOBO_MEMBER)
#undef GOBO_MEMBER
} gobo_instance_table;

/* What a device was created with. The pNext members are not meaningful. */
typedef struct gobo_features {
    const char **names; /* of every feature and extension; ends with NULL */
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan12Features v12;
    bool acceleration_structures, ray_pipelines, task_shaders, mesh_shaders;
} gobo_features;

enum {
    GOBO_MATERIAL_LAYOUTS = 2 /* with every map in a slot of its own, and packed */
};

/* What pipelines that read the scene are laid out with. The scene's store fills it in. */
typedef struct gobo_scene_layouts {
    VkDescriptorSetLayout materials[GOBO_MATERIAL_LAYOUTS], objects, geometry; /* sets 1 to 3 */
    VkDescriptorSetLayout empty;
    const VkPipelineVertexInputStateCreateInfo *vertices; /* attribute i has location i */
} gobo_scene_layouts;

typedef struct gobo_device {
    struct VolkDeviceTable vk;
    gobo_instance_table instance_vk;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue; /* for the render thread only */
    uint32_t queue_family;
    /* Queues that copy across the bus while `queue` works, where the device has them; else null. */
    VkQueue readback_queue, upload_queue;
    uint32_t copy_family, copy_queue_count;
    bool wants_copy_queues;
    VkSurfaceKHR surface; /* or null */
    bool borrowed;        /* the program made the instance and the device */
    bool background;      /* other programs come first on the GPU */
    bool labels;          /* debug names are on */
    bool timestamps;

    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize most_allocation;
    gobo_features features;
    /* What the device was created with. `chain_arena` holds both, unless they are the program's. */
    const VkPhysicalDeviceFeatures2 *chain;
    const char *const *extensions;
    gobo_arena chain_arena;
    VkFormatFeatureFlags format_features[GOBO_FORMAT_COUNT];
    uint32_t format_can[GOBO_FORMAT_COUNT];
    gobo_scene_layouts scene;
    char *cache_folder; /* or NULL */

    gobo_logger logger;
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_messages;
    atomic_uint live_objects;

    /* Frames are numbered from 1. Frame `submitted` + 1 is being recorded, or is next. */
    _Atomic uint64_t submitted;
    uint64_t completed; /* render thread */

    gobo_lock *lock;          /* guards what follows */
    char latest_message[160]; /* of validation: enough to tell its kind */
    struct gobo_block *blocks;
    struct gobo_object *unfilled, *released;
    struct gobo_program *programs;
    GOBO_ARRAY(struct gobo_known_shader) shaders;
    uint32_t shaders_read;

    /* Render thread. */
    VkSampler samplers[64];
    struct gobo_program *blit_program;
    struct gobo_object *blit_buffer;
} gobo_device;

/* Loads Vulkan and its drivers, as gobo_device_create otherwise would. It is slow and needs
 * nothing, so it can be done early, on a thread of its own. */
void gobo_device_load_drivers(void *unused);

gobo_device *gobo_device_create(const gobo_renderer_desc *desc, gobo_error *error);
/* The GPU must be done, and every object and program released. Accepts NULL. */
void gobo_device_destroy(gobo_device *device);

/* Whether a feature or an extension, by Vulkan's name, is enabled. */
bool gobo_device_has_feature(const gobo_device *device, const char *name);
/* Why one is not, as words that follow "which". */
const char *gobo_device_why_no_feature(const gobo_device *device, const char *name);
/* Widens one side of a barrier to the work that raw passes can do on this device: what covers
 * vertex shaders then covers task and mesh shaders, and what covers compute shaders covers ray
 * tracing and the building of acceleration structures. */
void gobo_device_widen_scope(const gobo_device *device, VkPipelineStageFlags2 *stages,
                             VkAccessFlags2 *access);

/* Render thread. Null on failure. */
VkSampler gobo_device_sampler(gobo_device *device, gobo_sampler sampler);
void gobo_device_name(gobo_device *device, VkObjectType type, uint64_t handle, const char *name);

VkFormat gobo_vk_format(gobo_format format);
gobo_format gobo_format_from_vk(VkFormat format); /* GOBO_FORMAT_DEFAULT if we have none such */

/* True on success; else says which call failed and how. GOBO_VK(device, error, vkCreateFence, ...)
 * passes the VkDevice and then the other arguments. */
bool gobo_vk_check(VkResult result, const char *call, gobo_error *error);
#define GOBO_VK(device, error, function, ...)                                                      \
    gobo_vk_check((device)->vk.function((device)->handle, __VA_ARGS__), #function, error)

#endif
