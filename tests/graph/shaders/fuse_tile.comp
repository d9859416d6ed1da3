#version 450
// Mirrors each row of a tile, through shared memory.
#include <gobo/bindings.glsl>

layout(local_size_x = 4, local_size_y = 2) in;
GOBO_TEXTURE(0, source)
GOBO_IMAGE(1, result)

shared vec4 tile[2][4];

void main()
{
    uvec2 local = gl_LocalInvocationID.xy;
    tile[local.y][local.x] = source_load(ivec2(gl_GlobalInvocationID.xy));
    barrier();
    result_store(ivec2(gl_GlobalInvocationID.xy), tile[local.y][3u - local.x]);
}
