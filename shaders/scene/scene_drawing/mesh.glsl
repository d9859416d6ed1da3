// A mesh that a plugin made, from the buffers at GOBO_MESH_SLOT and the next.
#include <gobo/blocks.glsl>
#include <gobo/vertex_outputs.glsl>

// A bit for each buffer that the mesh has, by the number of its slot.
layout(constant_id = 4) const uint BUFFERS = 0;
#define has_slot(slot) ((BUFFERS >> (slot) & 1) != 0)

layout(set = 0, binding = 22, std430) readonly buffer position_block { vec4 positions[]; };
layout(set = 0, binding = 23, std430) readonly buffer normal_block { vec4 normals[]; };

invariant gl_Position;

void place_plain_vertex()
{
    vec3 point = positions[gl_VertexIndex].xyz;
    gl_Position = gobo_camera.view_projection * vec4(point, 1.0);
    gobo_position = gobo_previous_position = point;
    gobo_vertex_normal = has_slot(23) ? normals[gl_VertexIndex].xyz : vec3(0.0);
    gobo_vertex_tangent = gobo_uvs = vec4(0.0);
    gobo_vertex_color = vec4(1.0);
    gobo_object_id = 0;
    gobo_object_scale = vec3(1.0);
}
