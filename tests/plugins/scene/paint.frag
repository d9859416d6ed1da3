// Red is pushed, green is the object's own, and blue is the point's X.
#version 450
#include <gobo/material.glsl>

layout(push_constant) uniform Push { float red; };
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(red, gobo_base_color().g, gobo_position.x, 1.0);
}
