#version 450
// Halves a picture with a tent filter that is integrated over each source texel. Unlike fixed
// weights, that conserves energy at odd sizes too, so a moving highlight's glow does not pulse.
#include "settings.glsl"

// The area of a unit tent to the left of x.
vec2 tent_area(vec2 x)
{
    x = clamp(x, -1.0, 1.0);
    return 0.5 + x - 0.5 * x * abs(x);
}

vec3 glowing_between(vec2 position)
{
    if (threshold == 0.0)
        return glowing(gobo_harmless_bilinear(source, gobo_rect(0), position, straight).rgb);
    // The threshold must see single texels, as it does when their glow is taken from them.
    ivec2 corner = ivec2(floor(position - 0.5));
    vec2 f = fract(position - 0.5);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 side = ivec2(i & 1, i >> 1);
        vec2 share = mix(1.0 - f, f, vec2(side));
        vec4 color = gobo_premultiplied(gobo_harmless(source_load(corner + side)), straight);
        sum += share.x * share.y * glowing(color.rgb);
    }
    return sum;
}

void main()
{
    vec2 ratio = vec2(source_size()) / vec2(result_size());
    vec2 centre = (vec2(gobo_pixel()) + 0.5) * ratio;
    vec2 first = floor(centre - ratio);

    // Six texels each way, as three pairs that one bilinear read covers.
    vec2 positions[3], weights[3];
    for (int i = 0; i < 3; i++) {
        vec2 left = first + 2.0 * float(i);
        vec2 end = i == 2 ? vec2(1.0) : tent_area((left + 2.0 - centre) / ratio);
        weights[i] = end - tent_area((left - centre) / ratio);
        vec2 second = end - tent_area((left + 1.0 - centre) / ratio);
        positions[i] = left + 0.5 + second / max(weights[i], 1e-6);
    }

    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3 && weights[y].y > 0.0; y++)
        for (int x = 0; x < 3 && weights[x].x > 0.0; x++)
            sum += weights[x].x * weights[y].y * glowing_between(vec2(positions[x].x, positions[y].y));
    result_store(gobo_pixel(), vec4(min(sum, GOBO_HALF_MAX), 1.0));
}
