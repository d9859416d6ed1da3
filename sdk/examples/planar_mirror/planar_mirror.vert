#version 450
#include <gobo/blocks.glsl>

#include "planar_mirror.glsl"

// The rectangle, as a strip of four corners.
void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    vec3 position = centre + corner.x * half_width + corner.y * half_height;
    gl_Position = gobo_camera.view_projection * vec4(position, 1.0);
}
