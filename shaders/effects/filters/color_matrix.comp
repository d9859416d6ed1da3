#version 450
#include <gobo/pixel.glsl>

layout(push_constant) uniform Settings {
    mat4 rows;
    vec4 offset;
    float exposure;
    bool straight;
};

// The matrix works on a surface's own colour, before its coverage.
vec4 shade(vec4 color)
{
    vec4 scale = vec4(vec3(exposure), 1.0);
    bool covers = !straight && color.a > 0.0;
    vec4 mixed = (gobo_straightened(color, covers) / scale) * rows + offset;
    mixed.a = clamp(mixed.a, 0.0, 1.0);
    bool is_glow = !covers && mixed.a == 0.0; // light that covers nothing gains no offset
    if (is_glow && !straight)
        mixed.rgb -= offset.rgb;
    return gobo_finite(gobo_premultiplied(mixed * scale, !straight && !is_glow));
}
