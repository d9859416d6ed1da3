#version 460
// Writes two outputs that no target takes, whole and by parts, and reads them back.

layout(location = 0) out vec4 whole;
layout(location = 1) out vec4 color;
layout(location = 2) out vec2 parts;

void main()
{
    whole = vec4(3.0);
    parts.x = 0.5;
    parts.y = 2.0;
    color = vec4(1.0);
    for (int i = 0; i < 3; i++)
        color[i] = whole[i] * parts.y + parts.x;
}
