#version 460
#include "lab_sum.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 first;

void main()
{
    first = sum_at(uv);
}
