/* Puts objects in an order in which few draws and few changes of state serve them all. */
#include "vulkan/scene/store.h"

#include <string.h>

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
    return (any_above_zero(material->emissive) ? GOBO_FEATURE_EMISSIVE : 0) |
           (specular ? GOBO_FEATURE_SPECULAR : 0) |
           (material->clearcoat > 0 ? GOBO_FEATURE_CLEARCOAT : 0) |
           (any_above_zero(material->sheen_color) ? GOBO_FEATURE_SHEEN : 0) |
           (material->transmission > 0 ? GOBO_FEATURE_TRANSMISSION : 0) |
           (material->transmission > 0 && material->thickness > 0 ? GOBO_FEATURE_VOLUME : 0);
}

gobo_variant gobo_variant_of_material(const gobo_scene_material *material)
{
    gobo_variant variant = {.features = (uint8_t)features_of(material),
                            .alpha_mode = (uint8_t)material->alpha_mode,
                            .topology = GOBO_TRIANGLES};
    for (uint32_t map = 0; map < GOBO_SCENE_MAP_COUNT; map++)
        variant.maps |= material->maps[map].texture ? 1u << map : 0;
    variant.kind = material->alpha_mode == GOBO_SCENE_BLEND       ? GOBO_KIND_BLENDED
                   : variant.features & GOBO_FEATURE_TRANSMISSION ? GOBO_KIND_TRANSMISSIVE
                   : material->alpha_mode == GOBO_SCENE_MASK      ? GOBO_KIND_MASKED
                                                                  : GOBO_KIND_OPAQUE;
    return variant;
}

static gobo_variant variant_of_primitive(const gobo_world *world,
                                         const gobo_primitive_data *primitive)
{
    gobo_variant variant = world->materials.variants.items[primitive->material];
    if (primitive->topology != GOBO_SCENE_TRIANGLES) {
        variant.topology = primitive->topology == GOBO_SCENE_LINES ? GOBO_LINES : GOBO_POINTS;
        variant.features |= GOBO_FEATURE_NO_AREA | (primitive->normals ? 0 : GOBO_FEATURE_UNLIT);
    }
    return variant;
}

/* Gives every variant all the maps, and every one with a layer of shading all the layers. */
static gobo_variant widen(gobo_variant variant)
{
    const uint32_t layers = GOBO_FEATURE_SPECULAR | GOBO_FEATURE_CLEARCOAT | GOBO_FEATURE_SHEEN;
    variant.maps = (1u << GOBO_SCENE_MAP_COUNT) - 1;
    variant.features |= GOBO_FEATURE_EMISSIVE | (variant.features & layers ? layers : 0);
    return variant;
}

static uint64_t rank_of(gobo_variant variant)
{
    return (uint64_t)variant.kind << 40 | (uint64_t)variant.topology << 32 |
           (uint64_t)variant.alpha_mode << 24 | (uint64_t)variant.features << 16 | variant.maps;
}

/* Where a variant is, or belongs, among the shape's. */
static uint32_t find_variant(const gobo_world_shape *shape, gobo_variant variant)
{
    uint32_t low = 0, high = shape->variant_count;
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
    shape->variant_count = shape->offered.kinds = shape->offered.features = 0;
    for (uint32_t i = 0; i < world->data->primitives.count; i++) {
        gobo_variant variant = variant_of_primitive(world, &world->data->primitives.items[i]);
        variant = world->groups.of_primitive.items[i] = wide ? widen(variant) : variant;
        uint32_t at = find_variant(shape, variant);
        if (at < shape->variant_count && rank_of(shape->variants[at]) == rank_of(variant))
            continue;
        if (shape->variant_count == (wide ? GOBO_MOST_VARIANTS : MOST_EXACT_VARIANTS))
            return false;
        memmove(&shape->variants[at + 1], &shape->variants[at],
                (shape->variant_count++ - at) * sizeof variant);
        shape->variants[at] = variant;
        shape->offered.kinds |= variant.kind;
        shape->offered.features |= variant.features;
    }
    return true;
}

