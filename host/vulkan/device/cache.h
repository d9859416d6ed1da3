/* What a device keeps between runs: the driver's compiled pipelines, and what was learnt of shaders
 * by validating them. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_CACHE_H
#define GOBO_VULKAN_DEVICE_CACHE_H

#include "vulkan/device/spirv.h"

/* Sets the device's `cache_folder`, unless the user has no cache folder. */
void gobo_device_find_cache(gobo_device *device);

/* `key` stands for a shader's code and stage. */
bool gobo_reflection_recall(const gobo_device *device, uint64_t key, gobo_reflection *reflection);
void gobo_reflection_remember(const gobo_device *device, uint64_t key,
                              const gobo_reflection *reflection);

/* The Vulkan cache with which to create one pipeline. */
typedef struct gobo_pipeline_cache {
    VkPipelineCache handle; /* can be null */
    uint64_t key;
    size_t stored_bytes;
} gobo_pipeline_cache;

/* `key` stands for the pipeline's description. */
gobo_pipeline_cache gobo_pipeline_cache_open(const gobo_device *device, uint64_t key);
/* Stores it, if the driver has added to it. */
void gobo_pipeline_cache_close(const gobo_device *device, const gobo_pipeline_cache *cache);

#endif
