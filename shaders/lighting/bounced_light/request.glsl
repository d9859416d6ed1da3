// Looks for what the camera sees, and more coarsely for what lies around it, and adds the probes
// that those surfaces and the air before them lack.
#include <gobo/rays.glsl>

#include "table.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 4, std430) writeonly buffer Requests { request requests[]; };

void add_probe(ivec3 cell, int level)
{
    uint row = claim_row(gobo_probe_key(cell, level));
    uint place = row != NO_ROW ? atomicAdd(taken, 1u) : NO_ROW;
    if (place >= free_count)
        return;
    uint number = lists[place];
    probes[number].cell = cell;
    probes[number].level = level;
    probes[number].row = row;
    probes[number].wanted = LIFETIME;
    probes[number].batches = 0u;
    probes[number].state = 0u;
    gobo_probes.rows[row].y = number;
    lists[FIRST_SURVEY + atomicAdd(surveys, 1u)] = number;
}

void make_request(uint index, request it)
{
    requests[index] = it;
    for (int i = 0; i < 8 * it.lattices; i++) {
        gobo_probe_corner corner = corner_of(it, i);
        if (corner.weight > 0.0)
            add_probe(corner.cell, it.level + i / 8);
    }
}

void main()
{
    const float BEYOND_VIEW = 1.1, NEAREST_AIR = 0.1;
    uint index = gl_GlobalInvocationID.x, serial = index * WINDOW + batch;
    bool in_view = index >= requests_around;
    vec2 point = even_point(index + batch * gl_NumWorkGroups.x * gl_WorkGroupSize.x, uvec2(0u));
    vec2 uv = 0.5 + (point - 0.5) * BEYOND_VIEW;
    gobo_ray ray = gobo_ray(in_view ? gobo_world_position(uv, 1.0) : eye, in_view ? gobo_view_ray(uv) : gobo_sphere_direction(point), GOBO_RAY_ENDLESS);
    gobo_hit hit = gobo_trace(ray, GOBO_RAY_CULL_BACK | (index % 2u == 0u ? GOBO_RAY_SOLID_ONLY : 0u), serial);

    request surface = request(vec3(0.0), 0, vec3(0.0), 0), air = surface;
    if (hit.triangle != GOBO_NO_HIT) {
        gobo_hit_point found = gobo_point_of(ray, hit);
        surface = request(found.position, int(floor(gobo_probe_level(found.position))) + int(!in_view), found.normal, in_view ? 2 : 1);
    }
    if (in_view && index % 4u == 0u) {
        float away = min(hit.distance, scene_reach) * mix(NEAREST_AIR, 1.0, gobo_white_noise(ivec2(serial, 0), 0).x);
        air.position = ray.origin + ray.direction * away;
        air.level = int(floor(gobo_probe_level(air.position))) + 2;
        air.lattices = 1;
    }
    make_request(2u * index, surface);
    make_request(2u * index + 1u, air);
}