static gobo_group group_of(const gobo_world *world, uint32_t object)
{
    const gobo_instance_data *instance = &world->data->instances.items[object];
    uint32_t material = world->data->primitives.items[instance->primitive].material;
    gobo_variant variant = world->groups.of_primitive.items[instance->primitive];
    return (gobo_group){
        .variant = variant,
        .double_sided =
            world->data->materials.items[material].values.flags & GOBO_SCENE_DOUBLE_SIDED,
        .mirrored = instance->flags & GOBO_INSTANCE_MIRRORED,
        .deformed = world->geometry.deformed.items[object] != GOBO_NO_INDEX,
        .variant_index = (uint8_t)find_variant(&world->shape, variant),
        .material = material,
    };
}

static uint64_t key_of(gobo_group group)
{
    return (uint64_t)group.variant.kind << 48 | (uint64_t)group.deformed << 42 |
           (uint64_t)group.double_sided << 41 | (uint64_t)group.mirrored << 40 |
           (uint64_t)group.variant_index << 32 | group.material;
}

static void sort_objects(gobo_world *world)
{
    uint32_t count = world->data->instances.count;
    gobo_keyed *keys = world->groups.keys.items;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (gobo_keyed){world->data->instances.items[i].primitive, i};
    gobo_order(keys, world->groups.spare.items, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i].key = key_of(group_of(world, keys[i].index));
    gobo_order(keys, world->groups.spare.items, count);
}

static gobo_batch batch_of(const gobo_world *world, uint32_t object, uint32_t slot)
{
    uint32_t primitive = world->data->instances.items[object].primitive;
    const gobo_primitive_place *place = &world->geometry.places.items[primitive];
    uint32_t deformed = world->geometry.deformed.items[object];
    return (gobo_batch){
        .indexCount = world->data->primitives.items[primitive].index_count,
        .firstIndex = place->first_index,
        .vertexOffset = (int32_t)(deformed == GOBO_NO_INDEX ? place->first_vertex : deformed),
        .firstInstance = slot,
    };
}

static bool add_member(gobo_world *world, uint32_t slot)
{
    gobo_groups *groups = &world->groups;
    const gobo_keyed *keys = groups->keys.items;
    uint32_t object = keys[slot].index;
    bool new_group = !slot || keys[slot].key != keys[slot - 1].key;
    if (new_group) {
        gobo_group group = group_of(world, object);
        group.first_batch = groups->batches.count;
        if (!GOBO_PUSH(groups->groups, group))
            return false;
    }
    gobo_group *group = &groups->groups.items[groups->groups.count - 1];
    gobo_batch batch = batch_of(world, object, slot);
    if (new_group ||
        batch.vertexOffset != groups->batches.items[groups->batches.count - 1].vertexOffset) {
        if (!GOBO_PUSH(groups->batches, batch))
            return false;
        group->batch_count++;
    }
    groups->batches.items[groups->batches.count - 1].instanceCount++;
    groups->slots.items[slot] = object;
    groups->members.items[object] =
        (gobo_member){groups->groups.count - 1, groups->batches.count - 1, group->mirrored};
    groups->first_blended += group->variant.kind != GOBO_KIND_BLENDED;
    return true;
}

bool gobo_groups_arrange(gobo_world *world, gobo_error *error)
{
    gobo_groups *groups = &world->groups;
    uint32_t count = world->data->instances.count;
    groups->groups.count = groups->batches.count = groups->slots.count = groups->first_blended = 0;
    if (!GOBO_RESERVE(groups->slots, count) || !GOBO_RESERVE(groups->members, count) ||
        !GOBO_RESERVE(groups->keys, count) || !GOBO_RESERVE(groups->spare, count) ||
        !GOBO_RESERVE(groups->of_primitive, world->data->primitives.count))
        return gobo_error_memory(error);
    if (!collect_variants(world, false) && !collect_variants(world, true))
        return gobo_error_set(error, "the scene's materials need more than %d pipelines",
                              GOBO_MOST_VARIANTS);
    sort_objects(world);
    for (uint32_t slot = 0; slot < count; slot++)
        if (!add_member(world, slot))
            return gobo_error_memory(error);
    groups->slots.count = count;
    gobo_index_arrange(world);
    world->objects.order_stale = true;
    return true;
}
