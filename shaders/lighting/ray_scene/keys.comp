#version 450
// A Morton code of 56 bits for each triangle. At every second level of the octree, one more bit
// parts the triangles that are larger than a cell from the rest, whose boxes they would swell
// (Vinkler et al., "Extended Morton Codes for High Performance Bounding Volume Hierarchy
// Construction", 2017).
#include "settings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Triangles { gobo_ray_triangle triangles[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Keys { sorted_key keys[]; };

void main()
{
    const int LEVELS = 16;
    if (item() >= triangle_count)
        return;
    gobo_ray_triangle t = triangles[item()];
    vec3 low = min(t.a, min(t.b, t.c)), high = max(t.a, max(t.b, t.c));
    uvec3 cell = uvec3(clamp((0.5 * (low + high) - corner) * scale, 0.0, 0.99999) * float(1 << LEVELS));
    float size = distance(low, high) * scale;
    uint halves[2] = {0u, 0u};
    for (int level = 0; level < LEVELS; level++) {
        uint bits = halves[level / 8];
        if (level % 2 == 0)
            bits = bits << 1u | uint(size * float(4 << level) > 1.0);
        uvec3 octant = cell >> uint(LEVELS - 1 - level) & 1u;
        halves[level / 8] = bits << 3u | octant.x << 2u | octant.z << 1u | octant.y;
    }
    keys[item()] = sorted_key(halves[0] << 28u | halves[1], halves[0] >> 4u, item());
}
