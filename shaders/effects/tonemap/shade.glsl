// From light to display colour.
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

// Over a transparent background, a glow or a highlight on glass is far brighter than its pixel's
// alpha allows for. Light above this, for each unit of alpha, is taken to cover nothing.
const float BRIGHTEST_SURFACE = 2.0;

// The curve applies to a surface's own colour, before its coverage. Light with no coverage stays
// additive.
vec4 mapped(vec4 color)
{
    float gain = exposure * to_light;
    if (automatic)
        gain *= exp2(stops) * (curve == ACES ? ACES_GAIN : 1.0);

    color = gobo_premultiplied(color, straight);
    float alpha = clamp(gobo_finite(color).a, 0.0, 1.0);
    // Divided by a mere trace of alpha, a glow would pass the largest number and be lost.
    const float TRACE = 1e-4;
    float coverage = alpha > TRACE ? alpha : 1.0;
    vec3 light = max(gobo_finite(color * (gain / coverage)).rgb, 0.0);

    vec3 display = apply_curve(curve, light) * coverage;
    if ((gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u && curve != NONE && coverage < 1.0)
        display += apply_curve(curve, max(gobo_finite(color * gain).rgb - BRIGHTEST_SURFACE * alpha, 0.0)) * (1.0 - alpha);
    return vec4(display, alpha);
}

vec4 finished(vec4 display)
{
    float peak = min(max(display.r, max(display.g, display.b)), 1.0);
    float coverage = display.a > 0.0 ? max(display.a, peak) : 1.0;
    vec3 own = display.rgb / coverage;
    if (for_power)
        own = gobo_from_srgb(pow(own, vec3(1.0 / 2.2))); // the host encodes it again
    if (dither)
        own = dithered(own);
    return vec4(own * coverage, display.a);
}
