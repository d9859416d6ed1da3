#version 450
// A triangle over the whole picture, at the floor's depth, so that each sample of a pixel has its own.
#include <gobo/blocks.glsl>

#include "settings.glsl"

layout(location = 0) out vec2 uv;

void main()
{
    uv = vec2(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2);
    vec2 corner = 2.0 * uv - 1.0;
    vec4 plane = vec4(0.0, 1.0, 0.0, -centre.y) * gobo_camera.inverse_view_projection;
    gl_Position = vec4(corner, plane.z != 0.0 ? -(dot(plane.xy, corner) + plane.w) / plane.z : 0.0, 1.0);
}
