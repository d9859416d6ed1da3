#version 450
#include "direction.glsl"
#include "place.glsl"
#include "varyings.glsl"

layout(location = 2) in vec3 previous_position;
layout(location = 3) in vec4 normal;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 uvs;
layout(location = 6) in vec4 color;

void main()
{
    mat3x4 world = objects.rows[object].world;
    vec3 point = place_vertex(world);
    vec3 world_normal = normal.xyz, world_tangent = tangent.xyz;
    float handedness = turn_frame(world, world_normal, world_tangent);
    bool moved = objects.stamp != 0 && objects.rows[object].stamp == objects.stamp;

    out_position = point;
    out_normal = world_normal;
    out_tangent = vec4(world_tangent, tangent.w * handedness);
    out_uvs = uvs;
    out_color = color;
    out_previous = moved ? vec4(previous_position, 1.0) * objects.rows[object].previous : point;
    out_id = object + 1;
    out_scale = sqrt(world[0] * world[0] + world[1] * world[1] + world[2] * world[2]).xyz;
}
