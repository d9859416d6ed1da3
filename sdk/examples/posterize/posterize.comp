#version 450
#include <gobo/effect.glsl>

layout(push_constant) uniform Settings {
    float steps;
};

void main()
{
    vec4 color = source_load(gobo_pixel());
    color.rgb = gobo_from_srgb(round(gobo_to_srgb(color.rgb) * steps) / steps);
    result_store(gobo_pixel(), color);
}
