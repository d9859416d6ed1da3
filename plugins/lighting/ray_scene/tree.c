/* Sorts the triangles along a space-filling curve, and builds a binary tree of boxes over them. */
#include "ray_scene.h"

#include "count.comp.h"
#include "keys.comp.h"
#include "scatter.comp.h"
#include "tree.comp.h"

enum {
    DIGITS = 7, /* of 8 bits in a key; odd, so that the last one lands in the buffer that is kept */
    KEY_BYTES = 12,
    NODE_BYTES = 64,
    MOST_STRETCHES = 256,
    STRETCH = 8 * GROUP, /* the keys of one work group, unless that would take too many */
};

static gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, const gobo_shader *shader,
                          gobo_resource source)
{
    gobo_pass pass = gobo_add_pass(task, .name = name, .id = id, .flags = GOBO_PASS_CONDITIONAL);
    gobo_read(task, pass, 0, source);
    uint32_t is_software = task->gpu->is_software(task);
    gobo_add_pipeline(task, pass, .compute = shader, .constants = &is_software,
                      .constant_count = 1);
    return pass;
}

static void record_sort(gobo_task *task)
{
    build *self = task->build;
    uint64_t bytes = (uint64_t)self->capacity * KEY_BYTES;
    self->keys =
        gobo_add_buffer(task, .name = "keys", .bytes = bytes, .keep = GOBO_KEEP_PERSISTENT);
    const gobo_resource sides[] = {gobo_add_buffer(task, .name = "unsorted keys", .bytes = bytes),
                                   self->keys};
    gobo_resource counts =
        gobo_add_buffer(task, .name = "counts", .bytes = sizeof(uint32_t[MOST_STRETCHES][GROUP]));
    gobo_overwrite(task, add_pass(task, PASS_KEYS, "keys", &keys_comp, self->triangles), 1,
                   sides[0]);
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        char name[16];
        snprintf(name, sizeof name, "count %u", (unsigned)digit);
        gobo_pass pass = add_pass(task, PASS_SORT + 2 * digit, name, &count_comp, sides[digit % 2]);
        gobo_overwrite(task, pass, 1, counts);
        snprintf(name, sizeof name, "sort %u", (unsigned)digit);
        pass = add_pass(task, PASS_SORT + 2 * digit + 1, name, &scatter_comp, sides[digit % 2]);
        gobo_read(task, pass, 1, counts);
        gobo_overwrite(task, pass, 2, sides[(digit + 1) % 2]);
    }
}

void tree_record(gobo_task *task)
{
    build *self = task->build;
    record_sort(task);
    /* There is one node fewer than triangles, which leaves room for the root's index. */
    self->tree = gobo_add_buffer(task, .name = "tree", .keep = GOBO_KEEP_PERSISTENT,
                                 .bytes = (uint64_t)self->capacity * NODE_BYTES);
    gobo_pass pass = add_pass(task, PASS_TREE, "tree", &tree_comp, self->triangles);
    gobo_read(task, pass, 1, self->keys);
    gobo_overwrite(task, pass, 2, self->tree);
    gobo_write(task, pass, 3,
               gobo_add_buffer(task, .name = "ends", .bytes = self->capacity * sizeof(uint32_t)));
    gobo_provide_global(task, "ray_tree", self->tree, 0);
}

void tree_execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    settings now = ((const state *)task->state)->now;
    now.digit = (id - PASS_SORT) / 2;
    gobo_push(cmd, &now);
    uint32_t stretches = now.triangle_count / STRETCH + 1;
    if (id >= PASS_SORT)
        cmd->api->dispatch(cmd, stretches < MOST_STRETCHES ? stretches : MOST_STRETCHES, 1, 1);
    else
        dispatch_items(cmd, now.triangle_count);
}
