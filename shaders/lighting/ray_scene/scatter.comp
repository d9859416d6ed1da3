#version 450
// Moves each key to its place for this digit. Keys with the same digit stay in order: each sets its
// bit in that digit's mask, and counts the bits before it.
#include "sort.glsl"

layout(set = 0, binding = 1, std430) readonly buffer Counts { uint counts[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Sorted { sorted_key sorted[]; };

const uint WORDS = GROUP / 32u;
shared uint places[GROUP], masks[GROUP * WORDS];

// Where this group's first key with the digit `own` goes.
uint first_place(uint own)
{
    uint total = 0u, place = 0u;
    for (uint group = 0u; group < gl_NumWorkGroups.x; group++) {
        place = group == gl_WorkGroupID.x ? total : place;
        total += counts[group * GROUP + own];
    }
    masks[own] = total;
    barrier();
    for (uint i = 0u; i < own; i++)
        place += masks[i];
    barrier();
    return place;
}

void main()
{
    uint own = gl_LocalInvocationIndex, place = first_place(own);
    for (uint first = stretch().x; first < stretch().y; first += GROUP) {
        places[own] = place;
        for (uint word = 0u; word < WORDS; word++)
            masks[word * GROUP + own] = 0u;
        barrier();
        bool has_key = first + own < stretch().y;
        sorted_key key = keys[min(first + own, triangle_count - 1u)];
        uint value = digit_of(key);
        if (has_key)
            atomicOr(masks[own / 32u * GROUP + value], 1u << own % 32u);
        barrier();
        uint rank = places[value] + bitCount(masks[own / 32u * GROUP + value] & ((1u << own % 32u) - 1u));
        for (uint word = 0u; word < WORDS; word++) {
            rank += word < own / 32u ? bitCount(masks[word * GROUP + value]) : 0;
            place += bitCount(masks[word * GROUP + own]);
        }
        if (has_key)
            sorted[rank] = key;
        barrier();
    }
}
