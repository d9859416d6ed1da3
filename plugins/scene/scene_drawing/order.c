/* Puts objects in an order in which few draws and few changes of state serve them all. */
#include "drawing.h"

#include <stdlib.h>

void order_free(object_order *order)
{
    free(order->slots);
    free(order->members);
    free(order->groups);
    free(order->batches);
    free(order->keys);
    *order = (object_order){.serial = order->serial};
}

/* Of the groups and batches, only the pages that are used ever get memory. */
static bool reserve(object_order *order, uint32_t count)
{
    if (count <= order->capacity && order->keys)
        return true;
    order_free(order);
    size_t capacity = (size_t)count + count / 2 + FEW_OBJECTS;
    order->slots = malloc(capacity * sizeof *order->slots);
    order->members = malloc(capacity * sizeof *order->members);
    order->groups = malloc(capacity * sizeof *order->groups);
    order->batches = malloc(capacity * sizeof *order->batches);
    order->keys = malloc(2 * capacity * sizeof *order->keys);
    bool made = order->slots && order->members && order->groups && order->batches && order->keys;
    order->capacity = made ? (uint32_t)capacity : 0;
    return made;
}

/* Of several materials that choose an object, the latest moves it. */
static group group_of(const scene_build *build, uint32_t object)
{
    const gobo_object_row *row = &build->state.objects[object];
    uint32_t mover = build->mover_count - 1;
    while (mover && !selection_has(build, &build->movers[mover]->moves, object))
        mover--;
    return (group){row->variant, build->state.variants[row->variant].kind,
                   row->flags & (GOBO_OBJECT_MIRRORED | GOBO_OBJECT_DOUBLE_SIDED), row->material,
                   mover};
}

static uint64_t key_of(group it)
{
    const uint64_t flag_sets = 8, materials = 1ull << 32;
    uint64_t state = ((uint64_t)it.kind * MOVERS + it.mover) * flag_sets + it.flags;
    return (state * GOBO_MOST_VARIANTS + it.variant) * materials + it.material;
}

static const gobo_keyed *sort_objects(const scene_build *build, gobo_keyed *keys, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (gobo_keyed){build->state.objects[i].first_vertex, i};
    const gobo_keyed *by_triangles = gobo_sort_keyed(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = by_triangles[i].index;
        keys[i] = (gobo_keyed){key_of(group_of(build, object)), object};
    }
    return gobo_sort_keyed(keys, count);
}

static void add_member(const scene_build *build, uint32_t object, bool new_group)
{
    object_order *order = build->order;
    const gobo_object_row *row = &build->state.objects[object];
    if (new_group) {
        order->groups[order->group_count] = group_of(build, object);
        order->groups[order->group_count++].first_batch = order->batch_count;
    }
    group *last = &order->groups[order->group_count - 1];
    if (new_group || row->first_vertex != order->batches[order->batch_count - 1].first_vertex) {
        order->batches[order->batch_count++] = (gobo_draw){row->index_count, 0, row->first_index,
                                                           row->first_vertex, order->slot_count};
        last->batch_count++;
    }
    order->batches[order->batch_count - 1].instance_count++;
    order->slots[order->slot_count++] = object;
    order->members[object] = (member){order->group_count - 1, order->batch_count - 1};
    order->first_blended += last->kind != GOBO_KIND_BLENDED;
}

static bool arrange(scene_build *build)
{
    object_order *order = build->order;
    uint32_t count = build->state.object_count;
    if (!reserve(order, count))
        return false;
    for (uint32_t i = 1; i < build->mover_count; i++)
        selection_update(build->movers[i]->owner, build, &build->movers[i]->moves);
    const gobo_keyed *sorted = sort_objects(build, order->keys, count);
    order->slot_count = order->first_blended = order->group_count = order->batch_count = 0;
    for (uint32_t i = 0; i < count; i++)
        add_member(build, sorted[i].index, !i || sorted[i].key != sorted[i - 1].key);
    order->version = build->state.order_version;
    order->movers = build->movers_hash;
    order->serial++;
    return true;
}

/* They differ only if the scene has outgrown a build that could not be replaced. */
static void match_variants(scene_build *build)
{
    for (uint32_t i = 0; i < build->state.shape->variant_count; i++) {
        build->variant_of[i] = NO_INDEX;
        for (uint32_t j = 0; j < build->shape->variant_count; j++)
            if (memcmp(&build->variants[j], &build->state.variants[i], sizeof(gobo_variant)) == 0)
                build->variant_of[i] = j;
    }
    build->arranged = build->order->serial;
}

const object_order *order_update(gobo_task *task, scene_build *build)
{
    const object_order *order = build->order;
    bool current = order->version == frame_state(task, build)->order_version &&
                   order->movers == build->movers_hash;
    if (!current && !arrange(build)) {
        gobo_fail_with(task, GOBO_ERROR_MEMORY, "out of memory for sorting %u objects",
                       build->state.object_count);
        return NULL;
    }
    if (build->arranged != order->serial)
        match_variants(build);
    return order;
}
