/* Finding set bits. */
#ifndef GOBO_GRAPH_COMPILER_BITS_H
#define GOBO_GRAPH_COMPILER_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* `word` is not 0. */
static inline uint32_t gobo_highest_bit(uint64_t word)
{
#ifdef _MSC_VER
    unsigned long bit;
    _BitScanReverse64(&bit, word);
    return bit;
#else
    return 63 - (uint32_t)__builtin_clzll(word);
#endif
}

static inline uint32_t gobo_lowest_bit(uint64_t word)
{
    return gobo_highest_bit(word & (~word + 1));
}

#endif
