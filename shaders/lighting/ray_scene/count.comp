#version 450
// Counts each digit in each stretch.
#include "sort.glsl"

layout(set = 0, binding = 1, std430) writeonly buffer Counts { uint counts[]; };

shared uint own[GROUP];

void main()
{
    own[gl_LocalInvocationIndex] = 0u;
    barrier();
    for (uint i = stretch().x + gl_LocalInvocationIndex; i < stretch().y; i += GROUP)
        atomicAdd(own[digit_of(keys[i])], 1u);
    barrier();
    counts[item()] = own[gl_LocalInvocationIndex];
}
