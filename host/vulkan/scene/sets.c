/* The descriptor sets through which shaders reach the scene: 1 is one material, 2 the objects, and
 * 3 all the geometry, materials and textures. */
#include "vulkan/scene/store.h"

#include <stdlib.h>

enum {
    OBJECT_BUFFERS = 2,
    GEOMETRY_BUFFERS = 7,
    MOST_TEXTURES = 1 << 14,
    OTHER_DESCRIPTORS = 64, /* room for sets 0 and 1 within the device's limits */
    OWN_MATERIALS_PER_POOL = 64,
};

static const uint32_t map_slots[GOBO_MATERIAL_LAYOUTS] = {GOBO_MAP_COUNT, GOBO_PACKED_MAP_SLOTS};

static uint32_t most_textures(const gobo_device *device)
{
    const VkPhysicalDeviceVulkan12Features *has = &device->features.v12;
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    if (!has->runtimeDescriptorArray || !has->shaderSampledImageArrayNonUniformIndexing ||
        !has->descriptorBindingVariableDescriptorCount)
        return 0;
    const uint32_t bounds[] = {limits->maxPerStageDescriptorSamplers,
                               limits->maxPerStageDescriptorSampledImages,
                               limits->maxDescriptorSetSamplers,
                               limits->maxDescriptorSetSampledImages, limits->maxPerStageResources};
    uint32_t most = MOST_TEXTURES;
    for (uint32_t i = 0; i < GOBO_COUNT(bounds); i++)
        most = GOBO_MIN(most, GOBO_MAX(bounds[i], OTHER_DESCRIPTORS) - OTHER_DESCRIPTORS);
    return most;
}

/* Buffers of one type, and then, if there are any, one array of textures. */
static bool make_layout(gobo_device *device, VkDescriptorType type, uint32_t buffers,
                        uint32_t textures, VkDescriptorSetLayout *layout, gobo_error *error)
{
    bool material = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    VkShaderStageFlags stages = material ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL;
    VkDescriptorSetLayoutBinding bindings[GEOMETRY_BUFFERS + 1];
    VkDescriptorBindingFlags flags[GEOMETRY_BUFFERS + 1] = {0};
    for (uint32_t i = 0; i < buffers; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, stages};
    bindings[buffers] = (VkDescriptorSetLayoutBinding){
        buffers, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, textures, stages};
    flags[buffers] = VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
    uint32_t count = buffers + (textures != 0);
    VkDescriptorSetLayoutBindingFlagsCreateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, count, flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            textures && !material ? &variable : NULL, 0, count,
                                            bindings};
    return GOBO_VK(device, error, vkCreateDescriptorSetLayout, &info, NULL, layout);
}

bool gobo_sets_open(gobo_world *world, gobo_error *error)
{
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    gobo_device *device = world->device;
    gobo_scene_layouts *layouts = &device->scene;
    world->sets.most_textures = most_textures(device);
    layouts->vertices = &gobo_vertex_inputs;
    for (uint32_t i = 0; i < GOBO_MATERIAL_LAYOUTS; i++)
        if (!make_layout(device, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, map_slots[i],
                         &layouts->materials[i], error))
            return false;
    return make_layout(device, storage, 0, 0, &layouts->empty, error) &&
           make_layout(device, storage, OBJECT_BUFFERS, 0, &layouts->objects, error) &&
           make_layout(device, storage, GEOMETRY_BUFFERS, world->sets.most_textures,
                       &layouts->geometry, error);
}

static void destroy_retired(gobo_world *world, uint64_t completed)
{
    gobo_sets *sets = &world->sets;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sets->retired.count; i++) {
        gobo_retired_pool retired = sets->retired.items[i];
        if (retired.last_frame <= completed)
            world->device->vk.vkDestroyDescriptorPool(world->device->handle, retired.pool, NULL);
        else
            sets->retired.items[kept++] = retired;
    }
    sets->retired.count = kept;
}

void gobo_sets_close(gobo_world *world)
{
    gobo_sets *sets = &world->sets;
    gobo_device *device = world->device;
    destroy_retired(world, UINT64_MAX);
    device->vk.vkDestroyDescriptorPool(device->handle, sets->pool, NULL);
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++) {
        for (uint32_t j = 0; j < sets->own[i].pools.count; j++)
            device->vk.vkDestroyDescriptorPool(device->handle, sets->own[i].pools.items[j], NULL);
        free(sets->own[i].pools.items);
    }
    const VkDescriptorSetLayout layouts[] = {device->scene.materials[0], device->scene.materials[1],
                                             device->scene.empty, device->scene.objects,
                                             device->scene.geometry};
    for (uint32_t i = 0; i < GOBO_COUNT(layouts); i++)
        device->vk.vkDestroyDescriptorSetLayout(device->handle, layouts[i], NULL);
    free(sets->retired.items);
    free(sets->materials.items);
}

