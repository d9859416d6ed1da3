/* Each object's transform and bounds on the GPU, and the draws that cover them all. */
#include "vulkan/scene/store.h"

#include <string.h>

/* As in object.glsl. The buffer starts with the frame's stamp, in the room of one row. */
typedef struct object_row {
    gobo_affine world, previous;
    float min[3];
    uint32_t stamp;
    float max[3];
    uint32_t hidden;
} object_row;

/* As in move.comp. */
typedef struct object_move {
    gobo_affine world;
    float min[3];
    uint32_t object;
    float max[3];
    uint32_t hidden;
} object_move;

static bool upload_all(gobo_world *world, gobo_error *error)
{
    uint32_t count = world->data->instances.count;
    uint64_t bytes = ((uint64_t)count + 1) * sizeof(object_row);
    if (bytes > world->device->properties.limits.maxStorageBufferRange)
        return gobo_error_set(
            error, "the scene has %u objects, and this device takes %zu", count,
            world->device->properties.limits.maxStorageBufferRange / sizeof(object_row) - 1);
    if (!gobo_world_reserve(world, &world->objects.rows, bytes, "objects", error))
        return false;
    object_row *rows = gobo_world_write(world, world->objects.rows, 0, bytes, true, error);
    if (!rows)
        return false;
    *rows++ = (object_row){0};
    for (uint32_t i = 0; i < count; i++) {
        const gobo_instance_data *instance = &world->data->instances.items[i];
        object_row row = {instance->world, instance->world,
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
    objects->moving = count && !(world->engine->runtime.frame_block.flags & GOBO_FRAME_CUT);
    uint32_t push[] = {count, ++objects->stamp, objects->moving};
    VkCommandBuffer commands = gobo_world_commands(world);
    if (!gobo_kernel_bind(
            world, commands, GOBO_KERNEL_MOVE,
            (VkDescriptorBufferInfo[]){gobo_whole(objects->rows), gobo_range_of(slice)}, error))
        return false;
    gobo_kernel_run(world, commands, GOBO_KERNEL_MOVE, push, sizeof push, GOBO_MAX(count, 1), 1);
    return true;
}

static bool upload_array(gobo_world *world, gobo_object **buffer, const void *items, uint64_t bytes,
                         const char *name, gobo_error *error)
{
    if (!gobo_world_reserve(world, buffer, bytes, name, error))
        return false;
    void *memory = bytes ? gobo_world_write(world, *buffer, 0, bytes, true, error) : NULL;
    if (memory)
        memcpy(memory, items, (size_t)bytes);
    return memory || !bytes;
}

bool gobo_objects_upload(gobo_world *world, gobo_error *error)
{
    gobo_objects *objects = &world->objects;
    const gobo_groups *groups = &world->groups;
    if (!(objects->all_stale ? upload_all(world, error) : upload_moves(world, error)))
        return false;
    if (objects->order_stale &&
        (!upload_array(world, &objects->slots, groups->slots.items,
                       groups->slots.count * sizeof(uint32_t), "slots", error) ||
         !upload_array(world, &objects->batches, groups->batches.items,
                       groups->batches.count * sizeof(gobo_batch), "draws", error) ||
         !gobo_index_upload(world, error)))
        return false;
    gobo_stale_clear(&objects->stale);
    objects->all_stale = objects->order_stale = false;
    return true;
}
