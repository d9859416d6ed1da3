#version 450
// Column i of the picture shows the alpha of map i in red, and that of map i + 16 in green.
#include <gobo/material.glsl>

layout(location = 0) out vec4 color;

void main()
{
    const float alphas[] = {
        gobo_map(0u).a, gobo_map(1u).a, gobo_map(2u).a, gobo_map(3u).a, gobo_map(4u).a,
        gobo_map(5u).a, gobo_map(6u).a, gobo_map(7u).a, gobo_map(8u).a, gobo_map(9u).a,
        gobo_map(10u).a, gobo_map(11u).a, gobo_map(12u).a, gobo_map(13u).a, gobo_map(14u).a,
        gobo_map(15u).a, gobo_map(16u).a, gobo_map(17u).a, gobo_map(18u).a};
    color = vec4(alphas[uint(gl_FragCoord.x)], alphas[(uint(gl_FragCoord.x) + 16) % GOBO_MAP_COUNT], 0.0, 1.0);
}
