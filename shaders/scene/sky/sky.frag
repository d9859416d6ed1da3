#version 450
#include "background.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = background(uv, 1.0 / abs(dFdy(uv.y)));
}
