#version 450
// Copies a map. The root keeps dark colours apart in 8 bits.
layout(constant_id = 0) const uint SLOT = 0u;
layout(constant_id = 5) const uint SLOTS = 11u;

layout(set = 1, binding = 1) uniform sampler2D maps[SLOTS];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 copy;

void main()
{
    vec4 texel = texture(maps[SLOT], uv);
    copy = vec4(sqrt(texel.rgb), texel.a);
}
