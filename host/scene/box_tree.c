/* Groups lie level by level, from those of instances up to the one around everything. */
#include "scene/maths.h"

enum {
    GROUP_SIZE = 8
};

struct gobo_box_group {
    gobo_box box;
    uint32_t parent, first;
    uint16_t count;
    bool queued;
};

bool gobo_box_tree_reset(gobo_box_tree *tree, uint32_t instance_count)
{
    tree->groups.count = tree->queue.count = 0;
    tree->leaf_count = (instance_count + GROUP_SIZE - 1) / GROUP_SIZE;
    for (uint32_t begin = 0, end = instance_count; begin < end;) {
        uint32_t level = tree->groups.count;
        for (uint32_t first = begin; first < end; first += GROUP_SIZE) {
            struct gobo_box_group group = {.box = GOBO_EMPTY_BOX,
                                           .parent = GOBO_NO_INDEX,
                                           .first = first,
                                           .count = (uint16_t)GOBO_MIN(end - first, GROUP_SIZE)};
            for (uint32_t i = 0; level && i < group.count; i++)
                tree->groups.items[first + i].parent = tree->groups.count;
            if (!GOBO_PUSH(tree->groups, group))
                return false;
        }
        if (tree->groups.count - level == 1)
            break;
        begin = level;
        end = tree->groups.count;
    }
    return GOBO_RESERVE(tree->queue, tree->groups.count) &&
           GOBO_RESERVE(tree->boxes, instance_count);
}

static void enqueue(gobo_box_tree *tree, uint32_t group)
{
    if (group == GOBO_NO_INDEX || tree->groups.items[group].queued)
        return;
    tree->groups.items[group].queued = true;
    tree->queue.items[tree->queue.count++] = group;
}

void gobo_box_tree_set(gobo_box_tree *tree, uint32_t instance, const gobo_box *box)
{
    tree->boxes.items[instance] = *box;
    enqueue(tree, instance / GROUP_SIZE);
}

/* Parents join the queue behind all of their level's children, so each is visited once. */
gobo_box gobo_box_tree_refit(gobo_box_tree *tree)
{
    struct gobo_box_group *groups = tree->groups.items;
    for (uint32_t i = 0; i < tree->queue.count; i++) {
        struct gobo_box_group *group = &groups[tree->queue.items[i]];
        bool leaf = tree->queue.items[i] < tree->leaf_count;
        gobo_box box = GOBO_EMPTY_BOX;
        for (uint32_t j = group->first; j < group->first + group->count; j++)
            gobo_box_add_box(&box, leaf ? &tree->boxes.items[j] : &groups[j].box);
        group->box = box;
        group->queued = false;
        enqueue(tree, group->parent);
    }
    tree->queue.count = 0;
    return tree->groups.count ? groups[tree->groups.count - 1].box : GOBO_EMPTY_BOX;
}
