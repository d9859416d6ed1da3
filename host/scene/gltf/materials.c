#include "scene/gltf/reader.h"

#include <string.h>

/* A key of the material, of its pbrMetallicRoughness, or of one of its extensions. */
typedef struct field {
    const char *group, *key;
    size_t offset; /* in gobo_scene_material */
    uint32_t count;
} field;

#define PBR "pbrMetallicRoughness"
#define KHR(name) "KHR_materials_" #name
#define AT(member) offsetof(gobo_scene_material, member)

static const field factors[] = {
    {PBR, "baseColorFactor", AT(base_color), 4},
    {PBR, "metallicFactor", AT(metallic), 1},
    {PBR, "roughnessFactor", AT(roughness), 1},
    {NULL, "emissiveFactor", AT(emissive), 3},
    {NULL, "alphaCutoff", AT(alpha_cutoff), 1},
    {KHR(ior), "ior", AT(ior), 1},
    {KHR(specular), "specularFactor", AT(specular), 1},
    {KHR(specular), "specularColorFactor", AT(specular_color), 3},
    {KHR(clearcoat), "clearcoatFactor", AT(clearcoat), 1},
    {KHR(clearcoat), "clearcoatRoughnessFactor", AT(clearcoat_roughness), 1},
    {KHR(sheen), "sheenColorFactor", AT(sheen_color), 3},
    {KHR(sheen), "sheenRoughnessFactor", AT(sheen_roughness), 1},
    {KHR(transmission), "transmissionFactor", AT(transmission), 1},
    {KHR(volume), "thicknessFactor", AT(thickness), 1},
    {KHR(volume), "attenuationColor", AT(attenuation_color), 3},
    {KHR(volume), "attenuationDistance", AT(attenuation_distance), 1},
};

static const field maps[GOBO_SCENE_MAP_COUNT] = {
    [GOBO_SCENE_MAP_BASE_COLOR] = {PBR, "baseColorTexture"},
    [GOBO_SCENE_MAP_METALLIC_ROUGHNESS] = {PBR, "metallicRoughnessTexture"},
    [GOBO_SCENE_MAP_NORMAL] = {NULL, "normalTexture"},
    [GOBO_SCENE_MAP_OCCLUSION] = {NULL, "occlusionTexture"},
    [GOBO_SCENE_MAP_EMISSIVE] = {NULL, "emissiveTexture"},
    [GOBO_SCENE_MAP_SPECULAR] = {KHR(specular), "specularTexture"},
    [GOBO_SCENE_MAP_SPECULAR_COLOR] = {KHR(specular), "specularColorTexture"},
    [GOBO_SCENE_MAP_CLEARCOAT] = {KHR(clearcoat), "clearcoatTexture"},
    [GOBO_SCENE_MAP_CLEARCOAT_ROUGHNESS] = {KHR(clearcoat), "clearcoatRoughnessTexture"},
    [GOBO_SCENE_MAP_CLEARCOAT_NORMAL] = {KHR(clearcoat), "clearcoatNormalTexture"},
    [GOBO_SCENE_MAP_SHEEN_COLOR] = {KHR(sheen), "sheenColorTexture"},
    [GOBO_SCENE_MAP_SHEEN_ROUGHNESS] = {KHR(sheen), "sheenRoughnessTexture"},
    [GOBO_SCENE_MAP_TRANSMISSION] = {KHR(transmission), "transmissionTexture"},
    [GOBO_SCENE_MAP_THICKNESS] = {KHR(volume), "thicknessTexture"},
};

static gltf_at find_group(const gltf_at *at, const char *group, gltf_at *holder)
{
    if (!group)
        return *at;
    return !strcmp(group, PBR) ? gltf_object(at, group) : gltf_extension(at, group, holder);
}

static void read_factors(const gltf_at *at, gobo_scene_material *material)
{
    gltf_at holder;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        gltf_at group = find_group(at, factors[i].group, &holder);
        float *values = (float *)((char *)material + factors[i].offset);
        if (factors[i].count == 1)
            *values = gltf_float(&group, factors[i].key, *values);
        else
            gltf_floats(&group, factors[i].key, values, factors[i].count);
    }
    gltf_at emissive = gltf_extension(at, KHR(emissive_strength), &holder);
    for (int i = 0; i < 3; i++)
        material->emissive[i] *= gltf_float(&emissive, "emissiveStrength", 1);
}

