// The two triangles that RetroArch draws. A single large one would round its UVs otherwise, and so
// choose other texels where a pixel lies exactly between two.
#version 450

layout(location = 0) out vec2 uv;

void main()
{
    uv = vec2(ivec2(0x2c, 0x32) >> gl_VertexIndex & 1);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
