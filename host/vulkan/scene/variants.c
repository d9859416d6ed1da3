/* The few variants that tell a build which pipelines its scene needs. */
#include "vulkan/scene/store.h"

#include <string.h>

_Static_assert((int)GOBO_SCENE_ALL_MAPS == (int)GOBO_MAP_COUNT &&
                   (int)GOBO_SCENE_BLEND == (int)GOBO_ALPHA_BLEND,
               "the SDK and the embedding API number these alike");

/* Beyond this many, variants share pipelines that can do more than each needs. */
enum {
    MOST_EXACT_VARIANTS = 64
};

static bool any_above_zero(const float color[3])
{
    return color[0] > 0 || color[1] > 0 || color[2] > 0;
}

static uint32_t features_of(const gobo_scene_material *material)
{
    const float *tint = material->specular_color;
    if (material->flags & GOBO_SCENE_UNLIT)
        return GOBO_FEATURE_UNLIT;
    bool specular = material->ior != 1.5f || material->specular != 1 || tint[0] != 1 ||
                    tint[1] != 1 || tint[2] != 1 ||
                    material->maps[GOBO_SCENE_MAP_SPECULAR].texture ||
                    material->maps[GOBO_SCENE_MAP_SPECULAR_COLOR].texture;
    bool transmits = material->transmission > 0, scatters = material->diffuse_transmission > 0;
    bool volume = (transmits || scatters) && material->thickness > 0;
    return (any_above_zero(material->emissive) ? GOBO_FEATURE_EMISSIVE : 0) |
           (specular ? GOBO_FEATURE_SPECULAR : 0) |
           (material->clearcoat > 0 ? GOBO_FEATURE_CLEARCOAT : 0) |
           (any_above_zero(material->sheen_color) ? GOBO_FEATURE_SHEEN : 0) |
           (transmits ? GOBO_FEATURE_TRANSMISSION : 0) | (volume ? GOBO_FEATURE_VOLUME : 0) |
           (transmits && volume && material->dispersion > 0 ? GOBO_FEATURE_DISPERSION : 0) |
           (material->iridescence > 0 ? GOBO_FEATURE_IRIDESCENCE : 0) |
           (material->anisotropy > 0 ? GOBO_FEATURE_ANISOTROPY : 0) |
           (scatters ? GOBO_FEATURE_DIFFUSE_TRANSMISSION : 0);
}

gobo_variant gobo_variant_of_material(const gobo_scene_material *material)
{
    gobo_variant variant = {.features = features_of(material),
                            .alpha_mode = material->alpha_mode,
                            .topology = GOBO_TRIANGLES};
    for (uint32_t map = 0; map < GOBO_SCENE_ALL_MAPS; map++)
        variant.maps |= gobo_scene_map_of(material, map)->texture ? 1u << map : 0;
    variant.kind = material->alpha_mode == GOBO_SCENE_BLEND       ? GOBO_KIND_BLENDED
                   : variant.features & GOBO_FEATURE_TRANSMISSION ? GOBO_KIND_TRANSMISSIVE
                   : material->alpha_mode == GOBO_SCENE_MASK      ? GOBO_KIND_MASKED
                                                                  : GOBO_KIND_OPAQUE;
    return variant;
}

/* Gives every variant all the maps, and every one with a layer of shading all the layers. */
static gobo_variant widen(gobo_variant variant)
{
    variant.maps = (1u << GOBO_SCENE_ALL_MAPS) - 1;
    variant.features |=
        GOBO_FEATURE_EMISSIVE | (variant.features & GOBO_FEATURE_LAYERS ? GOBO_FEATURE_LAYERS : 0);
    return variant;
}

static gobo_variant variant_of_primitive(const gobo_world *world, uint32_t index, bool wide)
{
    const gobo_primitive_data *primitive = &world->data->primitives.items[index];
    gobo_variant variant = world->materials.facts.items[primitive->material].variant;
    if (primitive->topology != GOBO_SCENE_TRIANGLES) {
        variant.topology = primitive->topology == GOBO_SCENE_LINES ? GOBO_LINES : GOBO_POINTS;
        variant.features |= GOBO_FEATURE_NO_AREA | (primitive->normals ? 0 : GOBO_FEATURE_UNLIT);
    }
    return wide ? widen(variant) : variant;
}

static uint64_t rank_of(gobo_variant variant)
{
    return (uint64_t)variant.kind << 56 | (uint64_t)variant.topology << 52 |
           (uint64_t)variant.alpha_mode << 48 | (uint64_t)variant.features << 32 | variant.maps;
}

/* Where a variant is, or belongs, among the shape's. */
static uint32_t find_variant(const gobo_world_shape *shape, gobo_variant variant)
{
    uint32_t low = 0, high = shape->offered.variant_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (rank_of(shape->variants[middle]) < rank_of(variant))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Of every primitive, drawn or not, so that adding and removing nodes seldom needs a new build. */
static bool collect_variants(gobo_world *world, bool wide)
{
    gobo_world_shape *shape = &world->shape;
    memset(shape->variants, 0, sizeof shape->variants);
    shape->offered.variant_count = shape->offered.kinds = shape->offered.features = 0;
    for (uint32_t i = 0; i < world->data->primitives.count; i++) {
        gobo_variant variant = variant_of_primitive(world, i, wide);
        uint32_t at = find_variant(shape, variant);
        if (at < shape->offered.variant_count && rank_of(shape->variants[at]) == rank_of(variant))
            continue;
        if (shape->offered.variant_count == (wide ? GOBO_MOST_VARIANTS : MOST_EXACT_VARIANTS))
            return false;
        memmove(&shape->variants[at + 1], &shape->variants[at],
                (shape->offered.variant_count++ - at) * sizeof variant);
        shape->variants[at] = variant;
        shape->offered.kinds |= variant.kind;
        shape->offered.features |= variant.features;
    }
    return true;
}

bool gobo_variants_collect(gobo_world *world, gobo_error *error)
{
    bool wide = !collect_variants(world, false);
    if (wide && !collect_variants(world, true))
        return gobo_error_as(error, LIMIT, "the scene's materials need more than %d pipelines",
                             GOBO_MOST_VARIANTS);
    for (uint32_t i = 0; i < world->data->primitives.count; i++)
        world->geometry.places.items[i].variant =
            find_variant(&world->shape, variant_of_primitive(world, i, wide));
    return true;
}
