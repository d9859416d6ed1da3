#version 450
#include <gobo/color.glsl>

// Blending is in linear light, where the soft edges of light text on dark would look bold.
const float COVERAGE_GAMMA = 1.5;

layout(set = 0, binding = 1) uniform sampler2D atlas;

layout(push_constant) uniform Push {
    vec2 size;
    uint is_picture; // the atlas holds thumbnails in sRGB, and not the font
};

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    vec3 texel = textureLod(atlas, uv, 0.0).rgb;
    if (is_picture != 0u)
        result = vec4(gobo_from_srgb(texel) * color.rgb, 1.0) * color.a;
    else
        result = vec4(color.rgb, 1.0) * (color.a * pow(texel.r, COVERAGE_GAMMA));
}
