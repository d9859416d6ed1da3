#version 450
// Scales and converts tightly packed texels within a buffer, as vkCmdBlitImage would.
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, std430) buffer Words {
    uint words[];
};

const uint UNORM = 0, FLOAT = 1, RGB10A2 = 2, R11G11B10F = 3;

struct Texels {
    ivec3 size; // layers count as depth
    uint first_word;
    uint bytes, channels, encoding;
    bool srgb, bgr;
};

layout(push_constant) uniform Settings {
    Texels source;
    Texels target;
    bool linear;
    bool verbatim; // the bits are copied as they are
};

uint byte_at(Texels texels, ivec3 at)
{
    return uint((at.z * texels.size.y + at.y) * texels.size.x + at.x) * texels.bytes;
}

uvec4 load(ivec3 at)
{
    uint byte = byte_at(source, clamp(at, ivec3(0), source.size - 1));
    uvec4 bits = uvec4(0);
    for (uint i = 0; 4 * i < source.bytes; i++)
        bits[i] = words[source.first_word + byte / 4 + i] >> 8 * (byte % 4);
    return bits;
}

void store(ivec3 at, uvec4 bits)
{
    uint byte = byte_at(target, at), word = target.first_word + byte / 4;
    for (uint i = 0; i < target.bytes / 4; i++)
        words[word + i] = bits[i];
    if (target.bytes < 4) { // other invocations write the rest of the word
        uint shift = 8 * (byte % 4), mask = (1u << 8 * target.bytes) - 1 << shift;
        atomicAnd(words[word], ~mask);
        atomicOr(words[word], bits.x << shift & mask);
    }
}

ivec4 channel_widths(Texels texels)
{
    return texels.encoding == RGB10A2      ? ivec4(10, 10, 10, 2)
           : texels.encoding == R11G11B10F ? ivec4(11, 11, 10, 0)
                                           : ivec4(8 * texels.bytes / texels.channels);
}

// A float of 10 or 11 bits is a half without its sign and its last bits.
float decode_channel(uint bits, int width)
{
    if (source.encoding == R11G11B10F)
        return unpackHalf2x16(bits << 15 - width).x;
    if (source.encoding == FLOAT)
        return width == 32 ? uintBitsToFloat(bits) : unpackHalf2x16(bits).x;
    return float(bits) / float((1 << width) - 1);
}

uint encode_channel(float value, int width)
{
    const float LARGEST_SMALL_FLOAT = 64512.0;
    if (target.encoding == R11G11B10F)
        return packHalf2x16(vec2(clamp(value, 0.0, LARGEST_SMALL_FLOAT), 0.0)) +
                   (1u << 14 - width) >> 15 - width;
    if (target.encoding == FLOAT)
        return width == 32 ? floatBitsToUint(value) : packHalf2x16(vec2(value, 0.0));
    return uint(round(clamp(value, 0.0, 1.0) * float((1 << width) - 1)));
}

vec4 decode(uvec4 bits)
{
    ivec4 widths = channel_widths(source);
    vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0, at = 0; i < source.channels; at += widths[i++])
        color[i] = decode_channel(bitfieldExtract(bits[at / 32], at % 32, widths[i]), widths[i]);
    color.rgb = source.srgb ? gobo_from_srgb(color.rgb) : color.rgb;
    return source.bgr ? color.bgra : color;
}

uvec4 encode(vec4 color)
{
    color = target.bgr ? color.bgra : color;
    color.rgb = target.srgb ? gobo_to_srgb(clamp(color.rgb, 0.0, 1.0)) : color.rgb;
    ivec4 widths = channel_widths(target);
    uvec4 bits = uvec4(0);
    for (int i = 0, at = 0; i < target.channels; at += widths[i++])
        bits[at / 32] = bitfieldInsert(bits[at / 32], encode_channel(color[i], widths[i]), at % 32,
                                       widths[i]);
    return bits;
}

void main()
{
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at, target.size)))
        return;
    // In whole numbers, so that an axis that is not scaled is not blurred either.
    ivec3 place = (2 * at + 1) * source.size, unit = 2 * target.size;
    if (!linear) {
        uvec4 bits = load(place / unit);
        store(at, verbatim ? bits : encode(decode(bits)));
        return;
    }
    ivec3 above = (place + target.size) / unit;
    vec3 share = vec3((place + target.size) % unit) / vec3(unit);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 back = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 weights = mix(share, 1.0 - share, vec3(back));
        float weight = weights.x * weights.y * weights.z;
        if (weight > 0.0)
            sum += weight * decode(load(above - back));
    }
    store(at, encode(sum));
}
