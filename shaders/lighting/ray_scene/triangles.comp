#version 450
// Puts every triangle into the world. One that is hidden, or not of numbers, shrinks to a point.
#include <gobo/scene_geometry.glsl>

#include "settings.glsl"

layout(set = 0, binding = 0, std430) writeonly buffer Triangles { gobo_ray_triangle triangles[]; };

struct run {
    uint first_triangle, object, flags;
};
layout(set = 0, binding = 1, std430) readonly buffer Runs { run runs[]; };

void main()
{
    const uint INFINITE = 0x7f800000u;
    if (item() >= triangle_count)
        return;
    uint low = 0u;
    for (uint high = object_count - 1u; low < high;) {
        uint middle = (low + high + 1u) / 2u;
        if (runs[middle].first_triangle <= item())
            low = middle;
        else
            high = middle - 1u;
    }
    uint object = runs[low].object, first = 3u * (item() - runs[low].first_triangle);
    gobo_ray_triangle t = gobo_ray_triangle(gobo_corner_position(object, first), object, gobo_corner_position(object, first + 1u),
                                            first, gobo_corner_position(object, first + 2u), runs[low].flags);
    if (any(equal(floatBitsToUint(t.a + t.b + t.c) & INFINITE, uvec3(INFINITE))))
        t.a = t.b = t.c = corner;
    if (gobo_object_is_hidden(object))
        t.b = t.c = t.a;
    triangles[item()] = t;
}
