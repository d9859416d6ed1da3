#version 450
#include <gobo/bindings.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Red {
    float red;
};

GOBO_IMAGE(1, color)

layout(push_constant) uniform Settings {
    float blue;
};

void main()
{
    color_store(ivec2(gl_GlobalInvocationID.xy), vec4(red, 0, blue, 1));
}
