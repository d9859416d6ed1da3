// Notes the plane of the surface that a probe sees in each direction of its map, if that is near.
#include <gobo/rays.glsl>

#define GOBO_COVER_ACCESS
#include "probes.glsl"

layout(local_size_x = 128) in;

void main()
{
    uint number = lists[FIRST_SURVEY + gl_WorkGroupID.x], texel = gl_LocalInvocationIndex;
    if (texel >= GOBO_PLANES_ACROSS * GOBO_PLANES_ACROSS)
        return;
    vec2 map = vec2(texel % GOBO_PLANES_ACROSS, texel / GOBO_PLANES_ACROSS) / float(GOBO_PLANES_ACROSS - 1u) * 2.0 - 1.0;
    float up = 1.0 - abs(map.x) - abs(map.y);
    if (up < 0.0)
        map = (1.0 - abs(map.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(map, vec2(0.0)));
    gobo_ray ray = gobo_ray(position_of(number), normalize(vec3(map.x, up, map.y)), GOBO_PLANE_REACH * exp2(float(probes[number].level)));
    gobo_hit hit = gobo_trace(ray, 0u, texel);
    vec4 plane = vec4(0.0, 0.0, 0.0, 1.0);
    if (hit.triangle != GOBO_NO_HIT) {
        plane.xyz = gobo_point_of(ray, hit).normal;
        plane.w = -dot(plane.xyz, ray.direction) * hit.distance / ray.reach;
    }
    uint row = gobo_probes.first_plane + number * GOBO_PLANE_ROWS + texel / 2u;
    gobo_probes.rows[row][texel % 2u * 2u] = packSnorm2x16(plane.xy);
    gobo_probes.rows[row][texel % 2u * 2u + 1u] = packSnorm2x16(plane.zw);
    if (texel == 0u)
        probes[number].surveyed = objects_version;
}
