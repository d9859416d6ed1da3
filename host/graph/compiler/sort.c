#include "graph/compiler/sort.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    FEW = 64
};

static gobo_keyed *sort_few(gobo_keyed *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        gobo_keyed item = items[i];
        uint32_t at = i;
        for (; at && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    return items;
}

/* A radix sort that skips the bits in which all keys agree, as the low bits of offsets do. */
gobo_keyed *gobo_sort_keyed(gobo_keyed *items, uint32_t count)
{
    if (count <= FEW)
        return sort_few(items, count);
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++)
        varying |= items[i].key ^ items[0].key;

    gobo_keyed *from = items, *to = items + count;
    for (unsigned shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        while (!(varying >> shift & 1))
            shift++;
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i].key >> shift) % DIGITS + 1]++;
        for (uint32_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
        gobo_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}
