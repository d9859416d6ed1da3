#include "scene/gltf/reader.h"

#include <string.h>

/* A key of the material, of its pbrMetallicRoughness, or of one of its extensions. */
typedef struct field {
    const char *group, *key;
    size_t offset; /* in gobo_material_data */
    uint32_t count;
} field;

#define PBR "pbrMetallicRoughness"
#define KHR(name) "KHR_materials_" #name
#define AT(member) offsetof(gobo_material_data, values.member)

static const field factors[] = {
    {PBR, "baseColorFactor", AT(base_color), 4},
    {PBR, "metallicFactor", AT(metallic), 1},
    {PBR, "roughnessFactor", AT(roughness), 1},
    {NULL, "emissiveFactor", offsetof(gobo_material_data, glow), 3},
    {KHR(emissive_strength), "emissiveStrength", offsetof(gobo_material_data, glow[3]), 1},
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
    {KHR(dispersion), "dispersion", AT(dispersion), 1},
    {KHR(iridescence), "iridescenceFactor", AT(iridescence), 1},
    {KHR(iridescence), "iridescenceIor", AT(iridescence_ior), 1},
    {KHR(iridescence), "iridescenceThicknessMinimum", AT(iridescence_thickness[0]), 1},
    {KHR(iridescence), "iridescenceThicknessMaximum", AT(iridescence_thickness[1]), 1},
    {KHR(anisotropy), "anisotropyStrength", AT(anisotropy), 1},
    {KHR(anisotropy), "anisotropyRotation", AT(anisotropy_rotation), 1},
    {KHR(diffuse_transmission), "diffuseTransmissionFactor", AT(diffuse_transmission), 1},
    {KHR(diffuse_transmission), "diffuseTransmissionColorFactor", AT(diffuse_transmission_color),
     3},
};

static const field maps[GOBO_SCENE_ALL_MAPS] = {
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
    [GOBO_SCENE_MAP_IRIDESCENCE] = {KHR(iridescence), "iridescenceTexture"},
    [GOBO_SCENE_MAP_IRIDESCENCE_THICKNESS] = {KHR(iridescence), "iridescenceThicknessTexture"},
    [GOBO_SCENE_MAP_ANISOTROPY] = {KHR(anisotropy), "anisotropyTexture"},
    [GOBO_SCENE_MAP_DIFFUSE_TRANSMISSION] = {KHR(diffuse_transmission),
                                             "diffuseTransmissionTexture"},
    [GOBO_SCENE_MAP_DIFFUSE_TRANSMISSION_COLOR] = {KHR(diffuse_transmission),
                                                   "diffuseTransmissionColorTexture"},
};

static gltf_at find_group(const gltf_at *at, const char *group, gltf_at *holder)
{
    if (!group)
        return *at;
    return !strcmp(group, PBR) ? gltf_object(at, group) : gltf_extension(at, group, holder);
}

static void read_factors(const gltf_at *at, gobo_material_data *material)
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
    for (int i = 0; i < 3; i++)
        material->values.emissive[i] = material->glow[i] * material->glow[3];
}

static const char *strength_key(const field *map)
{
    return map == &maps[GOBO_SCENE_MAP_OCCLUSION] ? "strength" : "scale";
}

/* It leaves the file's own number in uv_set. */
static void read_map(const gltf_at *material, const field *place, gobo_scene_map *map)
{
    gltf_at holder, inner_holder, group = find_group(material, place->group, &holder);
    gltf_at at = gltf_object(&group, place->key);
    map->texture = at.json ? gltf_get_texture(&at) : 0;
    if (!map->texture)
        return;
    gltf_at transform = gltf_extension(&at, "KHR_texture_transform", &inner_holder);
    map->strength = gltf_float(&at, strength_key(place), 1);
    map->uv_set = gltf_whole(&transform, "texCoord", gltf_whole(&at, "texCoord", 0));
    map->rotation = gltf_float(&transform, "rotation", 0);
    gltf_floats(&transform, "offset", map->offset, 2);
    gltf_floats(&transform, "scale", map->scale, 2);
}

/* A dielectric with an infinite ior reflects exactly its specular colour. The extension takes the
 * place of pbrMetallicRoughness, which is there for readers that lack it. */
