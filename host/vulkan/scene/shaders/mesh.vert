#version 450
// A mesh that a plugin made. Its buffers are at GOBO_MESH_SLOT and the next.
#include <gobo/blocks.glsl>
#include "varyings.glsl"

layout(constant_id = 4) const bool HAS_NORMALS = false;

layout(set = 0, binding = 22, std430) readonly buffer position_block { vec4 positions[]; };
layout(set = 0, binding = 23, std430) readonly buffer normal_block { vec4 normals[]; };

invariant gl_Position;

void main()
{
    vec3 point = positions[gl_VertexIndex].xyz;
    gl_Position = gobo_camera.view_projection * vec4(point, 1.0);
    out_position = out_previous = point;
    out_normal = HAS_NORMALS ? normals[gl_VertexIndex].xyz : vec3(0.0);
    out_tangent = out_uvs = vec4(0.0);
    out_color = vec4(1.0);
    out_id = 0;
    out_scale = vec3(1.0);
}
