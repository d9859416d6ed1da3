#version 450
// Dear ImGui's vertices: a position in pixels, a UV in the font atlas, and an sRGB colour.
#include <gobo/color.glsl>

struct Vertex {
    float x, y, u, v;
    uint color;
};

layout(set = 0, binding = 3, std430) readonly buffer Vertices {
    Vertex vertices[];
};

layout(push_constant) uniform Push {
    vec2 size;
    uint is_picture;
};

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main()
{
    Vertex vertex = vertices[gl_VertexIndex];
    uv = vec2(vertex.u, vertex.v);
    color = unpackUnorm4x8(vertex.color);
    color.rgb = gobo_from_srgb(color.rgb);
    gl_Position = vec4(vec2(vertex.x, vertex.y) / size * 2.0 - 1.0, 0.0, 1.0);
}
