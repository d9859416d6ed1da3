#version 450
// Gives materials each probe's light, averaged with that of the neighbours which it can see. They
// count in opposite pairs, so that a slope of light is not shifted at the edge of a room.
#define GOBO_ENVIRONMENT_BINDING 40
#include <gobo/color.glsl>
#include <gobo/environment.glsl>

#include "table.glsl"

layout(local_size_x = 64) in;

uint neighbour(uint number, ivec3 apart)
{
    return gobo_find_probe(gobo_probe_parts(), gobo_probe_key(probes[number].cell + apart, probes[number].level)).y;
}

float trust(uint number, uint other, vec3 apart)
{
    if (other == GOBO_EYE_PROBE)
        return 0.0;
    return float(bitCount(probes[other].batches)) * gobo_probe_sees(gobo_probe_parts(), number, apart, vec3(0.0), 0.0) * gobo_probe_sees(gobo_probe_parts(), other, -apart, vec3(0.0), 0.0);
}

// The logarithm of all the light that a probe gets.
float stops_of(uint number, float sky)
{
    vec4 sum = (probes[number].mean[0] + probes[number].mean[1]) * vec3(1.0);
    return log2(gobo_luminance(sum.rgb) + sum.a * sky + 1e-12);
}

float stops_apart(float own, uint other, float sky)
{
    return other != GOBO_EYE_PROBE && probes[other].batches != 0u ? abs(stops_of(other, sky) - own) : 0.0;
}

void main()
{
    const float NEIGHBOUR = 0.5; // the weight of one that is a step away along an axis
    const float ALIKE = 1.5, UNLIKE = 3.5; // in stops
    const uint RIPE = WINDOW / 2u;
    if (gl_GlobalInvocationID.x >= traces)
        return;
    uint number = lists[FIRST_TRACE + gl_GlobalInvocationID.x];
    uint count = uint(bitCount(probes[number].batches));
    float total = float(count);
    gobo_surroundings sum = gobo_surroundings(probes[number].mean[0] * total, probes[number].mean[1] * total);
    float sky = 0.5 * gobo_luminance(gobo_environment_diffuse(vec3(0.0, 1.0, 0.0)) + gobo_environment_diffuse(vec3(0.0, -1.0, 0.0)));
    // The camera's probe stands in for a dark room that has no probe near this one.
    float stops = stops_of(number, sky), contrast = stops - stops_of(GOBO_EYE_PROBE, sky);
    for (int i = 0; i < 13 && number != GOBO_EYE_PROBE; i++) {
        ivec3 apart = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        uint first = neighbour(number, apart), second = neighbour(number, -apart);
        contrast = max(contrast, max(stops_apart(stops, first, sky), stops_apart(stops, second, sky)));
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
        probes[number].state = packHalf2x16(vec2(ripeness, 1.0 - smoothstep(ALIKE, UNLIKE, contrast)));
        gobo_probes.rows[probes[number].row].z = probes[number].state;
    }
}
