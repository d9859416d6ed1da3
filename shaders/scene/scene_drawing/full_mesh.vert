#version 450
// A mesh with more than positions and normals. A plain one leaves these slots to its material.
#include "mesh.glsl"

layout(set = 0, binding = 18, std430) readonly buffer uv_block { vec2 uvs[]; };
layout(set = 0, binding = 19, std430) readonly buffer color_block { vec4 colors[]; };
layout(set = 0, binding = 20, std430) readonly buffer tangent_block { vec4 tangents[]; };
layout(set = 0, binding = 21, std430) readonly buffer previous_block { vec4 previous[]; };

void main()
{
    place_plain_vertex();
    if (has_slot(18))
        gobo_uvs = uvs[gl_VertexIndex].xyxy;
    if (has_slot(19))
        gobo_vertex_color = colors[gl_VertexIndex];
    if (has_slot(20))
        gobo_vertex_tangent = tangents[gl_VertexIndex];
    if (has_slot(21) && (gobo_frame.flags & GOBO_FRAME_CUT) == 0)
        gobo_previous_position = previous[gl_VertexIndex].xyz;
}
