#version 450
#include <gobo/pixel.glsl>

#include "shade.glsl"

vec4 shade(vec4 color)
{
    return finished(mapped(color));
}
