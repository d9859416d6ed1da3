#version 450
#include <gobo/effect.glsl>

layout(push_constant) uniform Settings {
    vec4 color;
};

void main()
{
    result_store(gobo_pixel(), color + source_load(gobo_pixel()));
}
