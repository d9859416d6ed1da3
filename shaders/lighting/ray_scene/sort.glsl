// A radix sort by 8 bits a pass. Each work group takes one stretch of the keys.
#include "settings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Keys { sorted_key keys[]; };

uint digit_of(sorted_key key)
{
    return (digit < 4u ? key.low : key.high) >> digit % 4u * 8u & 255u;
}

// The first key of this group's, and the one after its last.
uvec2 stretch()
{
    uint rounds = (triangle_count + gl_NumWorkGroups.x * GROUP - 1u) / (gl_NumWorkGroups.x * GROUP);
    return min((gl_WorkGroupID.x + uvec2(0u, 1u)) * rounds * GROUP, triangle_count);
}
