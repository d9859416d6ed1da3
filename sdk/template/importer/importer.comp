#version 450
#include <gobo/pixel.glsl>

// From dark to light, each as 0xRRGGBB in sRGB.
layout(binding = 2, std430) readonly buffer Palette { uint colors[]; };

layout(push_constant) uniform Settings {
    float strength;
};

vec3 palette(int index)
{
    return unpackUnorm4x8(colors[min(index, colors.length() - 1)]).bgr;
}

vec4 shade(vec4 color)
{
    float lightness = gobo_to_srgb(vec3(gobo_luminance(color.rgb))).x;
    float place = clamp(lightness, 0.0, 1.0) * float(colors.length() - 1);
    vec3 mapped = mix(palette(int(place)), palette(int(place) + 1), fract(place));
    return vec4(mix(color.rgb, gobo_from_srgb(mapped) * color.a, strength), color.a);
}
