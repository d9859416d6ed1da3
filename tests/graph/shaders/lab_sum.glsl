// What every pass of the lab computes. It has to match `constants` in lab.c.
#include <gobo/bindings.glsl>

GOBO_TEXTURE(0, a)
GOBO_TEXTURE(1, b)
layout(set = 0, binding = 2) readonly buffer Numbers { vec4 numbers; };
layout(push_constant) uniform Constants { float value, gain, ramp, depth; } constants;

vec4 sum_at(vec2 uv)
{
    float inputs = a_at(uv).r + b_at(uv).r + numbers.x;
    return vec4(vec3(constants.value + constants.ramp * uv.x + constants.gain * inputs), 1.0);
}
