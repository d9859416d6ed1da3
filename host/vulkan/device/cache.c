/* Each pipeline has an entry of its own. So a run reads only what it uses, processes never merge
 * their results, and what the probe compiles is ready for the host a moment later. An entry's name
 * covers the code that made it, so that a stale one is never found. */
#include "vulkan/device/cache.h"

#include "base/cache.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 256 << 20
};

void gobo_device_find_cache(gobo_device *device)
{
    gobo_arena arena = {0};
    const char *folder = gobo_cache_folder(&arena);
    device->cache_folder = folder ? gobo_text_copy(folder) : NULL;
    gobo_arena_free(&arena);
}

static const char *path_of(const gobo_device *device, uint64_t key, const char *kind,
                           gobo_arena *arena)
{
    return device->cache_folder ? gobo_arena_print(arena, "%s/pipelines/%016" PRIx64 ".%s",
                                                   device->cache_folder, key, kind)
                                : NULL;
}

static void *read_entry(const gobo_device *device, uint64_t key, const char *kind, size_t *size)
{
    gobo_arena arena = {0};
    const char *path = path_of(device, key, kind, &arena);
    void *entry = path ? gobo_cache_read(path, size) : NULL;
    gobo_arena_free(&arena);
    return entry;
}

static void write_entry(const gobo_device *device, uint64_t key, const char *kind,
                        const void *bytes, size_t size)
{
    gobo_arena arena = {0};
    const char *path = path_of(device, key, kind, &arena);
    if (path)
        gobo_cache_write(path, bytes, size, MOST_BYTES);
    gobo_arena_free(&arena);
}

/* The build defines GOBO_REFLECTION_VERSION as a hash of the code that reflects shaders. */
static uint64_t reflection_key(uint64_t key)
{
    static const char version[] = GOBO_VERSION " " GOBO_REFLECTION_VERSION;
    return gobo_hash(key, version, sizeof version);
}

bool gobo_reflection_recall(const gobo_device *device, uint64_t key, gobo_reflection *reflection)
{
    size_t size = 0;
    void *entry = read_entry(device, reflection_key(key), "shader", &size);
    bool found = entry && size == sizeof *reflection;
    if (found)
        memcpy(reflection, entry, size);
    free(entry);
    return found;
}

void gobo_reflection_remember(const gobo_device *device, uint64_t key,
                              const gobo_reflection *reflection)
{
    write_entry(device, reflection_key(key), "shader", reflection, sizeof *reflection);
}

gobo_pipeline_cache gobo_pipeline_cache_open(const gobo_device *device, uint64_t key)
{
    const VkPhysicalDeviceProperties *driver = &device->properties;
    const uint32_t identity[] = {driver->vendorID, driver->deviceID, driver->driverVersion,
                                 sizeof(void *)};
    gobo_pipeline_cache cache = {.key = gobo_hash(gobo_hash(key, identity, sizeof identity),
                                                  driver->pipelineCacheUUID, VK_UUID_SIZE)};
    void *entry = read_entry(device, cache.key, "pipeline", &cache.stored_bytes);
    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = cache.stored_bytes, .pInitialData = entry};
    if (!device->cache_folder ||
        !GOBO_VK(device, NULL, vkCreatePipelineCache, &info, NULL, &cache.handle))
        cache.handle = VK_NULL_HANDLE;
    free(entry);
    return cache;
}

void gobo_pipeline_cache_close(const gobo_device *device, const gobo_pipeline_cache *cache)
{
    if (!cache->handle)
        return;
    /* Some drivers, such as lavapipe, give a header alone. */
    size_t size = 0;
    bool grew = GOBO_VK(device, NULL, vkGetPipelineCacheData, cache->handle, &size, NULL) &&
                size > sizeof(VkPipelineCacheHeaderVersionOne) && size != cache->stored_bytes;
    void *entry = grew ? malloc(size) : NULL;
    if (entry && GOBO_VK(device, NULL, vkGetPipelineCacheData, cache->handle, &size, entry) &&
        size != cache->stored_bytes)
        write_entry(device, cache->key, "pipeline", entry, size);
    free(entry);
    device->vk.vkDestroyPipelineCache(device->handle, cache->handle, NULL);
}
