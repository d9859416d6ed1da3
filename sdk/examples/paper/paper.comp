#version 450
#include <gobo/pixel.glsl>

GOBO_TEXTURE(2, grain)

vec4 shade(vec4 color)
{
    return vec4(color.rgb * grain_load(gobo_pixel() % grain_size()).rgb, color.a);
}
