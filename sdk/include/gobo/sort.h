/* A radix sort that allocates nothing, so that a frame can use it. Nothing here is ABI. */
#ifndef GOBO_SORT_H
#define GOBO_SORT_H

#include <stdint.h>
#include <string.h>

/* Never grows. */
typedef struct gobo_keyed {
    uint64_t key;
    uint32_t index;
    uint32_t reserved;
} gobo_keyed;

/* Stable, by rising key, in linear time. `items` has room for twice `count`, and the result is in
 * whichever half is returned. */
static inline gobo_keyed *gobo_sort_keyed(gobo_keyed *items, uint32_t count)
{
    enum {
        DIGIT_BITS = 8,
        DIGITS = 1 << DIGIT_BITS,
        FEW = 64
    };
    if (count <= FEW) {
        for (uint32_t i = 1; i < count; i++) {
            gobo_keyed item = items[i];
            uint32_t at = i;
            for (; at && items[at - 1].key > item.key; at--)
                items[at] = items[at - 1];
            items[at] = item;
        }
        return items;
    }
    /* The bits in which all keys agree are skipped. */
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

/* A key that rises with `value`. */
static inline uint32_t gobo_float_key(float value)
{
    const uint32_t sign = 1u << 31;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

#endif
