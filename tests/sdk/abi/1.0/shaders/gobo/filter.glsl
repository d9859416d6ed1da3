// Filtered reads, and guards that keep a NaN or an infinity from reaching its neighbours.
// `rect` is a texture's gobo_rect(), and UVs run from 0 to 1 over its content.
#ifndef GOBO_FILTER_GLSL
#define GOBO_FILTER_GLSL

#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

bool gobo_is_finite(vec4 value)
{
    return all(lessThan(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u)));
}

// What a texel may pass on to others. Unlike in gobo_finite, an infinity counts as no light, since
// even a small share of the largest number would white out its surroundings.
vec4 gobo_harmless(vec4 value)
{
    bvec4 broken = greaterThanEqual(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u));
    return clamp(mix(value, vec4(0.0), broken), -GOBO_HALF_MAX, GOBO_HALF_MAX);
}

// Bilinear, at a position in texels.
vec4 gobo_bilinear(sampler2D image, vec4 rect, vec2 position)
{
    return textureLod(image, gobo_rect_uv(rect, position), 0.0);
}

// Likewise, as if every texel had been through gobo_harmless and gobo_premultiplied.
vec4 gobo_harmless_bilinear(sampler2D image, vec4 rect, vec2 position, bool straight)
{
    vec4 value = gobo_bilinear(image, rect, position);
    if (gobo_is_finite(value) && (!straight || value.a == 1.0))
        return clamp(value, -GOBO_HALF_MAX, GOBO_HALF_MAX);

    vec2 corner = clamp(position, vec2(0.5), rect.xy - 0.5) - 0.5;
    value = vec4(0.0);
    // The bound is hidden from the compiler, which would otherwise unroll this rare path.
    for (int i = 0; i < min(4, int(rect.x) * 4); i++) {
        vec2 texel = floor(corner) + vec2(i & 1, i >> 1);
        vec2 share = 1.0 - abs(texel - corner);
        vec4 found = gobo_harmless(texelFetch(image, ivec2(min(texel, rect.xy - 1.0)), 0));
        value += share.x * share.y * gobo_premultiplied(found, straight);
    }
    return value;
}

// A cubic B-spline in four reads, for enlarging with no visible texels: Sigg and Hadwiger, "Fast
// Third-Order Texture Filtering" (2005). It adds a variance of a third of a texel squared.
vec4 gobo_smooth_at(sampler2D image, vec4 rect, vec2 uv)
{
    vec2 position = uv * rect.xy - 0.5;
    vec2 f = fract(position), g = 1.0 - f;
    vec2 w0 = g * g * g / 6.0, w3 = f * f * f / 6.0;
    vec2 w1 = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f);
    vec2 after = 1.0 - w0 - w1;
    vec2 low = floor(position) - 0.5 + w1 / (w0 + w1);
    vec2 high = floor(position) + 1.5 + w3 / after;
    vec4 top = mix(gobo_bilinear(image, rect, low), gobo_bilinear(image, rect, vec2(high.x, low.y)),
                   after.x);
    vec4 bottom = mix(gobo_bilinear(image, rect, vec2(low.x, high.y)),
                      gobo_bilinear(image, rect, high), after.x);
    return mix(top, bottom, after.y);
}

// Catmull-Rom without its corners, in five reads, for resampling again and again with little loss:
// Jimenez, "Filmic SMAA" (2016). It can overshoot.
vec4 gobo_sharp_at(sampler2D image, vec4 rect, vec2 uv)
{
    vec2 position = uv * rect.xy - 0.5;
    vec2 f = fract(position), g = 1.0 - f;
    vec2 w0 = -0.5 * f * g * g, w3 = -0.5 * f * f * g;
    vec2 inner = 1.0 - w0 - w3;
    vec2 base = floor(position) + 0.5;
    vec2 middle = base + f * (0.5 + f * (2.0 - 1.5 * f)) / inner;
    vec4 arms = vec4(w0.x, w3.x, w0.y, w3.y) * inner.yyxx;
    vec4 sum = gobo_bilinear(image, rect, middle) * inner.x * inner.y +
               gobo_bilinear(image, rect, vec2(base.x - 1.0, middle.y)) * arms.x +
               gobo_bilinear(image, rect, vec2(base.x + 2.0, middle.y)) * arms.y +
               gobo_bilinear(image, rect, vec2(middle.x, base.y - 1.0)) * arms.z +
               gobo_bilinear(image, rect, vec2(middle.x, base.y + 2.0)) * arms.w;
    return sum / (inner.x * inner.y + dot(arms, vec4(1.0)));
}

#endif
