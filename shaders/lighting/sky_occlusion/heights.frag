// Blended by maximum, this keeps the highest surface of a column and one minus the lowest.
#version 450

layout(location = 0) out vec4 heights;

void main()
{
    heights = vec4(gl_FragCoord.z, 1.0 - gl_FragCoord.z, 0.0, 0.0);
}
