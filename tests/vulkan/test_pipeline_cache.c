/* Pipelines that are kept between runs. lavapipe stores nothing in a cache, so its calls are
 * wrapped here by ones that do: the data is a header and a word that says that the pipeline is in
 * it. */
#define _POSIX_C_SOURCE 200809L
#include "suite.h"

#include "base/cache.h"
#include "vulkan/device/program.h"

#include "cached.comp.h"

#include <gobo/sdk.h>

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#define FOLDER "cache/gobo/pipelines"

typedef struct cache_data {
    VkPipelineCacheHeaderVersionOne header;
    char pipeline[16];
} cache_data;

static const cache_data compiled = {{sizeof compiled.header}, "compiled"};
static gobo_device *device;
static struct VolkDeviceTable real;
static uint32_t hits, strange;

static VKAPI_ATTR VkResult VKAPI_CALL create_cache(VkDevice handle,
                                                   const VkPipelineCacheCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkPipelineCache *cache)
{
    bool whole = info->initialDataSize == sizeof compiled &&
                 memcmp(info->pInitialData, &compiled, sizeof compiled) == 0;
    hits += whole;
    strange += !whole && info->initialDataSize;
    return real.vkCreatePipelineCache(handle, &(VkPipelineCacheCreateInfo){info->sType}, allocator,
                                      cache);
}

static VKAPI_ATTR VkResult VKAPI_CALL get_data(VkDevice handle, VkPipelineCache cache, size_t *size,
                                               void *data)
{
    (void)handle, (void)cache;
    *size = sizeof compiled;
    if (data)
        memcpy(data, &compiled, sizeof compiled);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkComputePipelineCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *pipelines)
{
    strange += !cache;
    return real.vkCreateComputePipelines(handle, cache, count, info, allocator, pipelines);
}

static void close_device(void)
{
    gobo_device_destroy(device);
}

/* Compiles as a new run would, and says whether the driver was handed the pipeline. */
static bool is_cached(uint32_t group_width)
{
    if (!device) {
        setenv("XDG_CACHE_HOME", "cache", 1);
        REQUIRE(device = gobo_device_create(&(gobo_renderer_desc){.flags = GOBO_RENDERER_VALIDATE},
                                            NULL));
        test_at_end(close_device);
        real = device->vk;
        device->vk.vkCreatePipelineCache = create_cache;
        device->vk.vkGetPipelineCacheData = get_data;
        device->vk.vkCreateComputePipelines = create_pipelines;
    }
    hits = 0;
    gobo_program *program =
        gobo_program_get(device,
                         GOBO_DESC(gobo_pipeline_desc, .compute = &cached_comp, .constant_count = 1,
                                   .constants = &group_width),
                         NULL, NULL);
    REQUIRE(program && gobo_program_compile(program, NULL));
    const gobo_reflection *found = &program->reflection;
    CU_ASSERT(found->group[0] == group_width && found->group[1] == 3 && found->binding_count == 1 &&
              found->bindings[0].number == 2);
    gobo_program_release(program);
    gobo_programs_destroy(device);
    CU_ASSERT(!strange && !device->validation_messages);
    return hits;
}

static uint32_t for_each_entry(const char *folder, void (*each)(const char *path))
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    gobo_folder_list(folder, &arena, &names, NULL);
    for (uint32_t i = 0; each && i < names.count; i++)
        each(gobo_arena_print(&arena, "%s/%s", folder, names.items[i]));
    free(names.items);
    gobo_arena_free(&arena);
    return names.count;
}

static void backdate(const char *path)
{
    CU_ASSERT(utime(path, &(struct utimbuf){1, 1}) == 0);
}

static void check_unwritten(const char *path)
{
    CU_ASSERT(gobo_stamp_of(path).written_ns == 1000000000);
}

static void a_later_run_finds_the_pipeline(void)
{
    gobo_path_remove("cache");
    CU_ASSERT(!is_cached(4));
    CU_ASSERT(for_each_entry(FOLDER, backdate) == 2); /* the shader's and the pipeline's */
    CU_ASSERT(is_cached(4));
    for_each_entry(FOLDER, check_unwritten);
    CU_ASSERT(!is_cached(8));
    CU_ASSERT(is_cached(8) && is_cached(4));
}

static void another_driver_does_not(void)
{
    is_cached(4);
    device->properties.driverVersion++;
    CU_ASSERT(!is_cached(4));
    device->properties.pipelineCacheUUID[VK_UUID_SIZE - 1]++;
    CU_ASSERT(!is_cached(4));
    device->properties.deviceID++;
    CU_ASSERT(!is_cached(4));
    CU_ASSERT(is_cached(4));
}

static uint64_t seed = 1;

static void damage(const char *path)
{
    size_t size;
    unsigned char *bytes = gobo_file_read(path, 1 << 20, &size, NULL);
    REQUIRE(bytes && size);
    size_t place = test_random(&seed) % size;
    bytes[place] ^= (unsigned char)(1 << test_random(&seed) % 8);
    test_write(path, bytes, test_random(&seed) % 2 ? size : place);
    free(bytes);
}

static void a_damaged_entry_is_replaced(void)
{
    gobo_path_remove("cache");
    is_cached(4);
    for (int round = 0; round < 12; round++) {
        for_each_entry(FOLDER, damage);
        CU_ASSERT(!is_cached(4));
        CU_ASSERT(is_cached(4));
    }
}

static void an_unusable_folder_does_no_harm(void)
{
    gobo_path_remove("cache");
    test_write_text("cache", "a file");
    CU_ASSERT(!is_cached(4) && !is_cached(4));
    gobo_path_remove("cache");
}

/* Each writes entries of its own length and letter, and must only ever read whole ones. */
static bool share_an_entry(char letter)
{
    static char text[1 << 16];
    memset(text, letter, sizeof text);
    bool whole = true;
    for (int round = 0; round < 200; round++) {
        gobo_cache_write("shared/entry", text, (size_t)letter * 500, 1 << 20);
        size_t size;
        char *entry = gobo_cache_read("shared/entry", &size);
        whole &=
            entry && size == (size_t)*entry * 500 && strspn(entry, (char[]){*entry, 0}) == size;
        free(entry);
    }
    return whole;
}

static void two_processes_share_a_folder(void)
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child)
        _exit(!share_an_entry('a'));
    CU_ASSERT(share_an_entry('z'));
    int status;
    CU_ASSERT(waitpid(child, &status, 0) == child && status == 0);
    CU_ASSERT(for_each_entry("shared", NULL) == 1);
}

static void the_oldest_entries_make_room(void)
{
    const uint32_t block = 4096, room = 64;
    char path[32];
    gobo_cache_write("bounded/old", "", 0, (uint64_t)room * block);
    backdate("bounded/old");
    uint32_t most = 0;
    for (uint32_t i = 0; i < 8 * room; i++) {
        snprintf(path, sizeof path, "bounded/%u", i);
        gobo_cache_write(path, &i, sizeof i, (uint64_t)room * block);
        uint32_t count = for_each_entry("bounded", NULL);
        most = GOBO_MAX(most, count);
    }
    CU_ASSERT(most >= room && most <= room + room / 2);
    CU_ASSERT(gobo_stamp_of("bounded/old").kind == GOBO_STAMP_MISSING);
}

TEST_MAIN(TEST(two_processes_share_a_folder), TEST(the_oldest_entries_make_room),
          TEST(a_later_run_finds_the_pipeline), TEST(another_driver_does_not),
          TEST(a_damaged_entry_is_replaced), TEST(an_unusable_folder_does_no_harm))
