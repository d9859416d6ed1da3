#version 450
// The running sum of the emitting triangles' power, in one work group.
#include <gobo/color.glsl>
#include <gobo/scene_geometry.glsl>

#include "settings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Triangles { gobo_ray_triangle triangles[]; };
layout(set = 0, binding = 1, std430) buffer Sums { float sums[]; };

shared float totals[GROUP];

void main()
{
    uint share = (emitter_count + GROUP - 1u) / GROUP, first = item() * share, end = min(first + share, emitter_count);
    float sum = 0.0;
    for (uint i = first; i < end; i++) {
        gobo_ray_triangle t = triangles[i];
        sum += 0.5 * length(cross(t.b - t.a, t.c - t.a)) * gobo_luminance(gobo_material_at(gobo_parts_of(t.object).material).emissive);
        sums[i] = sum;
    }
    totals[item()] = sum;
    barrier();
    float before = 0.0;
    for (uint i = 0u; i < item(); i++)
        before += totals[i];
    for (uint i = first; i < end; i++)
        sums[i] += before;
}
