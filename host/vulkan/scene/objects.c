/* Each object's row for plugins, and its transform, bounds and parts on the GPU. */
#include "vulkan/scene/store.h"

#include <string.h>

/* As in <gobo/object_row.glsl>. The buffer starts with a header, in the room of one of these. */
typedef struct stored_object {
    gobo_affine world, previous;
    float min[3];
    uint32_t stamp;
    float max[3];
    uint32_t hidden;
} stored_object;

/* As in move.comp. */
typedef struct object_move {
    gobo_affine world;
    float min[3];
    uint32_t object;
    float max[3];
    uint32_t hidden;
} object_move;

/* As in <gobo/scene_geometry.glsl>. */
typedef struct object_parts {
    uint32_t index_count, first_index, first_vertex, material;
    uint32_t flags, features, alpha_mode, corners, maps, first_texture;
} object_parts;

_Static_assert((int)GOBO_INSTANCE_HIDDEN == (int)GOBO_OBJECT_HIDDEN &&
                   (int)GOBO_INSTANCE_MIRRORED == (int)GOBO_OBJECT_MIRRORED,
               "");

bool gobo_objects_take(gobo_world *world, uint32_t object)
{
    const gobo_instance_data *instance = &world->data->instances.items[object];
    gobo_object_row *row = &world->objects.rows.items[object];
    bool turned = (row->flags ^ instance->flags) & GOBO_OBJECT_MIRRORED;
    row->flags = (row->flags & GOBO_OBJECT_DOUBLE_SIDED) | instance->flags;
    memcpy(row->min, instance->bounds.min, sizeof row->min);
    memcpy(row->max, instance->bounds.max, sizeof row->max);
    return turned;
}

bool gobo_objects_arrange(gobo_world *world, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    gobo_objects *objects = &world->objects;
    objects->rows.count = world->state.object_count = 0;
    objects->triangle_count = 0;
    if (!GOBO_RESERVE(objects->rows, data->instances.count))
        return gobo_error_memory(error);
    if (!gobo_variants_collect(world, error))
        return false;
    for (uint32_t i = 0; i < data->instances.count; i++) {
        uint32_t index = data->instances.items[i].primitive;
        const gobo_primitive_data *primitive = &data->primitives.items[index];
        const gobo_primitive_place *place = &world->geometry.places.items[index];
        uint32_t deformed = world->geometry.deformed.items[i];
        bool double_sided =
            data->materials.items[primitive->material].values.flags & GOBO_SCENE_DOUBLE_SIDED;
        objects->rows.items[i] = (gobo_object_row){
            .flags = double_sided ? GOBO_OBJECT_DOUBLE_SIDED : 0,
            .variant = place->variant,
            .material = primitive->material,
            .index_count = primitive->index_count,
            .first_index = place->first_index,
            .first_vertex = deformed == GOBO_NO_INDEX ? place->first_vertex : deformed,
        };
        gobo_objects_take(world, i);
        objects->triangle_count += primitive->index_count / 3;
    }
    objects->rows.count = world->state.object_count = data->instances.count;
    objects->parts_stale = true;
    world->state.objects = objects->rows.items;
    world->state.order_version++;
    return true;
}

static bool upload_all(gobo_world *world, gobo_error *error)
{
    uint32_t count = world->data->instances.count;
    uint64_t bytes = ((uint64_t)count + 1) * sizeof(stored_object);
    if (bytes > world->device->properties.limits.maxStorageBufferRange)
        return gobo_error_as(
            error, LIMIT, "the scene has %u objects, and this device takes %zu", count,
            world->device->properties.limits.maxStorageBufferRange / sizeof(stored_object) - 1);
    if (!gobo_world_reserve(world, &world->objects.transforms, bytes, "objects", error))
        return false;
    stored_object *rows = gobo_world_write(world, world->objects.transforms, 0, bytes, true, error);
    if (!rows)
        return false;
    const uint32_t header[sizeof *rows / sizeof(uint32_t)] = {0, count,
                                                              world->geometry.deformed_count};
    memcpy(rows++, header, sizeof header);
    for (uint32_t i = 0; i < count; i++) {
        const gobo_instance_data *instance = &world->data->instances.items[i];
        stored_object row = {instance->world, instance->world,
                             .hidden = instance->flags & GOBO_INSTANCE_HIDDEN};
        memcpy(row.min, instance->bounds.min, sizeof row.min);
        memcpy(row.max, instance->bounds.max, sizeof row.max);
        rows[i] = row;
    }
    world->objects.stamp = 0;
    return true;
}

/* With nothing stale it still runs once, to take the stamp from what moved in the last frame. */
static bool upload_moves(gobo_world *world, gobo_error *error)
{
    gobo_objects *objects = &world->objects;
    uint32_t count = objects->stale.list.count;
    if (!count && !objects->moving)
        return true;
    gobo_slice slice;
    if (!gobo_world_stage(world, GOBO_MAX(count, 1) * sizeof(object_move), false, &slice, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const gobo_instance_data *instance =
            &world->data->instances.items[objects->stale.list.items[i]];
        object_move move = {instance->world, .object = objects->stale.list.items[i],
                            .hidden = instance->flags & GOBO_INSTANCE_HIDDEN};
        memcpy(move.min, instance->bounds.min, sizeof move.min);
        memcpy(move.max, instance->bounds.max, sizeof move.max);
        ((object_move *)slice.mapped)[i] = move;
    }
    objects->moving = count && !world->jumped;
    uint32_t push[] = {count, ++objects->stamp, objects->moving};
    VkCommandBuffer commands = gobo_world_commands(world);
    if (!gobo_kernel_bind(
            world, commands, GOBO_KERNEL_MOVE,
            (VkDescriptorBufferInfo[]){gobo_whole(objects->transforms), gobo_range_of(slice)},
            error))
        return false;
    gobo_kernel_run(world, commands, GOBO_KERNEL_MOVE, push, sizeof push, GOBO_MAX(count, 1));
    return true;
}

static bool upload_parts(gobo_world *world, gobo_error *error)
{
    uint32_t count = world->objects.rows.count;
    uint64_t bytes = GOBO_MAX(count, 1) * sizeof(object_parts);
    object_parts *parts =
        gobo_world_reserve(world, &world->objects.parts, bytes, "objects' parts", error)
            ? gobo_world_write(world, world->objects.parts, 0, bytes, true, error)
            : NULL;
    for (uint32_t i = 0; parts && i < count; i++) {
        const gobo_object_row *row = &world->objects.rows.items[i];
        const gobo_variant *variant = &world->shape.variants[row->variant];
        const gobo_material_facts *material = &world->materials.facts.items[row->material];
        parts[i] = (object_parts){row->index_count,
                                  row->first_index,
                                  row->first_vertex,
                                  row->material,
                                  row->flags & ~(uint32_t)GOBO_OBJECT_HIDDEN,
                                  variant->features,
                                  variant->alpha_mode,
                                  variant->topology == GOBO_TRIANGLES ? 3
                                  : variant->topology == GOBO_LINES   ? 2
                                                                      : 1,
                                  material->variant.maps,
                                  material->first_texture};
    }
    return parts != NULL;
}

bool gobo_objects_upload(gobo_world *world, gobo_error *error)
{
    gobo_objects *objects = &world->objects;
    if (!(objects->all_stale ? upload_all(world, error) : upload_moves(world, error)) ||
        (objects->parts_stale && !upload_parts(world, error)))
        return false;
    gobo_stale_clear(&objects->stale);
    objects->all_stale = objects->parts_stale = false;
    return true;
}
