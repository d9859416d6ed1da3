#include "scene/maths.h"

#include <string.h>

typedef struct number {
    const char *name;
    size_t offset, count;
    float fallback, most; /* the least is zero */
} number;

#define NUMBER(member, count, fallback, most)                                                      \
    {                                                                                              \
#member, offsetof(gobo_scene_material, member), count, fallback, most                      \
    }

static const number numbers[] = {
    NUMBER(base_color, 4, 1, FLT_MAX),
    NUMBER(metallic, 1, 0, 1),
    NUMBER(roughness, 1, 0, 1),
    NUMBER(emissive, 3, 0, FLT_MAX),
    NUMBER(alpha_cutoff, 1, 0.5f, FLT_MAX),
    NUMBER(ior, 1, 1.5f, FLT_MAX),
    NUMBER(specular, 1, 1, 1),
    NUMBER(specular_color, 3, 1, FLT_MAX),
    NUMBER(clearcoat, 1, 0, 1),
    NUMBER(clearcoat_roughness, 1, 0, 1),
    NUMBER(sheen_color, 3, 0, 1),
    NUMBER(sheen_roughness, 1, 0, 1),
    NUMBER(transmission, 1, 0, 1),
    NUMBER(thickness, 1, 0, FLT_MAX),
    NUMBER(attenuation_color, 3, 1, 1),
    NUMBER(attenuation_distance, 1, 0, FLT_MAX),
    NUMBER(dispersion, 1, 0, FLT_MAX),
    NUMBER(iridescence, 1, 0, 1),
    NUMBER(iridescence_ior, 1, 1.3f, FLT_MAX),
    NUMBER(iridescence_thickness, 2, 0, FLT_MAX),
    NUMBER(anisotropy, 1, 0, 1),
    NUMBER(diffuse_transmission, 1, 0, 1),
    NUMBER(diffuse_transmission_color, 3, 1, 1),
};

static bool settle_numbers(gobo_scene_material *material, gobo_error *error)
{
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const number *field = &numbers[i];
        float *values = (float *)((char *)material + field->offset);
        if (!gobo_floats_within(values, field->count, FLT_MAX))
            return gobo_error_as(error, BAD_VALUE, "the material's %s is not finite", field->name);
        bool unset =
            !(material->flags & GOBO_SCENE_EXACT) && gobo_floats_are_zero(values, field->count);
        for (size_t j = 0; j < field->count; j++)
            values[j] = unset ? field->fallback : fminf(fmaxf(values[j], 0), field->most);
    }
    if (!isfinite(material->anisotropy_rotation))
        return gobo_error_as(error, BAD_VALUE, "the material's anisotropy_rotation is not finite");
    if (!(material->flags & GOBO_SCENE_EXACT) &&
        gobo_floats_are_zero(material->iridescence_thickness, 2))
        memcpy(material->iridescence_thickness, (float[]){100, 400}, sizeof(float[2]));
    material->base_color[3] = fminf(material->base_color[3], 1);
    if (material->ior != 0)
        material->ior = fmaxf(material->ior, 1);
    return true;
}

static bool settle_map(gobo_scene_map *map, bool exact, gobo_error *error)
{
    const float values[] = {map->strength, map->offset[0], map->offset[1],
                            map->scale[0], map->scale[1],  map->rotation};
    if (!gobo_floats_within(values, sizeof values / sizeof *values, FLT_MAX))
        return gobo_error_as(error, BAD_VALUE, "a number is not finite");
    if (map->uv_set > 1)
        return gobo_error_as(error, BAD_VALUE, "uv_set is %u, and must be 0 or 1", map->uv_set);
    /* A map with no texture keeps its defaults, for a caller who gets it and sets only that. */
    exact = exact && map->texture;
    if (!exact && map->strength == 0)
        map->strength = 1;
    if (!exact && gobo_floats_are_zero(map->scale, 2))
        map->scale[0] = map->scale[1] = 1;
    return true;
}

gobo_scene_material gobo_scene_default_material(void)
{
    gobo_scene_material material = {.size = sizeof material, .metallic = 1, .roughness = 1};
    settle_numbers(&material, NULL);
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++)
        settle_map(gobo_scene_map_of(&material, i), false, NULL);
    material.flags = GOBO_SCENE_EXACT;
    return material;
}

static bool read_material(gobo_scene *scene, const gobo_scene_material *theirs,
                          const char *old_name, gobo_scene_material *own, gobo_error *error)
{
    if (!gobo_scene_read_struct(own, sizeof *own, theirs, "gobo_scene_material", error) ||
        !settle_numbers(own, error))
        return false;
    if (own->alpha_mode > GOBO_SCENE_BLEND)
        return gobo_error_as(error, BAD_VALUE, "%u is not an alpha mode", own->alpha_mode);
    for (uint32_t i = 0, texture; i < GOBO_SCENE_ALL_MAPS; i++) {
        gobo_scene_map *map = gobo_scene_map_of(own, i);
        if (!gobo_scene_resolve(scene, map->texture, GOBO_SCENE_TEXTURE, true, &texture, error) ||
            !settle_map(map, own->flags & GOBO_SCENE_EXACT, error))
            return gobo_error_prefix(error, "the material's maps[%u]: ", i);
    }
    own->flags |= GOBO_SCENE_EXACT;
    return gobo_scene_keep_name(scene, &own->name, old_name, error);
}

