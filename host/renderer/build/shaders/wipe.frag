#version 450
// Puts a task's source back over the left part of its output.
#include <gobo/bindings.glsl>

GOBO_TEXTURE(0, before)

layout(push_constant) uniform Settings {
    float edge;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main()
{
    if (uv.x >= edge)
        discard;
    result = before_at(uv);
}
