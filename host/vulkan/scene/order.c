#include "vulkan/scene/order.h"

#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

void gobo_order(gobo_keyed *items, gobo_keyed *spare, uint32_t count)
{
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++)
        varying |= items[i].key ^ items[0].key;
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(items[i].key >> shift) % DIGITS + 1]++;
        for (uint32_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[(items[i].key >> shift) % DIGITS]++] = items[i];
        memcpy(items, spare, count * sizeof *items);
    }
}

uint32_t gobo_order_key(float value)
{
    const uint32_t sign = 1u << 31;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
