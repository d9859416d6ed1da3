// Shadertoy's keyboard: a column for each key code, and the rows down, just pressed and toggled.
#version 450

layout(push_constant) uniform Keys {
    uint bits[3][8];
};

layout(location = 0) out float is_set;

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    is_set = float(bits[texel.y][texel.x / 32] >> (texel.x % 32) & 1u);
}
