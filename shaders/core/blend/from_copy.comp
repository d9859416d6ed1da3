#version 460
// For any format that shaders can store.
#include "modes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
GOBO_IMAGE(1, target)
GOBO_TEXTURE(3, backdrop)

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    target_store(pixel, blend(backdrop_load(pixel), target_uv(pixel)));
}
