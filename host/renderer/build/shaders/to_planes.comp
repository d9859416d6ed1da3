#version 450
// Turns a picture of linear light into a video frame's planes. An invocation makes four chroma
// samples in a row, which fill whole words, and the other samples of their pixels.
#include <gobo/blocks.glsl>

#include "planes.glsl"

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 0, binding = 1, std430) writeonly buffer Planes {
    uint words[];
};

// Interpolated chroma can lie this far outside the range of its samples, as a part of that range.
const float OVERSHOOT = 0.3;

void store(int plane, ivec2 at, vec4 samples)
{
    uvec4 whole = uvec4(clamp(samples, 0.0, largest_sample()) + 0.5);
    uint row = (offsets[plane] + uint(at.y) * strides[plane]) / 4u;
    if (DEPTH > 8u) {
        words[row + uint(at.x) / 2u] = whole.x | whole.y << 16;
        words[row + uint(at.x) / 2u + 1u] = whole.z | whole.w << 16;
    } else {
        words[row + uint(at.x) / 4u] = whole.x | whole.y << 8 | whole.z << 16 | whole.w << 24;
    }
}

vec4 samples_at(ivec2 pixel)
{
    vec4 color = gobo_finite(texelFetch(picture, upright(pixel), 0));
    color.a = clamp(color.a, 0.0, 1.0);
    if (HAS(ALPHA) && HAS(PREMULTIPLIED) && (gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u)
        color = gobo_with_glow_covered(color);
    color = HAS(ALPHA) ? gobo_straightened(color, HAS(PREMULTIPLIED))
                       : gobo_premultiplied(color, !HAS(PREMULTIPLIED));
    vec3 signal = light_to_signal(HAS(OTHER_PRIMARIES) ? primaries * color.rgb : color.rgb);
    vec3 exact = signal_to_samples(signal), reach = abs(exact / largest_sample() - 0.5);
    bool fits = all(lessThanEqual(reach, vec3(0.501, vec2(0.5 + OVERSHOOT))));
    return vec4(HAS(UNCLAMPED) && fits ? exact : signal_to_samples(clamp(signal, 0.0, 1.0)),
                color.a * largest_sample());
}

// The share of a pixel in the chroma samples whose first pixels lie that far before it. Cosited
// chroma takes the low-pass filter of the CDF 5/3 wavelet, which undoes linear interpolation.
vec4 weights(ivec4 distance, int shift, bool cosited)
{
    if (shift == 0 || !cosited)
        return vec4(equal(distance >> shift, ivec4(0))) / float(1 << shift);
    ivec4 away = abs(distance);
    return 0.75 * vec4(equal(away, ivec4(0))) + 0.25 * vec4(equal(away, ivec4(1))) -
           0.125 * vec4(equal(away, ivec4(2)));
}

int inside(int at, int count, bool mirrored)
{
    return clamp(mirrored ? count - 1 - abs(count - 1 - abs(at)) : at, 0, count - 1);
}

void main()
{
    ivec2 shift = ivec2(SHIFT_X, SHIFT_Y), block = ivec2(gl_GlobalInvocationID.xy) * ivec2(4, 1);
    if (any(greaterThanEqual(block, chroma_size())))
        return;
    bool wide_x = SHIFT_X > 0 && HAS(COSITED_X), wide_y = SHIFT_Y > 0 && HAS(COSITED_Y);
    ivec2 first = block << shift, own = ivec2(4, 1) << shift, margin = ivec2(wide_x, wide_y);

    vec4 blue = vec4(0.0), red = vec4(0.0), lumas = vec4(0.0), alphas = vec4(0.0);
    for (int y = -2 * margin.y; y < own.y + margin.y; y++) {
        float down = weights(ivec4(y), SHIFT_Y, wide_y).x;
        bool own_row = y >= 0 && y < own.y && first.y + y < size.y;
        for (int x = -2 * margin.x; x < own.x + margin.x; x++) {
            vec4 samples = samples_at(
                ivec2(inside(first.x + x, size.x, wide_x), inside(first.y + y, size.y, wide_y)));
            vec4 shares = down * weights(x - (ivec4(0, 1, 2, 3) << SHIFT_X), SHIFT_X, wide_x);
            blue += shares * samples.y;
            red += shares * samples.z;
            lumas = vec4(lumas.yzw, samples.x);
            alphas = vec4(alphas.yzw, samples.w);
            if (own_row && x > 0 && (x & 3) == 3) {
                store(0, first + ivec2(x - 3, y), lumas);
                if (HAS(ALPHA))
                    store(3, first + ivec2(x - 3, y), alphas);
            }
        }
    }
    if (!HAS(GREY)) {
        store(1, block, blue);
        store(2, block, red);
    }
}
