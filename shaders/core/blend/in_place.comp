#version 460
// A shader that loads from a storage image must name its format, so this serves the usual one.
#include "modes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 1, rgba16f) uniform image2D target;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = gobo_rect(1).xy;
    if (all(lessThan(pixel, size)))
        imageStore(target, pixel, blend(imageLoad(target, pixel), (pixel + 0.5) / size));
}
