#version 450
// Gives materials each probe's light, averaged with that of the neighbours which it can see. They
// count in opposite pairs, so that a slope of light is not shifted at the edge of a room.
#include <gobo/color.glsl>

#include "table.glsl"

layout(local_size_x = 64) in;

uint neighbour(uint number, ivec3 apart)
{
    return gobo_find_probe(gobo_probe_key(probes[number].cell + apart, probes[number].level)).y;
}

float trust(uint number, uint other, vec3 apart)
{
    if (other == GOBO_EYE_PROBE)
        return 0.0;
    return float(bitCount(probes[other].batches)) * gobo_probe_sees(number, apart, vec3(0.0)) * gobo_probe_sees(other, -apart, vec3(0.0));
}

void main()
{
    const float NEIGHBOUR = 0.5; // the weight of one that is a step away along an axis
    const uint RIPE = WINDOW / 2u;
    if (gl_GlobalInvocationID.x >= traces)
        return;
    uint number = lists[FIRST_TRACE + gl_GlobalInvocationID.x];
    uint count = uint(bitCount(probes[number].batches));
    float total = float(count);
    gobo_surroundings sum = gobo_surroundings(probes[number].mean[0] * total, probes[number].mean[1] * total);
    for (int i = 0; i < 13 && number != GOBO_EYE_PROBE; i++) {
        ivec3 apart = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        uint first = neighbour(number, apart), second = neighbour(number, -apart);
        float weight = pow(NEIGHBOUR, dot(vec3(apart), vec3(apart))) * min(trust(number, first, vec3(apart)), trust(number, second, -vec3(apart)));
        if (weight == 0.0)
            continue;
        sum.along += (probes[first].mean[0] + probes[second].mean[0]) * weight;
        sum.against += (probes[first].mean[1] + probes[second].mean[1]) * weight;
        total += 2.0 * weight;
    }

    for (uint axis = 0u; axis < 3u; axis++) {
        vec4 along = gobo_finite(sum.along[axis] / total), against = gobo_finite(sum.against[axis] / total);
        gobo_probes.rows[gobo_probes.first_light + 3u * number + axis] =
            uvec4(packHalf2x16(along.rg), packHalf2x16(along.ba), packHalf2x16(against.rg), packHalf2x16(against.ba));
    }
    // A new probe fades in, unless all are new.
    float ripeness = min(float(count) / float(clamp(frames / 2u, 1u, RIPE)), 1.0);
    if (number != GOBO_EYE_PROBE) {
        probes[number].ripeness = ripeness;
        gobo_probes.rows[probes[number].row].z = floatBitsToUint(ripeness);
    }
}
