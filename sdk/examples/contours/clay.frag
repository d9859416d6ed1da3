#version 450
#include <gobo/material.glsl>

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 height;

const vec3 CLAY = vec3(0.8, 0.62, 0.48);
const vec3 TOWARDS_LIGHT = vec3(0.36, 0.8, 0.48);

void main()
{
    float light = dot(gobo_shading_normal(), TOWARDS_LIGHT) * 0.5 + 0.5;
    gobo_apply_alpha(gobo_base_color().a);
    color = vec4(CLAY * light * light, 1.0);
    height = vec2(gobo_position.y, 1.0);
}
