#version 460
// Marks the point and spot lights that reach each cluster. An invocation tests 32 of them.
#include "froxels.glsl"

layout(set = 0, binding = 1, std430) writeonly buffer Lamps {
    uint lamp_bits[];
};

vec4 bounding_sphere(ivec3 cluster)
{
    // Lighting may stray a column and a half to the side.
    vec2 low = (vec2(cluster.xy * CLUSTER.xy) - 1.5) / vec2(COLUMNS, ROWS);
    vec2 high = (vec2((cluster.xy + 1) * CLUSTER.xy) + 1.5) / vec2(COLUMNS, ROWS);
    float start = slice_start(cluster.z * CLUSTER.z), end = slice_start((cluster.z + 1) * CLUSTER.z);
    vec3 centre = point_on(ray_through(0.5 * (low + high)), 0.5 * (start + end));
    float radius = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        view_ray edge = ray_through(mix(low, high, vec2(corner & 1, corner >> 1)));
        radius = max(radius, max(distance(centre, point_on(edge, start)), distance(centre, point_on(edge, end))));
    }
    return vec4(centre, radius);
}

// The cone's test is from Wronski, "Cull That Cone!" (2017).
bool reaches(gobo_light lamp, vec4 sphere)
{
    vec3 offset = sphere.xyz - lamp.position;
    if (length(offset) > lamp.reach + sphere.w || lamp.color == vec3(0.0))
        return false;
    float along = dot(offset, lamp.direction), aside = length(offset - along * lamp.direction);
    return lamp.type != GOBO_LIGHT_SPOT || aside * cos(lamp.outer_angle) - along * sin(lamp.outer_angle) <= sphere.w;
}

void main()
{
    ivec3 id = ivec3(gl_GlobalInvocationID);
    ivec3 cluster = ivec3(id.xy, id.z % cluster_counts().z);
    if (any(greaterThanEqual(cluster, cluster_counts())))
        return;
    int word = id.z / cluster_counts().z;
    vec4 sphere = bounding_sphere(cluster);
    uint first = gobo_lights.directional_count + 32 * word, bits = 0;
    for (uint light = first; light < min(first + 32, gobo_lights.count); light++)
        bits |= uint(reaches(gobo_lights.items[light], sphere)) << (light - first);
    lamp_bits[first_lamp_word(cluster) + word] = bits;
}
