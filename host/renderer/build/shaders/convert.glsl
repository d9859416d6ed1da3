// Turns any texture into a picture. The including file defines SAMPLER, and COORDINATE(texel).
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform SAMPLER source;
GOBO_IMAGE(1, picture)

// As in convert.h.
const uint GREY = 1u, STRAIGHTEN = 2u, ENCODE = 4u, NEAREST = 8u, DISPLAY = 16u, IS_STRAIGHT = 32u;

layout(push_constant) uniform Settings {
    float scale;
    uint flags;
    int slice;
};

// The usual case, with fewer tests: the picture is of sRGB bytes, and the source has colour that
// needs no scale.
layout(constant_id = 0) const bool PLAIN_BYTES = false;

vec4 load(ivec2 texel, ivec2 size)
{
    return vec4(texelFetch(source, COORDINATE(clamp(texel, ivec2(0), size - 1)), 0));
}

// The mean over a pixel's area, or over a texel's if that is larger, which is bilinear filtering.
// Straight colour counts by its alpha. A trace keeps the colour of what is wholly transparent.
vec4 average(vec2 centre, vec2 ratio, ivec2 size)
{
    vec2 width = max(ratio, 1.0), low = centre - width / 2.0, high = centre + width / 2.0;
    const float TRACE = 1e-6;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (float y = floor(low.y); y < high.y; y++) {
        for (float x = floor(low.x); x < high.x; x++) {
            vec2 overlap = min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y));
            vec4 color = load(ivec2(x, y), size);
            float share = overlap.x * overlap.y, weight = (flags & IS_STRAIGHT) != 0u ? share * clamp(color.a, TRACE, 1.0) : share;
            sum += vec4(color.rgb * weight, color.a * share);
            total += weight;
        }
    }
    return sum / vec4(vec3(total), width.x * width.y);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = ivec2(gobo_rect(0).xy);
    vec2 ratio = vec2(size) / vec2(picture_size()), centre = (vec2(pixel) + 0.5) * ratio;
    vec4 color;
    if (size == picture_size())
        color = load(pixel, size);
    else if ((flags & NEAREST) != 0u)
        color = load(ivec2(centre), size);
    else
        color = average(centre, ratio, size);

    if (!PLAIN_BYTES)
        color.rgb = scale * ((flags & GREY) != 0u ? color.rrr : color.rgb);
    if ((flags & (STRAIGHTEN | DISPLAY)) == (STRAIGHTEN | DISPLAY) && (gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u)
        color = gobo_with_glow_covered(color);
    if ((flags & STRAIGHTEN) != 0u && color.a > 0.0 && color.a < 1.0)
        color.rgb /= color.a;
    if (!PLAIN_BYTES && (flags & STRAIGHTEN) != 0u && color.a == 0.0)
        color.a = uintBitsToFloat(0x80000000u); // -0 marks light that covers nothing: gobo/image.h
    if (PLAIN_BYTES || (flags & ENCODE) != 0u) {
        color = clamp(color, 0.0, 1.0); // which makes NaN 0
        color.rgb = gobo_to_srgb(color.rgb);
    }
    picture_store(pixel, color);
}
