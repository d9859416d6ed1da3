#version 450
#include <gobo/effect.glsl>

layout(push_constant) uniform Push {
    vec4 tint; // rgb, and how much of it
};

void main()
{
    vec3 color = mix(source_load(gobo_pixel()).rgb, tint.rgb, tint.a);
    result_store(gobo_pixel(), vec4(color, 1.0));
}
