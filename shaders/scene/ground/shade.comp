#version 450
// How much of the environment's light the objects keep from a place on the floor. Objects count as
// solid between their lowest and highest surfaces. Along each bearing, a bit stands for each band of
// the sky that gives a level floor equal light (Therrien et al., "Screen Space Indirect Lighting
// with Visibility Bitmask", 2023).
#define GOBO_ENVIRONMENT_BINDING 40
#include <gobo/effect.glsl>
#include <gobo/environment.glsl>
#include <gobo/noise.glsl>

#include "settings.glsl"

GOBO_TEXTURE(2, above) // `source` is the depth from below

const int BEARINGS = 8, STEPS = 24, LOOKUPS = 4;
const float TURN = 6.2831853, SKY_BLUR = 0.4;

// The bands that objects hide along a bearing.
uint hidden_bands(vec2 place, vec2 along, float noise)
{
    vec2 a = (box.xy - box.zw - place) / along, b = (box.xy + box.zw - place) / along;
    float enters = max(max(min(a.x, b.x), min(a.y, b.y)), 0.0), leaves = min(max(a.x, b.x), max(a.y, b.y));
    uint hidden = 0u;
    vec2 last = vec2(1.0, 0.0); // an empty span
    for (int i = 0; i <= STEPS && enters < leaves; i++) {
        float share = max(float(i) - noise, 0.0) / float(STEPS);
        float away = mix(enters, leaves, share * share);
        ivec2 texel = ivec2(((place + along * away - box.xy) / box.zw * 0.5 + 0.5) * vec2(above_size()));
        vec2 heights = box_top * vec2(1.0 - source_load(texel).x, above_load(texel).x);
        if (heights.y <= 0.0) {
            last = vec2(1.0, 0.0);
            continue;
        }
        // The squared sines of the elevations. A span joins the last, since both are of one body.
        heights /= radius;
        vec2 span = heights * heights / max(heights * heights + away * away / (radius * radius), 1e-20);
        span.y = away == 0.0 ? 1.0 : span.y;
        uint first = uint(32.0 * min(span.x, last.x) + noise), end = uint(32.0 * max(span.y, last.y) + noise);
        if (end > first)
            hidden |= (0xffffffffu >> (32u - (min(end, 32u) - first))) << first;
        last = span;
    }
    return hidden;
}

void main()
{
    vec2 place = shade_place(result_uv(gobo_pixel())), noise = gobo_tiled_noise(gobo_pixel(), 0);
    vec2 light = vec2(0.0); // hidden, and in all
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        float angle = TURN * (float(bearing) + noise.x) / float(BEARINGS);
        vec2 along = vec2(cos(angle), sin(angle));
        uint hidden = hidden_bands(place, along, noise.y);
        for (int i = 0; i < LOOKUPS; i++) {
            const int BITS = 32 / LOOKUPS;
            float up = (float(i) + 0.5) / float(LOOKUPS);
            vec3 direction = vec3(along * sqrt(1.0 - up), sqrt(up)).xzy;
            float radiance = gobo_luminance(gobo_environment_radiance(direction, SKY_BLUR)) + 1e-12;
            light += radiance * vec2(bitCount(bitfieldExtract(hidden, i * BITS, BITS)), BITS);
        }
    }
    result_store(gobo_pixel(), vec4(light.x / light.y));
}
