/* glTF materials as <gobo/material.glsl> reads them. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(gobo_material_values) <= GOBO_MATERIAL_STRIDE, "");

static const float infinite_ior = 1e6f;

static gobo_map_transform transform_of(const gobo_scene_data *data, const gobo_scene_map *map)
{
    gobo_map_transform transform = {.offset = {map->offset[0], map->offset[1]}};
    if (map->texture) {
        const gobo_scene_texture *texture = &data->textures.items[gobo_scene_index(map->texture)];
        transform.offset[2] = (float)texture->wrap_u;
        transform.offset[3] = (float)texture->wrap_v;
    }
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
    return gobo_scene_map_of(material, map)->texture ? gobo_scene_map_of(material, map)->strength
                                                     : 0;
}

static void write_block(const gobo_scene_data *data, const gobo_scene_material *material,
                        void *memory)
{
    gobo_material_values block = {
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
        .dispersion = material->dispersion,
        .gloss_in_alpha = (material->flags & GOBO_SCENE_GLOSS_IN_ALPHA) ? 1.0f : 0.0f,
        .iridescence = material->iridescence,
        .iridescence_ior = material->iridescence_ior,
        .iridescence_thickness = {material->iridescence_thickness[0],
                                  material->iridescence_thickness[1]},
        .diffuse_transmission = material->diffuse_transmission,
        .anisotropy_direction = {cosf(material->anisotropy_rotation),
                                 sinf(material->anisotropy_rotation)},
        .anisotropy = material->anisotropy,
        .anisotropy_is_mapped = material->anisotropy_map.texture ? 1.0f : 0.0f,
    };
    memcpy(block.base_color, material->base_color, sizeof block.base_color);
    memcpy(block.emissive, material->emissive, sizeof block.emissive);
    memcpy(block.specular_color, material->specular_color, sizeof block.specular_color);
    memcpy(block.sheen_color, material->sheen_color, sizeof block.sheen_color);
    memcpy(block.attenuation_color, material->attenuation_color, sizeof block.attenuation_color);
    memcpy(block.diffuse_transmission_color, material->diffuse_transmission_color,
           sizeof block.diffuse_transmission_color);
    for (uint32_t map = 0; map < GOBO_SCENE_ALL_MAPS; map++)
        block.maps[map] = transform_of(data, gobo_scene_map_of(material, map));
    memcpy(memory, &block, sizeof block);
}

bool gobo_materials_open(gobo_world *world, gobo_error *error)
{
    gobo_object_desc white = {
        .name = "white", .format = GOBO_FORMAT_RGBA8, .width = 1, .height = 1, .mips = 1};
    world->materials.white = gobo_object_create(world->device, &white, error);
    return world->materials.white &&
           gobo_object_fill(world->materials.white, NULL, (float[]){1, 1, 1, 1}, error);
}

void gobo_materials_close(gobo_world *world)
{
    gobo_materials *materials = &world->materials;
    for (uint32_t i = 0; i < GOBO_SCENE_SAMPLERS; i++)
        world->device->vk.vkDestroySampler(world->device->handle, materials->samplers[i], NULL);
    gobo_textures_forget(world);
    gobo_object_release(materials->white);
    gobo_object_release(materials->blocks);
    gobo_object_release(materials->previous.buffer);
    gobo_stale_free(&materials->stale);
    free(materials->pictures.items);
    free(materials->facts.items);
}

/* Uploads `count` materials from `first` on. */
static bool upload_run(gobo_world *world, uint32_t first, uint32_t count, bool once,
                       gobo_error *error)
{
    unsigned char *blocks =
        gobo_world_write(world, world->materials.blocks, (uint64_t)first * GOBO_MATERIAL_STRIDE,
                         (uint64_t)count * GOBO_MATERIAL_STRIDE, once, error);
    for (uint32_t i = 0; blocks && i < count; i++)
        write_block(world->data, &world->data->materials.items[first + i].values,
                    blocks + (size_t)i * GOBO_MATERIAL_STRIDE);
    return blocks != NULL;
}

bool gobo_materials_upload(gobo_world *world, gobo_error *error)
{
    gobo_materials *materials = &world->materials;
    const gobo_index_list *stale = &materials->stale.list;
    uint32_t count = world->data->materials.count;
    bool all = world->sets.stale;
    gobo_last_frame_keep(world, &materials->previous, materials->blocks, all || stale->count);
    if (all && (!gobo_world_reserve(world, &materials->blocks,
                                    (uint64_t)GOBO_MAX(count, 1) * GOBO_MATERIAL_STRIDE,
                                    "materials", error) ||
                (count && !upload_run(world, 0, count, true, error))))
        return false;
    for (uint32_t i = 0; !all && i < stale->count; i++)
        if (!upload_run(world, stale->items[i], 1, false, error))
            return false;
    gobo_stale_clear(&materials->stale);
    return gobo_last_frame_settle(world, &materials->previous, materials->blocks, error);
}