uint32_t gobo_sets_reach(const gobo_world *world)
{
    const VkPhysicalDeviceLimits *limits = &world->device->properties.limits;
    const uint64_t bytes[] = {(uint64_t)world->geometry.vertex_count * sizeof(gobo_vertex),
                              (uint64_t)world->geometry.index_count * sizeof(uint32_t),
                              (uint64_t)world->data->materials.count * GOBO_MATERIAL_STRIDE};
    for (uint32_t i = 0; i < GOBO_COUNT(bytes); i++)
        if (bytes[i] > limits->maxStorageBufferRange)
            return 0;
    if (limits->maxPerStageDescriptorStorageBuffers <= OBJECT_BUFFERS + GEOMETRY_BUFFERS)
        return 0;
    return GOBO_SHAPE_HAS_GEOMETRY |
           (world->materials.texture_count < world->sets.most_textures ? GOBO_SHAPE_HAS_TEXTURES
                                                                       : 0);
}

/* It has room for sets 2 and 3 too. */
static bool make_pool(gobo_device *device, uint32_t materials, uint32_t textures,
                      VkDescriptorPool *pool, gobo_error *error)
{
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, GOBO_MATERIAL_LAYOUTS * materials + 1},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         materials * (GOBO_MAP_COUNT + GOBO_PACKED_MAP_SLOTS) + textures + 1},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, OBJECT_BUFFERS + GEOMETRY_BUFFERS},
    };
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = GOBO_MATERIAL_LAYOUTS * materials + 2,
                                       .poolSizeCount = GOBO_COUNT(sizes), .pPoolSizes = sizes};
    return GOBO_VK(device, error, vkCreateDescriptorPool, &info, NULL, pool);
}

static void write_images(gobo_device *device, VkDescriptorSet set, uint32_t binding, uint32_t first,
                         const VkDescriptorImageInfo *images, uint32_t count)
{
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    NULL,  set, binding, first, count,
        VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, images};
    if (count)
        device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

static void write_buffer(gobo_device *device, VkDescriptorSet set, uint32_t binding,
                         VkDescriptorType type, VkDescriptorBufferInfo buffer)
{
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  NULL,
                                  set,
                                  binding,
                                  0,
                                  1,
                                  type,
                                  .pBufferInfo = &buffer};
    device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

/* `present` has a bit for each of `maps` that is not a stand-in. */
static bool make_material_sets(gobo_device *device, VkDescriptorPool pool,
                               VkDescriptorBufferInfo block, const VkDescriptorImageInfo *maps,
                               uint32_t present, gobo_material_sets *sets, gobo_error *error)
{
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool,
                                        GOBO_MATERIAL_LAYOUTS, device->scene.materials};
    if (!GOBO_VK(device, error, vkAllocateDescriptorSets, &info, sets->by_layout))
        return false;
    VkDescriptorImageInfo packed[GOBO_MAP_COUNT];
    for (uint32_t map = 0, slot = 0; map < GOBO_MAP_COUNT; map++) {
        packed[map] = maps[map];
        if (map < GOBO_CORE_MAPS || present >> map & 1)
            packed[slot++] = maps[map];
    }
    for (uint32_t i = 0; i < GOBO_MATERIAL_LAYOUTS; i++) {
        write_buffer(device, sets->by_layout[i], 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, block);
        write_images(device, sets->by_layout[i], 1, 0, i ? packed : maps, map_slots[i]);
    }
    return true;
}

/* `textures` is the length of the set's array, or 0 if it has none. */
static bool make_buffer_set(gobo_world *world, VkDescriptorSetLayout layout,
                            gobo_object *const *buffers, uint32_t count, uint32_t textures,
                            VkDescriptorSet *set, gobo_error *error)
{
    gobo_device *device = world->device;
    VkDescriptorSetVariableDescriptorCountAllocateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 1,
        &textures};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        textures ? &variable : NULL, world->sets.pool, 1, &layout};
    if (!GOBO_VK(device, error, vkAllocateDescriptorSets, &info, set))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorBufferInfo whole = gobo_whole(buffers[i]);
        whole.range =
            GOBO_MIN(buffers[i]->desc.bytes, device->properties.limits.maxStorageBufferRange);
        write_buffer(device, *set, i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, whole);
    }
    return true;
}

