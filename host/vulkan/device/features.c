#include "vulkan/device/features.h"

#include <stdlib.h>
#include <string.h>

#define PORTABILITY_SUBSET "VK_KHR_portability_subset"
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Each of Vulkan's structs of features is the start of one of these. */
typedef struct feature_block {
    VkStructureType type;
    struct feature_block *next;
    VkBool32 enabled[128];
} feature_block;

typedef struct feature {
    const char *name;
    uint32_t type, index;  /* of its block, and in it */
    const char *extension; /* NULL: it is part of Vulkan 1.3 */
} feature;

/* known_features, and known_extensions: lists of an extension and then those that it depends on. */
#include "features.inc"

/* Features with one of these in their names slow shaders down, or need set-up that we do not do.
 * They are enabled only when they are asked for by name. */
static const char *const costly[] = {
    "robust",      "protectedMemory",   "CaptureReplay",
    "MultiDevice", "vulkanMemoryModel", "primitiveFragmentShadingRateMeshShader",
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
    "mutableComparisonSamplers",
};

static bool is_listed(const char *const *list, const char *name)
{
    while (list && *list && strcmp(*list, name) != 0)
        list++;
    return list && *list;
}

static const feature *find_feature(const char *name)
{
    for (size_t i = 0; i < COUNT(known_features); i++)
        if (strcmp(known_features[i].name, name) == 0)
            return &known_features[i];
    return NULL;
}

static const char *const *find_extension(const char *name)
{
    for (size_t i = 0; name && i < COUNT(known_extensions); i++)
        if (strcmp(known_extensions[i][0], name) == 0)
            return known_extensions[i];
    return NULL;
}

static void *find_block(const void *chain, uint32_t type)
{
    VkBaseInStructure link;
    for (; chain; chain = link.pNext) {
        memcpy(&link, chain, sizeof link);
        if ((uint32_t)link.sType == type)
            break;
    }
    return (void *)chain;
}

static bool applies(const feature *it, const char *const *extensions)
{
    return !it->extension || is_listed(extensions, it->extension);
}

/* ---- Choosing ---- */

static const char **list_offered(const gobo_device *device, VkPhysicalDevice physical,
                                 gobo_arena *arena, uint32_t *count)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        device->instance_vk.vkEnumerateDeviceExtensionProperties;
    if (list(physical, NULL, count, NULL) < 0)
        return NULL;
    VkExtensionProperties *all = GOBO_NEW(arena, VkExtensionProperties, *count);
    const char **names = GOBO_NEW(arena, const char *, *count + 1);
    if (!all || !names || list(physical, NULL, count, all) < 0)
        return NULL;
    for (uint32_t i = 0; i < *count; i++)
        names[i] = all[i].extensionName;
    return names;
}

/* Adds all of `names`, or none if the device lacks one. */
static void add_extensions(gobo_feature_choice *choice, const char *const *offered,
                           const char *const *names)
{
    for (const char *const *name = names; name && *name; name++)
        if (!is_listed(offered, *name))
            return;
    for (; names && *names; names++)
        if (!is_listed(choice->extensions, *names))
            choice->extensions[choice->extension_count++] = *names;
}

static bool is_costly(const char *name)
{
    for (size_t i = 0; i < COUNT(costly); i++)
        if (strstr(name, costly[i]))
            return true;
    return false;
}

static bool chain_blocks(gobo_feature_choice *choice)
{
    feature_block *first = NULL, **end = &first;
    for (const feature *it = known_features; it < known_features + COUNT(known_features); it++) {
        if (!applies(it, choice->extensions) || find_block(first, it->type))
            continue;
        if (!(*end = GOBO_NEW(&choice->arena, feature_block, 1)))
            return false;
        (*end)->type = (VkStructureType)it->type;
        end = &(*end)->next;
    }
    choice->chain = (VkPhysicalDeviceFeatures2 *)first;
    return true;
}

