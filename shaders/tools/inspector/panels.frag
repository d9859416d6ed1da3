#version 450

// Blending is in linear light, where the soft edges of light text on dark would look bold.
const float COVERAGE_GAMMA = 1.5;

layout(set = 0, binding = 1) uniform sampler2D font;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    float alpha = color.a * pow(textureLod(font, uv, 0.0).r, COVERAGE_GAMMA);
    result = vec4(color.rgb * alpha, alpha);
}
