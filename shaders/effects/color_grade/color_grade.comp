#version 450
#include <gobo/pixel.glsl>

layout(constant_id = 0) const bool HAS_CURVE = false;
layout(constant_id = 1) const bool HAS_LATTICE = false;

layout(set = 0, binding = 2, std430) readonly buffer Curve {
    vec4 curve[];
};
layout(set = 0, binding = 3) uniform sampler3D lattice;

struct Domain {
    vec3 low;
    int size;
    vec4 scale; // entries for each unit of colour
};

layout(push_constant) uniform Settings {
    Domain curve_domain;
    Domain lattice_domain;
    vec3 tint;
    float strength;
    float contrast;
    float saturation;
    bool linear;
    bool straight;
    bool film;
};

const float MIDDLE_GREY = 0.18;

// The entry below a colour, and how far the colour lies towards the next.
ivec3 locate(vec3 color, Domain domain, out vec3 share)
{
    vec3 place = clamp((color - domain.low) * domain.scale.rgb, 0.0, float(domain.size - 1));
    ivec3 below = min(ivec3(place), domain.size - 2);
    share = place - vec3(below);
    return below;
}

vec3 through_curve(vec3 color)
{
    vec3 share;
    ivec3 below = locate(color, curve_domain, share);
    for (int i = 0; i < 3; i++)
        color[i] = mix(curve[below[i]][i], curve[below[i] + 1][i], share[i]);
    return color;
}

// Tetrahedral interpolation, which the format prescribes: it keeps greys grey.
vec3 through_lattice(vec3 color)
{
    vec3 f;
    ivec3 below = locate(color, lattice_domain, f);
    ivec3 wins = ivec3(f.x >= f.y, f.y >= f.z, f.z > f.x), not_beaten = 1 - wins.zxy;
    ivec3 largest = min(wins, not_beaten), two_largest = max(wins, not_beaten);
    float high = max(f.x, max(f.y, f.z)), low = min(f.x, min(f.y, f.z));
    float middle = f.x + f.y + f.z - high - low;
    return (1.0 - high) * texelFetch(lattice, below, 0).rgb +
           (high - middle) * texelFetch(lattice, below + largest, 0).rgb +
           (middle - low) * texelFetch(lattice, below + two_largest, 0).rgb +
           low * texelFetch(lattice, below + 1, 0).rgb;
}

// On sRGB-encoded colour: a gentle S-curve, then teal into the shadows and amber into the lights.
vec3 film_look(vec3 color)
{
    const vec3 SHADOWS = vec3(-0.17, 0.03, 0.16), LIGHTS = vec3(0.20, 0.03, -0.22);
    const float CURVE = 0.25;
    vec3 inside = clamp(color, 0.0, 1.0);
    float tone = gobo_luminance(inside);
    vec3 toning = mix(SHADOWS, LIGHTS, smoothstep(0.15, 0.6, tone)) * tone * (1.0 - tone);
    return max(color + CURVE * (smoothstep(0.0, 1.0, inside) - inside) + toning, 0.0);
}

vec3 through_tables(vec3 color)
{
    color = linear ? color : gobo_to_srgb(color);
    if (HAS_CURVE)
        color = through_curve(color);
    if (HAS_LATTICE)
        color = through_lattice(color);
    return linear ? color : gobo_from_srgb(color);
}

vec4 shade(vec4 own)
{
    own = gobo_finite(own);
    float coverage = own.a > 0.0 && !straight ? own.a : 1.0;
    vec3 color = own.rgb / coverage;
    // A look that lifts black must not light up a transparent background.
    vec3 graded = color;
    if (own.a > 0.0 && (HAS_CURVE || HAS_LATTICE))
        graded = through_tables(graded);
    if (own.a > 0.0 && film)
        graded = gobo_from_srgb(film_look(gobo_to_srgb(graded)));
    color = mix(color, clamp(graded, -GOBO_HALF_MAX, GOBO_HALF_MAX), strength);
    if (contrast != 1.0)
        color = MIDDLE_GREY * pow(max(color, 1e-9) / MIDDLE_GREY, vec3(contrast));
    if (saturation != 1.0)
        color = max(mix(vec3(gobo_luminance(color)), color, saturation), 0.0);
    return vec4(gobo_finite(vec4(color * tint * coverage, 0.0)).rgb, own.a);
}
