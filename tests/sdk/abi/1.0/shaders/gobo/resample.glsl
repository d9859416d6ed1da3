// Resizing with a box filter, for a shader that starts with <gobo/effect.glsl>. Shrinking keeps the
// picture's mean at any ratio, enlarging is bilinear, and equal sizes give an exact copy.
#ifndef GOBO_RESAMPLE_GLSL
#define GOBO_RESAMPLE_GLSL

#include <gobo/effect.glsl>

const uint GOBO_RESAMPLE_MEAN = 0;
const uint GOBO_RESAMPLE_MIN = 1;
const uint GOBO_RESAMPLE_MAX = 2;

// Reduces the texels of `source` that lie under a texel of `result`.
vec4 gobo_resample(ivec2 pixel, uint reduction)
{
    // In units in which both textures' edges are whole numbers, so that no sliver is left over.
    ivec2 texel = 2 * result_size();
    ivec2 centre = (2 * pixel + 1) * source_size();
    ivec2 radius = max(source_size(), result_size());
    ivec2 low = max(centre - radius, 0), high = min(centre + radius, texel * source_size());
    vec2 width = vec2(high - low);

    vec4 value = reduction == GOBO_RESAMPLE_MEAN ? vec4(0.0) : source_load(low / texel);
    for (int y = low.y / texel.y; y * texel.y < high.y; y++) {
        for (int x = low.x / texel.x; x * texel.x < high.x; x++) {
            ivec2 corner = ivec2(x, y) * texel;
            vec2 covered = vec2(min(corner + texel, high) - max(corner, low));
            vec2 share = mix(covered / width, vec2(1.0), equal(covered, width));
            vec4 next = source_load(ivec2(x, y));
            value = reduction == GOBO_RESAMPLE_MIN   ? min(value, next)
                    : reduction == GOBO_RESAMPLE_MAX ? max(value, next)
                                                     : value + next * (share.x * share.y);
        }
    }
    return value;
}

#endif
