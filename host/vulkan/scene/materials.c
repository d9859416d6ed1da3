/* glTF materials as <gobo/material.glsl> reads them: a descriptor set for each. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct map_transform {
    float u[4], v[4], offset[4];
} map_transform;

typedef struct material_block {
    float base_color[4];
    float emissive[3], alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float specular_color[3], specular;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale, ior;
    float sheen_color[3], sheen_roughness;
    float attenuation_color[3], attenuation_distance;
    float transmission, thickness, reserved[2];
    map_transform maps[GOBO_SCENE_MAP_COUNT];
} material_block;

enum {
    BLOCK_STRIDE = 1024
}; /* a multiple of every device's alignment */
_Static_assert(sizeof(material_block) <= BLOCK_STRIDE, "");

static const float infinite_ior = 1e6f;

static const gobo_scene_material mesh_material = {.base_color = {1, 1, 1, 1},
                                                  .roughness = 1,
                                                  .ior = 1.5f,
                                                  .specular = 1,
                                                  .specular_color = {1, 1, 1},
                                                  .attenuation_color = {1, 1, 1}};

static const gobo_scene_material *material_at(const gobo_world *world, uint32_t index)
{
    return index < world->data->materials.count ? &world->data->materials.items[index].values
                                                : &mesh_material;
}

static map_transform transform_of(const gobo_scene_map *map)
{
    map_transform transform = {.offset = {map->offset[0], map->offset[1]}};
    float cosine = cosf(map->rotation), sine = sinf(map->rotation);
    uint32_t at = map->uv_set ? 2 : 0;
    transform.u[at] = cosine * map->scale[0];
    transform.u[at + 1] = sine * map->scale[1];
    transform.v[at] = -sine * map->scale[0];
    transform.v[at + 1] = cosine * map->scale[1];
    return transform;
}

/* Zero without a texture, so that the white one which stands in bends no normal. */
static float strength_of(const gobo_scene_material *material, uint32_t map)
{
    return material->maps[map].texture ? material->maps[map].strength : 0;
}

static void write_block(const gobo_scene_material *material, void *memory)
{
    material_block block = {
        .alpha_cutoff = material->alpha_cutoff,
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = strength_of(material, GOBO_SCENE_MAP_NORMAL),
        .occlusion_strength = strength_of(material, GOBO_SCENE_MAP_OCCLUSION),
        .specular = material->specular,
        .clearcoat = material->clearcoat,
        .clearcoat_roughness = material->clearcoat_roughness,
        .clearcoat_normal_scale = strength_of(material, GOBO_SCENE_MAP_CLEARCOAT_NORMAL),
        .ior = material->ior > 0 ? material->ior : infinite_ior,
        .sheen_roughness = material->sheen_roughness,
        .attenuation_distance = material->attenuation_distance,
        .transmission = material->transmission,
        .thickness = material->thickness,
    };
    memcpy(block.base_color, material->base_color, sizeof block.base_color);
    memcpy(block.emissive, material->emissive, sizeof block.emissive);
    memcpy(block.specular_color, material->specular_color, sizeof block.specular_color);
    memcpy(block.sheen_color, material->sheen_color, sizeof block.sheen_color);
    memcpy(block.attenuation_color, material->attenuation_color, sizeof block.attenuation_color);
    for (uint32_t map = 0; map < GOBO_SCENE_MAP_COUNT; map++)
        block.maps[map] = transform_of(&material->maps[map]);
    memcpy(memory, &block, sizeof block);
}

static bool make_layout(gobo_device *device, const VkDescriptorSetLayoutBinding *bindings,
                        uint32_t count, VkDescriptorSetLayout *layout, gobo_error *error)
{
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count, .pBindings = bindings};
    return GOBO_VK(device, error, vkCreateDescriptorSetLayout, &info, NULL, layout);
}

bool gobo_materials_open(gobo_world *world, gobo_error *error)
{
    static const VkDescriptorSetLayoutBinding material[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, GOBO_SCENE_MAP_COUNT,
         VK_SHADER_STAGE_FRAGMENT_BIT},
    };
    static const VkDescriptorSetLayoutBinding objects = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                         VK_SHADER_STAGE_VERTEX_BIT};
    gobo_materials *materials = &world->materials;
    gobo_object_desc white = {
        .name = "white", .format = GOBO_FORMAT_RGBA8, .width = 1, .height = 1, .mips = 1};
    materials->white = gobo_object_create(world->device, &white, error);
    return materials->white &&
           gobo_object_fill(materials->white, NULL, (float[]){1, 1, 1, 1}, error) &&
           make_layout(world->device, material, GOBO_COUNT(material), &materials->layouts[0],
                       error) &&
           make_layout(world->device, &objects, 1, &materials->layouts[1], error);
}

