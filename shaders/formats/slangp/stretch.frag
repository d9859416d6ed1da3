// Draws a preset's last pass over the screen.
#version 450

layout(set = 0, binding = 0) uniform sampler2D last;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(last, uv);
}
