// A video format, and the way between its samples and linear light. Every step can be undone, also
// for values outside 0 to 1, so that a frame comes back as it went in.
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

// As in gobo/video.h and planes.c.
layout(constant_id = 0) const uint FLAGS = 0u;
layout(constant_id = 1) const uint DEPTH = 8u;
layout(constant_id = 2) const uint TRANSFER = 0u;
layout(constant_id = 3) const int SHIFT_X = 0;
layout(constant_id = 4) const int SHIFT_Y = 0;

const uint FULL_RANGE = 1u, ALPHA = 2u, GREY = 4u, COSITED_X = 8u, COSITED_Y = 16u, MIRROR_X = 32u,
           MIRROR_Y = 64u, TRANSPOSE = 128u, UNCLAMPED = 256u;
const uint HAS_MATRIX = 1u << 16, OTHER_PRIMARIES = 1u << 17, PREMULTIPLIED = 1u << 18;
const uint SRGB = 0u, LINEAR = 1u, GAMMA22 = 2u, GAMMA28 = 3u, PQ = 4u, HLG = 5u;

#define HAS(flag) ((FLAGS & (flag)) != 0u)

layout(push_constant) uniform Format {
    mat3 primaries;
    uvec4 offsets, strides; // in bytes
    ivec2 size;             // of plane 0
    vec2 luma;              // the weights of red and blue
};

ivec2 chroma_size()
{
    return ((size - 1) >> ivec2(SHIFT_X, SHIFT_Y)) + 1;
}

// Where a pixel of the planes lies in the upright picture.
ivec2 upright(ivec2 pixel)
{
    pixel = ivec2(HAS(MIRROR_X) ? size.x - 1 - pixel.x : pixel.x,
                  HAS(MIRROR_Y) ? size.y - 1 - pixel.y : pixel.y);
    return HAS(TRANSPOSE) ? pixel.yx : pixel;
}

// ---- Range and matrix: ITU-T H.273 ----

float largest_sample()
{
    return float((1u << DEPTH) - 1u);
}

vec3 sample_zero()
{
    float black = HAS(FULL_RANGE) ? 0.0 : float(16u << (DEPTH - 8u));
    return vec3(black, vec2(HAS(HAS_MATRIX) ? float(1u << (DEPTH - 1u)) : black));
}

vec3 sample_span()
{
    vec3 limited = vec3(219.0, vec2(HAS(HAS_MATRIX) ? 224.0 : 219.0)) * float(1u << (DEPTH - 8u));
    return HAS(FULL_RANGE) ? vec3(largest_sample()) : limited;
}

vec3 samples_to_signal(vec3 samples)
{
    vec3 value = (samples - sample_zero()) / sample_span();
    if (HAS(GREY))
        return value.xxx;
    if (!HAS(HAS_MATRIX))
        return value;
    vec2 difference = 2.0 * (1.0 - luma) * value.zy;
    return value.x +
           vec3(difference.x, -dot(luma, difference) / (1.0 - luma.x - luma.y), difference.y);
}

vec3 signal_to_samples(vec3 signal)
{
    float y = signal.g + dot(luma, signal.rb - signal.g);
    vec3 value = HAS(HAS_MATRIX) ? vec3(y, (signal.br - y) / (2.0 * (1.0 - luma.yx))) : signal;
    return value * sample_span() + sample_zero();
}

// ---- Transfer: ITU-R BT.2100, with the reference white of BT.2408 ----

const float WHITE_NITS = 203.0, PQ_NITS = 10000.0, HLG_NITS = 1000.0;
const float PQ_M1 = 2610.0 / 16384.0, PQ_M2 = 2523.0 / 32.0;
const float PQ_C1 = 107.0 / 128.0, PQ_C2 = 2413.0 / 128.0, PQ_C3 = 2392.0 / 128.0;
const float PQ_LAST_SLOPE = 9.55; // PQ has a pole beyond 1, so a straight line goes on from there
const float HLG_A = 0.17883277, HLG_B = 0.28466892, HLG_C = 0.55991073, HLG_GAMMA = 1.2;
const float HLG_LEAST = 1e-6; // the scene luminance below which the display's gain stays constant
const vec3 HLG_LUMA = vec3(0.2627, 0.6780, 0.0593);

float plain_gamma()
{
    return TRANSFER == GAMMA22 ? 2.2 : 2.8;
}

vec3 signal_to_light(vec3 signal)
{
    vec3 value = abs(signal);
    if (TRANSFER == SRGB) {
        value = gobo_from_srgb(value);
    } else if (TRANSFER == PQ) {
        vec3 root = pow(min(value, 1.0), vec3(1.0 / PQ_M2));
        value = pow(max(root - PQ_C1, 0.0) / (PQ_C2 - PQ_C3 * root), vec3(1.0 / PQ_M1)) +
                max(value - 1.0, 0.0) * PQ_LAST_SLOPE;
        value *= PQ_NITS / WHITE_NITS;
    } else if (TRANSFER == HLG) {
        value = mix((exp((value - HLG_C) / HLG_A) + HLG_B) / 12.0, value * value / 3.0,
                    lessThanEqual(value, vec3(0.5)));
        float luminance = max(dot(HLG_LUMA, value), HLG_LEAST);
        value *= pow(luminance, HLG_GAMMA - 1.0) * (HLG_NITS / WHITE_NITS);
    } else if (TRANSFER != LINEAR) {
        value = pow(value, vec3(plain_gamma()));
    }
    return value * sign(signal);
}

vec3 light_to_signal(vec3 light)
{
    vec3 value = abs(light);
    if (TRANSFER == SRGB) {
        value = gobo_to_srgb(value);
    } else if (TRANSFER == PQ) {
        value *= WHITE_NITS / PQ_NITS;
        vec3 root = pow(min(value, 1.0), vec3(PQ_M1));
        value = pow((PQ_C1 + PQ_C2 * root) / (1.0 + PQ_C3 * root), vec3(PQ_M2)) +
                max(value - 1.0, 0.0) / PQ_LAST_SLOPE;
    } else if (TRANSFER == HLG) {
        value *= WHITE_NITS / HLG_NITS;
        float luminance = max(dot(HLG_LUMA, value), pow(HLG_LEAST, HLG_GAMMA));
        value *= pow(luminance, 1.0 / HLG_GAMMA - 1.0);
        value = mix(HLG_A * log(max(12.0 * value - HLG_B, HLG_LEAST)) + HLG_C, sqrt(3.0 * value),
                    lessThanEqual(value, vec3(1.0 / 12.0)));
    } else if (TRANSFER != LINEAR) {
        value = pow(value, vec3(1.0 / plain_gamma()));
    }
    return value * sign(light);
}
