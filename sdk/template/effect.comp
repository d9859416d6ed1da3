#version 450
#include <gobo/effect.glsl>

layout(push_constant) uniform Settings {
    vec3 tint;
    float strength;
};

void main()
{
    vec4 color = source_load(gobo_pixel());
    color.rgb = mix(color.rgb, tint * gobo_luminance(color.rgb), strength);
    result_store(gobo_pixel(), color);
}