static bool make_material(gobo_world *world, uint32_t index, bool in_array, gobo_error *error)
{
    const gobo_scene_material *material = &world->data->materials.items[index].values;
    const gobo_material_facts *facts = &world->materials.facts.items[index];
    VkDescriptorImageInfo maps[GOBO_MAP_COUNT], present[GOBO_MAP_COUNT];
    uint32_t count = 0;
    for (uint32_t map = 0; map < GOBO_MAP_COUNT; map++) {
        if (!gobo_textures_describe(world, material, map, &maps[map], error))
            return false;
        if (facts->variant.maps >> map & 1)
            present[count++] = maps[map];
    }
    if (in_array)
        write_images(world->device, world->engine->geometry_set, GEOMETRY_BUFFERS,
                     facts->first_texture, present, count);
    VkDescriptorBufferInfo block = {world->materials.blocks->buffer,
                                    (uint64_t)index * GOBO_MATERIAL_STRIDE,
                                    sizeof(gobo_material_values)};
    return make_material_sets(world->device, world->sets.pool, block, maps, facts->variant.maps,
                              &world->sets.materials.items[index], error);
}

/* Frames in flight still use the old sets, so those are replaced and not rewritten. */
static bool replace_sets(gobo_world *world, gobo_error *error)
{
    gobo_sets *sets = &world->sets;
    gobo_engine *engine = world->engine;
    const gobo_geometry *geometry = &world->geometry;
    uint32_t count = world->data->materials.count;
    if (!GOBO_RESERVE(sets->materials, count) ||
        (sets->pool &&
         !GOBO_PUSH(sets->retired, (gobo_retired_pool){sets->pool, world->device->submitted})))
        return gobo_error_memory(error);
    sets->pool = VK_NULL_HANDLE;
    /* The array ends with white, so that it is never empty. */
    bool in_array = world->shape.offered.flags & GOBO_SHAPE_HAS_TEXTURES;
    uint32_t textures = in_array ? world->materials.texture_count + 1 : sets->most_textures != 0;
    gobo_object *objects[OBJECT_BUFFERS] = {world->objects.transforms, geometry->previous};
    gobo_object *all[GEOMETRY_BUFFERS] = {
        world->objects.parts,         geometry->indices,       geometry->positions,
        geometry->vertices,           world->materials.blocks, world->materials.previous.buffer,
        world->lights.previous.buffer};
    VkDescriptorImageInfo white;
    if (!make_pool(world->device, count, textures, &sets->pool, error) ||
        !make_buffer_set(world, world->device->scene.objects, objects, OBJECT_BUFFERS, 0,
                         &engine->object_set, error) ||
        !make_buffer_set(world, world->device->scene.geometry, all, GEOMETRY_BUFFERS, textures,
                         &engine->geometry_set, error) ||
        !gobo_textures_describe(world, &(gobo_scene_material){0}, 0, &white, error))
        return false;
    write_images(world->device, engine->geometry_set, GEOMETRY_BUFFERS, textures - 1, &white,
                 textures != 0);
    for (uint32_t i = 0; i < count; i++)
        if (!make_material(world, i, in_array, error))
            return false;
    sets->materials.count = count;
    return true;
}

bool gobo_sets_update(gobo_world *world, gobo_error *error)
{
    destroy_retired(world, world->device->completed);
    if (world->sets.stale && !replace_sets(world, error))
        return false;
    world->sets.stale = false;
    return true;
}

bool gobo_sets_make_own(gobo_world *world, VkDescriptorBufferInfo block,
                        const VkDescriptorImageInfo *maps, uint32_t present,
                        gobo_material_sets *sets, gobo_error *error)
{
    gobo_device *device = world->device;
    gobo_frame_pools *own = &world->sets.own[world->engine->flight - world->engine->flights];
    if (own->frame != world->engine->runtime.frame) {
        for (uint32_t i = 0; i < own->pools.count; i++)
            device->vk.vkResetDescriptorPool(device->handle, own->pools.items[i], 0);
        own->frame = world->engine->runtime.frame;
        own->used = 0;
    }
    uint32_t index = own->used / OWN_MATERIALS_PER_POOL;
    if (index == own->pools.count) {
        if (!GOBO_RESERVE(own->pools, index + 1))
            return gobo_error_memory(error);
        if (!make_pool(device, OWN_MATERIALS_PER_POOL, 0, &own->pools.items[index], error))
            return false;
        own->pools.count++;
    }
    own->used++;
    return make_material_sets(device, own->pools.items[index], block, maps, present, sets, error);
}
