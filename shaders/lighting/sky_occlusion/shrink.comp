// One mip from the one before it. Eight filtered reads weigh 4 x 4 x 4 cells by 1, 3, 3, 1.
#version 450
#include <gobo/bindings.glsl>

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

layout(set = 0, binding = 0) uniform sampler3D finer;
layout(set = 0, binding = 1) uniform writeonly image3D cover;

void main()
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        vec3 within = 0.125 + 0.75 * vec3(i & 1, i >> 1 & 1, i >> 2);
        sum += textureLod(finer, (vec3(gl_GlobalInvocationID) + within) / gobo_rect(1).x, 0.0);
    }
    imageStore(cover, ivec3(gl_GlobalInvocationID), sum / 8.0);
}
