#version 450
#include <gobo/pixel.glsl>
#include <gobo/filter.glsl>
#include <gobo/noise.glsl>

#include "curves.glsl"
#include "settings.glsl"

layout(set = 0, binding = 4, std430) readonly buffer Adapted {
    float stops;
};

// Hill's fit is darker than the other curves, which automatic exposure makes up for.
const float ACES_GAIN = 1.0 / 0.6;

// Just under one step of 8 bits, so that a colour which a file holds exactly stays as it is.
const float DITHER = 0.85 / 255.0;

// The host rounds sRGB-encoded values, so that is where the noise must be even. It stands still,
// which keeps equal frames equal and videos small. So small a step follows the curve's slope.
vec3 dithered(vec3 color)
{
    float noise = gobo_even_noise(gobo_pixel(), 0) - 0.5;
    vec3 slope = max(2.4 / 1.055 * pow(max(color, 1e-6), vec3(1.4 / 2.4)), 1.0 / 12.92);
    bvec3 inside = lessThan(abs(color - 0.5), vec3(0.5));
    return mix(color, clamp(color + noise * DITHER * slope, 0.0, 1.0), inside);
}

vec4 shade(vec4 color)
{
    float gain = exposure * to_light;
    if (automatic)
        gain *= exp2(stops) * (curve == ACES ? ACES_GAIN : 1.0);

    // The curve applies to a surface's own colour, before its coverage. Light with no coverage,
    // such as a glow over a transparent background, stays additive.
    color = gobo_premultiplied(color, straight);
    float alpha = clamp(gobo_finite(color).a, 0.0, 1.0);
    float coverage = alpha > 0.0 ? alpha : 1.0;
    vec3 light = max(gobo_finite(color * (gain / coverage)).rgb, 0.0);

    vec3 display = apply_curve(curve, light);
    if (dither)
        display = dithered(display);
    return vec4(display * coverage, alpha);
}
