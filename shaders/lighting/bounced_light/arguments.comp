#version 450
// A work group for each probe that is listed so far.
#include "probes.glsl"

layout(local_size_x = 1) in;
layout(set = 0, binding = 4, std430) writeonly buffer Arguments { uvec4 arguments[2]; };

void main()
{
    arguments[0] = uvec4(surveys, 1u, 1u, 0u);
    arguments[1] = uvec4(traces, 1u, 1u, 0u);
}
