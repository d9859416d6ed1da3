#version 460
#include "lab_sum.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main()
{
    first = sum_at(uv);
    second = vec4(2.0 * first.rgb, 1.0);
}
