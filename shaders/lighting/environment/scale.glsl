#include <gobo/color.glsl>

// Radiance of `value` times `unit` as rgb times a, where a is a power of two near the unit.
vec4 scaled(vec3 value, float unit)
{
    float scale = exp2(clamp(ceil(log2(max(unit, 1e-20))), -14.0, 15.0));
    return gobo_finite(vec4(value * (unit / scale), scale));
}
