#version 450
// A key is a float's bits, changed so that keys order as the floats do. The least value is found as
// the greatest inverted key, so a buffer of zeros is where both start.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

GOBO_TEXTURE(0, source)
layout(set = 0, binding = 3, std430) buffer Keys {
    uint keys[2];
};

layout(push_constant) uniform Settings {
    int channel;
    bool skip_zero;
    float exposure;
};

const int TILE = 32, LUMINANCE = 4, DISTANCE = 5;

shared uint group_keys[2];

void main()
{
    if (gl_LocalInvocationIndex < 2u)
        group_keys[gl_LocalInvocationIndex] = 0u;
    barrier();
    uvec2 own = uvec2(0u);
    for (int i = 0; i < 16; i++) {
        ivec2 texel = ivec2(gl_WorkGroupID.xy) * TILE + ivec2(gl_LocalInvocationID.xy) + 8 * ivec2(i & 3, i >> 2);
        vec4 found = source_load(texel) / vec4(vec3(exposure), 1.0);
        float value = channel == DISTANCE    ? (found.x > 0.0 ? gobo_view_depth(found.x) : 0.0)
                      : channel == LUMINANCE ? gobo_luminance(found.rgb)
                                             : found[channel];
        uint bits = floatBitsToUint(value), key = bits >= 0x80000000u ? ~bits : bits | 0x80000000u;
        bool is_nan = (bits & 0x7fffffffu) > 0x7f800000u;
        if (!is_nan && !(value == 0.0 && (skip_zero || channel == DISTANCE)))
            own = max(own, uvec2(~key, key));
    }
    atomicMax(group_keys[0], own.x);
    atomicMax(group_keys[1], own.y);
    barrier();
    if (gl_LocalInvocationIndex < 2u)
        atomicMax(keys[gl_LocalInvocationIndex], group_keys[gl_LocalInvocationIndex]);
}
