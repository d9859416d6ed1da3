#version 450
// Keeps the probes that were asked for, and has those traced that can see who asked. The others
// are inside something, or behind a wall.
#include "probes.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 4, std430) readonly buffer Requests { request requests[]; };

void main()
{
    const float SEEN = 0.002;
    request it = requests[gl_GlobalInvocationID.x];
    for (int i = 0; i < 8 * it.lattices; i++) {
        gobo_probe_corner corner = corner_of(it, i);
        uint number = corner.weight > 0.0 ? gobo_find_probe(gobo_probe_parts(), gobo_probe_key(corner.cell, it.level + i / 8)).y : GOBO_EYE_PROBE;
        if (number == GOBO_EYE_PROBE)
            continue;
        atomicMax(probes[number].wanted, LIFETIME);
        if (gobo_probe_sees(gobo_probe_parts(), number, corner.offset, it.normal, 0.0) > SEEN)
            atomicMax(probes[number].used, LIFETIME);
    }
}
