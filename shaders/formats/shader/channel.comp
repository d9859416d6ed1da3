// Copies a texture into the form that a mainImage expects of a channel.
#version 450
#include <gobo/effect.glsl>

layout(push_constant) uniform Settings {
    bool is_color;
    float exposure;
};

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    vec4 value = source_at(vec2(uv.x, 1.0 - uv.y));
    if (is_color)
        value.rgb = gobo_to_srgb(value.rgb / exposure);
    result_store(gobo_pixel(), gobo_finite(value));
}
