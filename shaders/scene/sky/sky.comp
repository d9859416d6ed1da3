#version 450
#include "background.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

GOBO_IMAGE(0, target)
GOBO_TEXTURE(1, depth)

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (depth_load(pixel).r == 0.0)
        target_store(pixel, background(target_uv(pixel), float(target_size().y)));
}