static void destroy_retired(gobo_world *world, uint64_t completed)
{
    gobo_materials *materials = &world->materials;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < materials->retired.count; i++) {
        gobo_retired_pool retired = materials->retired.items[i];
        if (retired.last_frame <= completed)
            world->device->vk.vkDestroyDescriptorPool(world->device->handle, retired.pool, NULL);
        else
            materials->retired.items[kept++] = retired;
    }
    materials->retired.count = kept;
}

void gobo_materials_close(gobo_world *world)
{
    gobo_materials *materials = &world->materials;
    gobo_device *device = world->device;
    destroy_retired(world, UINT64_MAX);
    device->vk.vkDestroyDescriptorPool(device->handle, materials->pool, NULL);
    for (uint32_t i = 0; i < GOBO_COUNT(materials->layouts); i++)
        device->vk.vkDestroyDescriptorSetLayout(device->handle, materials->layouts[i], NULL);
    for (uint32_t i = 0; i < GOBO_SCENE_SAMPLERS; i++)
        device->vk.vkDestroySampler(device->handle, materials->samplers[i], NULL);
    gobo_textures_forget(world);
    gobo_object_release(materials->white);
    gobo_object_release(materials->blocks);
    gobo_stale_free(&materials->stale);
    free(materials->pictures.items);
    free(materials->retired.items);
    free(materials->sets.items);
    free(materials->variants.items);
}

/* Frames in flight still use the old sets, so those are replaced and not rewritten. */
static bool replace_pool(gobo_world *world, uint32_t count, gobo_error *error)
{
    gobo_materials *materials = &world->materials;
    if (materials->pool &&
        !GOBO_PUSH(materials->retired,
                   (gobo_retired_pool){materials->pool, world->device->submitted}))
        return gobo_error_memory(error);
    materials->pool = VK_NULL_HANDLE;
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         count * (GOBO_SCENE_MAP_COUNT + GOBO_INDEX_MAPS)},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1 + GOBO_INDEX_BUFFERS},
    };
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = count + 2, .poolSizeCount = GOBO_COUNT(sizes),
                                       .pPoolSizes = sizes};
    return GOBO_VK(world->device, error, vkCreateDescriptorPool, &info, NULL, &materials->pool);
}

/* A set whose first binding is a buffer, and whose second, if it has one, is `maps`. */
static bool make_set(gobo_world *world, VkDescriptorBufferInfo buffer,
                     const VkDescriptorImageInfo *maps, VkDescriptorSet *set, gobo_error *error)
{
    gobo_device *device = world->device;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        world->materials.pool, 1,
                                        &world->materials.layouts[maps ? 0 : 1]};
    if (!GOBO_VK(device, error, vkAllocateDescriptorSets, &info, set))
        return false;
    VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, *set, 0, 0, 1,
         maps ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &buffer},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, *set, 1, 0, GOBO_SCENE_MAP_COUNT,
         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, maps},
    };
    device->vk.vkUpdateDescriptorSets(device->handle, maps ? 2 : 1, writes, 0, NULL);
    return true;
}

static bool upload_all(gobo_world *world, gobo_error *error)
{
    gobo_materials *materials = &world->materials;
    uint32_t count = world->data->materials.count + 1;
    uint64_t bytes = (uint64_t)count * BLOCK_STRIDE;
    if (!GOBO_RESERVE(materials->sets, count))
        return gobo_error_memory(error);
    if (!gobo_world_reserve(world, &materials->blocks, bytes, "materials", error) ||
        !replace_pool(world, count, error))
        return false;
    unsigned char *blocks = gobo_world_write(world, materials->blocks, 0, bytes, true, error);
    if (!blocks)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorImageInfo maps[GOBO_SCENE_MAP_COUNT];
        for (uint32_t map = 0; map < GOBO_SCENE_MAP_COUNT; map++)
            if (!gobo_textures_describe(world, material_at(world, i), map, &maps[map], error))
                return false;
        VkDescriptorBufferInfo block = {materials->blocks->buffer, (uint64_t)i * BLOCK_STRIDE,
                                        sizeof(material_block)};
        write_block(material_at(world, i), blocks + block.offset);
        if (!make_set(world, block, maps, &materials->sets.items[i], error))
            return false;
    }
    materials->sets.count = count;
    return make_set(world, gobo_whole(world->objects.rows), NULL, &materials->object_set, error) &&
           gobo_index_make_set(world, error);
}

bool gobo_materials_upload(gobo_world *world, gobo_error *error)
{
    gobo_materials *materials = &world->materials;
    destroy_retired(world, world->device->completed);
    if (materials->sets_stale && !upload_all(world, error))
        return false;
    for (uint32_t i = 0; !materials->sets_stale && i < materials->stale.list.count; i++) {
        uint32_t index = materials->stale.list.items[i];
        void *block = gobo_world_write(world, materials->blocks, (uint64_t)index * BLOCK_STRIDE,
                                       sizeof(material_block), false, error);
        if (!block)
            return false;
        write_block(material_at(world, index), block);
    }
    gobo_stale_clear(&materials->stale);
    materials->sets_stale = false;
    return true;
}