static void read_specular_glossiness(const gltf_at *at, gobo_scene_material *material)
{
    static const field diffuse = {KHR(pbrSpecularGlossiness), "diffuseTexture"};
    static const field specular = {KHR(pbrSpecularGlossiness), "specularGlossinessTexture"};
    gltf_at holder, group = find_group(at, diffuse.group, &holder);
    memcpy(material->base_color, (float[]){1, 1, 1, 1}, sizeof material->base_color);
    gltf_floats(&group, "diffuseFactor", material->base_color, 4);
    gltf_floats(&group, "specularFactor", material->specular_color, 3);
    material->roughness = 1 - gltf_float(&group, "glossinessFactor", 1);
    material->metallic = material->ior = 0;
    material->flags |= GOBO_SCENE_GLOSS_IN_ALPHA;
    read_map(at, &diffuse, &material->maps[GOBO_SCENE_MAP_BASE_COLOR]);
    read_map(at, &specular, &material->maps[GOBO_SCENE_MAP_SPECULAR_COLOR]);
}

/* Sets 0 and 1 keep their places, and a higher one takes a place that is left. */
static void assign_uv_sets(const gltf_at *at, gobo_scene_material *material, uint32_t sets[2])
{
    bool taken[2] = {false, false};
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++)
        if (gobo_scene_map_of(material, i)->texture && gobo_scene_map_of(material, i)->uv_set < 2)
            taken[gobo_scene_map_of(material, i)->uv_set] = true;
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++) {
        gobo_scene_map *map = gobo_scene_map_of(material, i);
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
    gobo_material_data read = {.values = gobo_scene_default_material(), .glow[3] = 1};
    read_factors(at, &read);
    gobo_scene_material material = read.values;
    gltf_at holder;
    material.name = gltf_string(at, "name");
    material.alpha_mode = gltf_choice(at, "alphaMode", alpha_modes);
    if (gltf_bool(at, "doubleSided", false))
        material.flags |= GOBO_SCENE_DOUBLE_SIDED;
    if (gltf_extension(at, KHR(unlit), &holder).json)
        material.flags |= GOBO_SCENE_UNLIT;
    bool is_glossy = gltf_extension(at, KHR(pbrSpecularGlossiness), &holder).json != NULL;
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++)
        if (!is_glossy || i > GOBO_SCENE_MAP_METALLIC_ROUGHNESS)
            read_map(at, &maps[i], gobo_scene_map_of(&material, i));
    if (is_glossy)
        read_specular_glossiness(at, &material);
    /* The factor of an emissive texture is nearly always 1, which alone would glow white. */
    if (gltf_has(at, "emissiveTexture") && !material.maps[GOBO_SCENE_MAP_EMISSIVE].texture)
        memset(material.emissive, 0, sizeof material.emissive);
    assign_uv_sets(at, &material, out->uv_sets);
    gobo_error error;
    out->id = gobo_scene_add_material(at->reader->scene, &material, &error);
    if (!out->id) {
        gltf_report_error(at, NULL, &error);
        return;
    }
    gobo_material_data *added = &at->reader->scene->data.materials.items[gobo_scene_index(out->id)];
    added->extras = json_incref(json_object_get(at->json, "extras"));
    memcpy(added->glow, read.glow, sizeof added->glow);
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

static const char *after_field(const char *pointer, const field *it)
{
    if (it->group && strcmp(it->group, PBR) != 0)
        pointer = gltf_pointer_after(pointer, "extensions");
    return gltf_pointer_after(it->group ? gltf_pointer_after(pointer, it->group) : pointer,
                              it->key);
}

static bool aim(const char *pointer, const field *it, size_t base, gobo_channel *channel)
{
    const char *rest = after_field(pointer, it);
    channel->path = GOBO_PATH_MATERIAL;
    channel->offset = (uint32_t)(base + it->offset);
    channel->width = it->count;
    return rest && !*rest;
}

bool gltf_aim_at_material(const char *pointer, gobo_channel *channel)
{
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        if (aim(pointer, &factors[i], 0, channel))
            return true;
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++) {
        const field of_map[] = {
            {NULL, strength_key(&maps[i]), offsetof(gobo_scene_map, strength), 1},
            {"KHR_texture_transform", "offset", offsetof(gobo_scene_map, offset), 2},
            {"KHR_texture_transform", "scale", offsetof(gobo_scene_map, scale), 2},
            {"KHR_texture_transform", "rotation", offsetof(gobo_scene_map, rotation), 1},
        };
        for (size_t j = 0; j < sizeof of_map / sizeof *of_map; j++)
            if (aim(after_field(pointer, &maps[i]), &of_map[j],
                    offsetof(gobo_material_data, values) + gobo_scene_map_offset(i), channel))
                return true;
    }
    return false;
}
