// Colour conversions.
#ifndef GOBO_COLOR_GLSL
#define GOBO_COLOR_GLSL

const float GOBO_HALF_MAX = 65504.0;

// ITU-R BT.709.
float gobo_luminance(vec3 linear)
{
    return dot(linear, vec3(0.2126, 0.7152, 0.0722));
}

// IEC 61966-2-1.
vec3 gobo_to_srgb(vec3 linear)
{
    vec3 curve = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, linear * 12.92, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 gobo_from_srgb(vec3 encoded)
{
    vec3 curve = pow((max(encoded, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

// To and from premultiplied alpha, for a texture of which gobo_is_straight said `straight`.
vec4 gobo_premultiplied(vec4 color, bool straight)
{
    return straight ? vec4(color.rgb * color.a, color.a) : color;
}

vec4 gobo_straightened(vec4 color, bool straight)
{
    return straight && color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : color;
}

// Straight alpha cannot hold light that covers nothing, such as a glow. This gives premultiplied
// display colour enough alpha to look the same over black, where encoded values are blended, as
// browsers and most editors do it.
vec4 gobo_with_glow_covered(vec4 color)
{
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= color.a || color.a >= 1.0)
        return color;
    float alpha = mix(color.a, 1.0, gobo_to_srgb(vec3(min((peak - color.a) / (1.0 - color.a), 1.0))).r);
    return vec4(color.rgb / min(peak, 1.0), 1.0) * alpha;
}

// NaN becomes 0, and the rest is held to what half floats store. It tests bits, because a driver
// may assume that floats are numbers.
vec4 gobo_finite(vec4 value)
{
    bvec4 nan = greaterThan(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u));
    return clamp(mix(value, vec4(0.0), nan), -GOBO_HALF_MAX, GOBO_HALF_MAX);
}

#endif
