#version 450
#include <gobo/pixel.glsl>

layout(push_constant) uniform Settings {
    float threshold, softness;
};

vec4 shade(vec4 color)
{
    color = gobo_finite(color);
    float luminance = gobo_luminance(color.rgb), reach = threshold * softness;
    float kept = reach > 0.0 ? smoothstep(threshold - reach, threshold + reach, luminance) : step(threshold, luminance);
    return vec4(color.rgb * kept, color.a);
}
