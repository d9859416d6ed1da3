#version 450

layout(push_constant) uniform Camera {
    mat4 view, projection;
};
layout(location = 0) out vec2 place;

const float HALF_SIDE = 64.0;

void main()
{
    place = HALF_SIDE * (2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0);
    gl_Position = projection * view * vec4(place.x, 0.0, place.y, 1.0);
}
