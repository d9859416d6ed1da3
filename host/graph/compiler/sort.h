/* Sorting by an integer key, in linear time. */
#ifndef GOBO_GRAPH_COMPILER_SORT_H
#define GOBO_GRAPH_COMPILER_SORT_H

#include <stdint.h>

typedef struct gobo_keyed {
    uint64_t key;
    uint32_t index;
} gobo_keyed;

/* Stable. `items` has room for twice `count`; the result is in whichever half is returned. */
gobo_keyed *gobo_sort_keyed(gobo_keyed *items, uint32_t count);

#endif
