#version 460
#include "lab_sum.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const bool LEFT_HALF = false;
GOBO_IMAGE(3, result)

void main()
{
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (!LEFT_HALF || result_uv(p).x < 0.5)
        result_store(p, sum_at(result_uv(p)));
}
