#version 460

layout(constant_id = 0) const bool LEFT_HALF = false;
layout(push_constant) uniform Constants { float value, gain, ramp, depth; } constants;
layout(location = 0) out vec2 uv;

void main()
{
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * vec2(LEFT_HALF ? 0.5 : 1.0, 1.0);
    gl_Position = vec4(uv * 2.0 - 1.0, constants.depth, 1.0);
}