/* A material's other colours are seen only where its base colour is. */
static uint32_t alpha_use_of(const gobo_scene_material *material, uint32_t map)
{
    if (material->alpha_mode == GOBO_SCENE_OPAQUE)
        return gobo_scene_map_is_color(map) ? GOBO_ALPHA_IGNORED : 0;
    if (map != GOBO_SCENE_MAP_BASE_COLOR)
        return 0;
    return material->alpha_mode == GOBO_SCENE_MASK ? GOBO_ALPHA_MASKS : GOBO_ALPHA_BLENDS;
}

static void note_uses(gobo_scene *scene, const gobo_scene_material *material)
{
    gobo_scene_data *data = &scene->data;
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++) {
        if (!gobo_scene_map_of(material, i)->texture)
            continue;
        uint32_t texture = gobo_scene_index(gobo_scene_map_of(material, i)->texture);
        gobo_image_data *image =
            &data->images.items[gobo_scene_index(data->textures.items[texture].image)];
        uint32_t uses = gobo_scene_map_is_color(i) ? GOBO_IMAGE_AS_COLOR : GOBO_IMAGE_AS_DATA;
        if (i == GOBO_SCENE_MAP_NORMAL || i == GOBO_SCENE_MAP_CLEARCOAT_NORMAL)
            uses |= GOBO_IMAGE_AS_NORMAL;
        uint32_t alpha_use = alpha_use_of(material, i);
        if (alpha_use & ~image->alpha_uses & GOBO_ALPHA_MASKS)
            image->cutoff = material->alpha_cutoff / fmaxf(material->base_color[3], FLT_MIN);
        if (uses & ~image->uses || alpha_use & ~image->alpha_uses)
            image->version = data->version + 1;
        image->uses |= uses;
        image->alpha_uses |= alpha_use;
    }
}

gobo_scene_id gobo_scene_add_material(gobo_scene *scene, const gobo_scene_material *material,
                                      gobo_error *error)
{
    gobo_material_data added = {.version = scene->data.version + 1};
    if (!read_material(scene, material, NULL, &added.values, error))
        return 0;
    if (!GOBO_PUSH(scene->data.materials, added))
        return gobo_error_memory(error);
    note_uses(scene, &added.values);
    scene->restructured = true;
    return gobo_scene_make_id(scene, GOBO_SCENE_MATERIAL, scene->data.materials.count - 1);
}

static bool same_structure(const gobo_scene_material *a, const gobo_scene_material *b)
{
    for (uint32_t i = 0; i < GOBO_SCENE_ALL_MAPS; i++)
        if (gobo_scene_map_of(a, i)->texture != gobo_scene_map_of(b, i)->texture)
            return false;
    return a->flags == b->flags && a->alpha_mode == b->alpha_mode &&
           (a->transmission > 0) == (b->transmission > 0) &&
           (a->anisotropy > 0) == (b->anisotropy > 0);
}

const gobo_scene_map *gobo_scene_normal_map(const gobo_scene_material *material)
{
    const gobo_scene_map *base = &material->maps[GOBO_SCENE_MAP_NORMAL];
    const gobo_scene_map *coat = &material->maps[GOBO_SCENE_MAP_CLEARCOAT_NORMAL];
    const gobo_scene_map *brushed = material->anisotropy > 0 ? &material->anisotropy_map : NULL;
    return base->texture ? base : coat->texture ? coat : brushed;
}

bool gobo_scene_set_material(gobo_scene *scene, gobo_scene_id id,
                             const gobo_scene_material *material, gobo_error *error)
{
    uint32_t index;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_MATERIAL, false, &index, error))
        return false;
    gobo_material_data *own = &scene->data.materials.items[index];
    gobo_scene_material values;
    if (!read_material(scene, material, own->values.name, &values, error) ||
        !gobo_scene_touch(scene, &scene->dirty_materials, index, &own->version, error))
        return false;
    if (!same_structure(&own->values, &values)) {
        const gobo_scene_map *normal_map = gobo_scene_normal_map(&values);
        scene->restructured = true;
        if (normal_map && !gobo_scene_add_tangents(scene, index, normal_map->uv_set, error))
            return false;
        note_uses(scene, &values);
    }
    own->values = values;
    return true;
}

bool gobo_scene_get_material(const gobo_scene *scene, gobo_scene_id id,
                             gobo_scene_material *material, gobo_error *error)
{
    uint32_t index;
    gobo_scene_material unused;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_MATERIAL, false, &index, error) ||
        !gobo_scene_read_struct(&unused, sizeof unused, material, "gobo_scene_material", error))
        return false;
    gobo_struct_write(material, &scene->data.materials.items[index].values, sizeof unused);
    return true;
}
