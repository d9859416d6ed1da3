#version 450
// Turns the keys of min_max.comp back into floats.
#include <gobo/bindings.glsl>

layout(local_size_x = 1) in;

GOBO_IMAGE(1, result)
layout(set = 0, binding = 2, std430) writeonly buffer Range {
    vec2 range;
};
layout(set = 0, binding = 3, std430) readonly buffer Keys {
    uvec2 keys;
};

float value_of(uint key)
{
    return uintBitsToFloat(key >= 0x80000000u ? key & 0x7fffffffu : ~key);
}

void main()
{
    vec2 found = keys == uvec2(0u) ? vec2(0.0) : vec2(value_of(~keys.x), value_of(keys.y));
    range = found;
    result_store(ivec2(0), vec4(found, 0.0, 1.0));
}
