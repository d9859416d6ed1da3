/* Sorting that allocates nothing, for use within a frame. */
#ifndef GOBO_VULKAN_SCENE_ORDER_H
#define GOBO_VULKAN_SCENE_ORDER_H

#include <stdint.h>

typedef struct gobo_keyed {
    uint64_t key;
    uint32_t index;
} gobo_keyed;

/* Stable, by rising key, in linear time. `spare` has room for `count` too. */
void gobo_order(gobo_keyed *items, gobo_keyed *spare, uint32_t count);

/* A key that rises with `value`. */
uint32_t gobo_order_key(float value);

#endif
