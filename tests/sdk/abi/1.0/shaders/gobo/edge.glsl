// Finds stair steps in a picture, after Lottes, "FXAA" (2009), in its later "quality" form.
// Define `float gobo_edge_brightness(vec4 color)` first: perceived brightness, about 0 to 1.
#ifndef GOBO_EDGE_GLSL
#define GOBO_EDGE_GLSL

#include <gobo/effect.glsl>
#include <gobo/filter.glsl>

float gobo_edge_load(ivec2 texel)
{
    return gobo_edge_brightness(gobo_harmless(source_load(texel)));
}

// Walks from `start`, which lies between two rows of texels, until the brightness there leaves
// `level`. Returns the distance, and by how much it left.
vec2 gobo_edge_end(vec2 start, vec2 along, float level, float tolerance)
{
    const float REACH = 28.0;
    float distance = 0.0, change = 0.0;
    while (distance < REACH && abs(change) < tolerance) {
        distance += max(1.0, floor(distance * 0.4));
        vec4 color = gobo_bilinear(source, gobo_rect(0), start + along * distance);
        change = gobo_edge_brightness(gobo_harmless(color)) - level;
    }
    return vec2(distance - 0.5, change);
}

// How far from a texel's centre, in texels, a bilinear read of `source` smooths the edge through
// it. Contrast below `threshold` times the local brightness is no edge. `softness`, from 0 to 1,
// also blends away details of a single texel.
vec2 gobo_edge_offset(ivec2 texel, float threshold, float softness)
{
    const float DARKEST = 0.2; // noise in darker places is no edge either
    float centre = gobo_edge_load(texel);
    vec2 before = vec2(gobo_edge_load(texel - ivec2(1, 0)), gobo_edge_load(texel - ivec2(0, 1)));
    vec2 after = vec2(gobo_edge_load(texel + ivec2(1, 0)), gobo_edge_load(texel + ivec2(0, 1)));
    vec2 highs = max(before, after), lows = min(before, after);
    float high = max(centre, max(highs.x, highs.y));
    float contrast = high - min(centre, min(lows.x, lows.y));
    if (contrast <= threshold * max(high, DARKEST))
        return vec2(0.0);

    // Top left, top right, bottom left, bottom right.
    vec4 corners = vec4(gobo_edge_load(texel - 1), gobo_edge_load(texel + ivec2(1, -1)),
                        gobo_edge_load(texel + ivec2(-1, 1)), gobo_edge_load(texel + 1));
    vec2 bend = 2.0 * abs(before + after - 2.0 * centre) +
                abs(corners.xx + corners.yz - 2.0 * before.yx) +
                abs(corners.zy + corners.ww - 2.0 * after.yx);
    int axis = bend.y >= bend.x ? 1 : 0;
    bool forwards = abs(after[axis] - centre) > abs(before[axis] - centre);
    float other = forwards ? after[axis] : before[axis];
    vec2 along = vec2(axis, 1 - axis);
    vec2 across = forwards ? along.yx : -along.yx;

    vec2 start = vec2(texel) + 0.5 + 0.5 * across;
    float level = gobo_edge_brightness(gobo_harmless(gobo_bilinear(source, gobo_rect(0), start)));
    float tolerance = 0.2 * abs(other - centre);
    vec2 first = gobo_edge_end(start, -along, level, tolerance);
    vec2 second = gobo_edge_end(start, along, level, tolerance);
    vec2 nearer = first.x < second.x ? first : second;
    // The true edge cuts into this texel only if the step ends by turning to the other's side.
    bool cut = nearer.y * (other - centre) > 0.0;
    float share = cut ? 0.5 - nearer.x / (first.x + second.x) : 0.0;

    float around = (2.0 * dot(before + after, vec2(1.0)) + dot(corners, vec4(1.0))) / 12.0;
    float lone = smoothstep(0.0, 1.0, abs(around - centre) / contrast);
    return across * max(share, lone * lone * softness);
}

#endif
