#version 450
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/noise.glsl>

layout(push_constant) uniform Settings {
    float vignette;
    float grain;
    float chromatic_aberration;
    float sharpen;
    bool straight;
};

const int MOST_BANDS = 15;

// An unsharp mask, held to the range of the neighbours so that edges get no halo.
vec3 sharpened(vec3 color)
{
    const ivec2 SIDES[4] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));
    vec3 low = color, high = color, mean = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 side = gobo_premultiplied(source_load(gobo_pixel() + SIDES[i]), straight);
        side.rgb = gobo_is_finite(side) ? side.rgb : color;
        low = min(low, side.rgb);
        high = max(high, side.rgb);
        mean += 0.25 * side.rgb;
    }
    return clamp(color + 2.0 * sharpen * (color - mean), low, high);
}

// Each band of the spectrum is magnified a little differently. Bands are at most a pixel apart,
// where they can be, so that a wide fringe is a smooth rainbow rather than three pictures.
vec3 dispersed(vec2 from_centre)
{
    vec2 spread = from_centre * chromatic_aberration;
    int bands = min(3 + 2 * int(length(spread)), MOST_BANDS);
    vec3 sum = vec3(0.0), total = vec3(0.0);
    for (int i = 0; i < bands; i++) {
        float band = 3.0 * (float(i) + 0.5) / float(bands) - 1.5; // red is at -1, blue at 1
        vec3 response = max(1.0 - abs(band - vec3(-1.0, 0.0, 1.0)), 0.0);
        vec2 position = vec2(gobo_pixel()) + 0.5 + band * spread;
        sum += response * gobo_harmless_bilinear(source, gobo_rect(0), position, straight).rgb;
        total += response;
    }
    return sum / total;
}

// The cosine-fourth law, for a lens whose corners lose `vignette`.
float transmitted(float corner_share_squared)
{
    float corner_tangent_squared = inversesqrt(max(1.0 - vignette, 1e-4)) - 1.0;
    float cosine_squared = 1.0 / (1.0 + corner_tangent_squared * corner_share_squared);
    return cosine_squared * cosine_squared;
}

// Strongest in the midtones, as in film; black and white stay clean.
vec3 grainy(vec3 color)
{
    vec3 encoded = gobo_to_srgb(color);
    float tone = clamp(gobo_luminance(encoded), 0.0, 1.0);
    float noise = 2.0 * dot(gobo_white_noise(gobo_pixel(), gobo_frame.number) - 0.5, vec3(1.0));
    return gobo_from_srgb(max(encoded + grain * noise * 2.0 * sqrt(tone * (1.0 - tone)), 0.0));
}

void main()
{
    vec2 half_size = 0.5 * vec2(source_size());
    vec2 from_centre = vec2(gobo_pixel()) + 0.5 - half_size;
    vec4 own = gobo_premultiplied(gobo_finite(source_load(gobo_pixel())), straight);
    vec3 color = own.rgb;
    if (chromatic_aberration > 0.0)
        color = dispersed(from_centre);
    if (sharpen > 0.0)
        color = max(color + sharpened(own.rgb) - own.rgb, 0.0);
    color *= transmitted(dot(from_centre, from_centre) / dot(half_size, half_size));
    if (grain > 0.0 && own.a > 0.0)
        color = grainy(color / own.a) * own.a;
    result_store(gobo_pixel(), gobo_finite(gobo_straightened(vec4(color, own.a), straight)));
}
