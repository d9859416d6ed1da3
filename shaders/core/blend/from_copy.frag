#version 460
// For formats that can only be drawn to, such as sRGB.
#include "modes.glsl"

GOBO_TEXTURE(3, backdrop)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main()
{
    target = blend(backdrop_load(ivec2(gl_FragCoord.xy)), uv);
}
