// The first mip of <gobo/sky_occlusion.glsl>'s cube, from the 2 x 2 columns that cross each cell.
#version 450
#include <gobo/bindings.glsl>

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

layout(set = 0, binding = 0) uniform sampler2D heights;
layout(set = 0, binding = 1) uniform writeonly image3D cover;

void main()
{
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 column = texelFetch(heights, 2 * cell.xz + ivec2(i & 1, i >> 1), 0).xy;
        vec2 below = clamp(vec2(column.x, 1.0 - column.y) * gobo_rect(1).y - float(cell.y), 0.0, 1.0);
        sum += vec2(below.x, max(below.x - below.y, 0.0));
    }
    imageStore(cover, cell, vec4(sum * 0.25, 0.0, 0.0));
}
