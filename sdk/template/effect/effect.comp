#version 450
#include <gobo/pixel.glsl>

layout(push_constant) uniform Settings {
    vec3 tint;
    float strength;
};

vec4 shade(vec4 color)
{
    color.rgb = mix(color.rgb, tint * gobo_luminance(color.rgb), strength);
    return color;
}