bool gobo_features_choose(const gobo_device *device, VkPhysicalDevice physical,
                          const char *const *wanted, gobo_feature_choice *choice)
{
    uint32_t count = 0;
    const char **offered = list_offered(device, physical, &choice->arena, &count);
    if (!offered || !(choice->extensions = GOBO_NEW(&choice->arena, const char *, count + 1)))
        return false;
    const char *own[] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, PORTABILITY_SUBSET,
                         device->surface ? VK_KHR_SWAPCHAIN_EXTENSION_NAME : NULL,
                         device->background ? VK_EXT_GLOBAL_PRIORITY_EXTENSION_NAME : NULL};
    for (size_t i = 0; i < COUNT(own); i++)
        add_extensions(choice, offered, (const char *[]){own[i], NULL});
    for (const char *const *name = wanted; name && *name; name++) {
        const feature *it = find_feature(*name);
        add_extensions(choice, offered, find_extension(it ? it->extension : *name));
    }

    if (!chain_blocks(choice))
        return false;
    device->instance_vk.vkGetPhysicalDeviceFeatures2(physical, choice->chain);
    for (const feature *it = known_features; it < known_features + COUNT(known_features); it++)
        if (applies(it, choice->extensions) && is_costly(it->name) && !is_listed(wanted, it->name))
            ((feature_block *)find_block(choice->chain, it->type))->enabled[it->index] = VK_FALSE;
    return true;
}

/* ---- What a device has ---- */

static bool is_enabled(const feature *it, const void *chain, const char *const *extensions)
{
    /* A device that is no portability subset has all that such a one can lack. */
    if (!applies(it, extensions))
        return strcmp(it->extension, PORTABILITY_SUBSET) == 0;
    const char *block = find_block(chain, it->type);
    return block && ((const VkBool32 *)(block + offsetof(feature_block, enabled)))[it->index];
}

static void copy_block(void *ours, size_t size, const void *chain, VkStructureType type)
{
    const void *block = find_block(chain, type);
    if (block)
        memcpy(ours, block, size);
}

bool gobo_features_read(const VkPhysicalDeviceFeatures2 *chain, const char *const *extensions,
                        gobo_features *features)
{
    gobo_features_free(features);
    features->names = calloc(COUNT(known_features) + COUNT(known_extensions) + 1, sizeof(char *));
    if (!features->names)
        return false;
    const char **name = features->names;
    for (size_t i = 0; i < COUNT(known_features); i++)
        if (is_enabled(&known_features[i], chain, extensions))
            *name++ = known_features[i].name;
    for (size_t i = 0; i < COUNT(known_extensions); i++)
        if (is_listed(extensions, known_extensions[i][0]))
            *name++ = known_extensions[i][0];

    copy_block(&features->v10, sizeof features->v10, chain,
               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    copy_block(&features->v12, sizeof features->v12, chain,
               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    features->acceleration_structures = is_listed(features->names, "accelerationStructure");
    features->ray_pipelines = is_listed(features->names, "rayTracingPipeline");
    features->task_shaders = is_listed(features->names, "taskShader");
    features->mesh_shaders = is_listed(features->names, "meshShader");
    return true;
}

void gobo_features_free(gobo_features *features)
{
    free((void *)features->names);
    *features = (gobo_features){0};
}

const char *gobo_features_missing(const gobo_features *features)
{
    for (size_t i = 0; i < COUNT(needed); i++)
        if (!is_listed(features->names, needed[i]))
            return needed[i];
    return NULL;
}

bool gobo_device_has_feature(const gobo_device *device, const char *name)
{
    return is_listed(device->features.names, name);
}

const char *gobo_device_why_no_feature(const gobo_device *device, const char *name)
{
    if (!find_feature(name) && !find_extension(name))
        return "is no feature or extension that this host can enable";
    gobo_feature_choice choice = {0};
    gobo_features possible = {0};
    bool offered =
        gobo_features_choose(device, device->physical, (const char *[]){name, NULL}, &choice) &&
        gobo_features_read(choice.chain, choice.extensions, &possible) &&
        is_listed(possible.names, name);
    gobo_features_free(&possible);
    gobo_arena_free(&choice.arena);
    if (!offered)
        return "this device lacks";
    return device->borrowed
               ? "the program's device was created without"
               : "the device was created without: start again with the plugin in a plugin folder";
}

void gobo_device_widen_scope(const gobo_device *device, VkPipelineStageFlags2 *stages,
                             VkAccessFlags2 *access)
{
    const gobo_features *has = &device->features;
    if (*stages & VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT)
        *stages |= (has->task_shaders ? VK_PIPELINE_STAGE_2_TASK_SHADER_BIT_EXT : 0) |
                   (has->mesh_shaders ? VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT : 0);
    if (!has->acceleration_structures)
        return;
    if (*stages & VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT)
        *stages |= VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR |
                   (has->ray_pipelines ? VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR : 0);
    /* The accesses that name acceleration structures are valid with only some of those stages. */
    *access |= (*access & VK_ACCESS_2_SHADER_READ_BIT ? VK_ACCESS_2_MEMORY_READ_BIT : 0) |
               (*access & VK_ACCESS_2_SHADER_WRITE_BIT ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0);
}