/* It leaves the file's own number in uv_set. */
static void read_map(const gltf_at *material, uint32_t which, gobo_scene_map *map)
{
    gltf_at holder, inner_holder, group = find_group(material, maps[which].group, &holder);
    gltf_at at = gltf_object(&group, maps[which].key);
    map->texture = at.json ? gltf_get_texture(&at) : 0;
    if (!map->texture)
        return;
    gltf_at transform = gltf_extension(&at, "KHR_texture_transform", &inner_holder);
    map->strength = gltf_float(&at, which == GOBO_SCENE_MAP_OCCLUSION ? "strength" : "scale", 1);
    map->uv_set = gltf_whole(&transform, "texCoord", gltf_whole(&at, "texCoord", 0));
    map->rotation = gltf_float(&transform, "rotation", 0);
    gltf_floats(&transform, "offset", map->offset, 2);
    gltf_floats(&transform, "scale", map->scale, 2);
}

/* Sets 0 and 1 keep their places, and a higher one takes a place that is left. */
static void assign_uv_sets(const gltf_at *at, gobo_scene_material *material, uint32_t sets[2])
{
    bool taken[2] = {false, false};
    for (uint32_t i = 0; i < GOBO_SCENE_MAP_COUNT; i++)
        if (material->maps[i].texture && material->maps[i].uv_set < 2)
            taken[material->maps[i].uv_set] = true;
    for (uint32_t i = 0; i < GOBO_SCENE_MAP_COUNT; i++) {
        gobo_scene_map *map = &material->maps[i];
        if (map->uv_set < 2)
            continue;
        uint32_t place = !taken[1] || sets[1] == map->uv_set;
        if (taken[place] && sets[place] != map->uv_set)
            gltf_warn(at, NULL,
                      "a material is limited to two UV sets; %s reads TEXCOORD_%u instead",
                      maps[i].key, sets[place]);
        else
            sets[place] = map->uv_set;
        taken[place] = true;
        map->uv_set = place;
    }
}

static void read_material(const gltf_at *at, gltf_material *out)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    gobo_scene_material material = gobo_scene_default_material();
    gltf_at holder;
    material.name = gltf_string(at, "name");
    material.alpha_mode = gltf_choice(at, "alphaMode", alpha_modes);
    if (gltf_bool(at, "doubleSided", false))
        material.flags |= GOBO_SCENE_DOUBLE_SIDED;
    if (gltf_extension(at, KHR(unlit), &holder).json)
        material.flags |= GOBO_SCENE_UNLIT;
    read_factors(at, &material);
    for (uint32_t i = 0; i < GOBO_SCENE_MAP_COUNT; i++)
        read_map(at, i, &material.maps[i]);
    /* The factor of an emissive texture is nearly always 1, which alone would glow white. */
    if (gltf_has(at, "emissiveTexture") && !material.maps[GOBO_SCENE_MAP_EMISSIVE].texture)
        memset(material.emissive, 0, sizeof material.emissive);
    assign_uv_sets(at, &material, out->uv_sets);
    gobo_error error;
    out->id = gobo_scene_add_material(at->reader->scene, &material, &error);
    if (out->id)
        at->reader->scene->data.materials.items[gobo_scene_index(out->id)].extras =
            json_incref(json_object_get(at->json, "extras"));
    else
        gltf_report_error(at, NULL, &error);
}

gltf_material gltf_get_material(const gltf_at *at)
{
    gltf_material material = {gobo_scene_make_id(at->reader->scene, GOBO_SCENE_MATERIAL, 0),
                              {0, 1}};
    uint32_t index = gltf_index(at, "material", "materials");
    if (index == GOBO_NO_INDEX)
        return material;
    gltf_material *known = &at->reader->materials[index];
    if (!known->id) {
        gltf_at own = gltf_item(&at->reader->root, "materials", index);
        read_material(&own, &material);
        *known = material;
    }
    return *known;
}
