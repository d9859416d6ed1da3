#version 450
#include <gobo/vertex.glsl>

GOBO_VERTEX_VALUES {
    vec3 direction;
    float strength;
    float height;
    float period;
} wind;

const float TURN = 6.2831853;
const float GUST_SPACING = 8.0; // in plants' heights

// This also runs with last frame's time, for velocity. So it uses `time`, not gobo_frame.time.
void gobo_move(inout gobo_vertex vertex, float time)
{
    // A trunk and its leaves are two objects with two boxes, but they share their node's origin.
    vec3 root = vec4(0.0, 0.0, 0.0, 1.0) * gobo_object_transform(vertex.object);

    // Gusts travel downwind. In the scene's coordinates, they stay put if the world's origin moves.
    float delay = fract(dot(gobo_to_scene(root), wind.direction) / (GUST_SPACING * wind.height));
    vec3 push = wind.direction * wind.strength * sin(TURN * (fract(time / wind.period) - delay));

    // A parabola, upright at the root. A taller plant gets a longer one, so that no vertex goes
    // further than `displacement` promised.
    float height = max(wind.height, gobo_object_max(vertex.object).y - root.y);
    float up = clamp((vertex.position.y - root.y) / height, 0.0, 1.0);
    vertex.position += push * up * up;

    // The surface tilts with the parabola's slope, and its lighting must too.
    vec3 slope = push * 2.0 * up / height;
    vertex.normal.y -= dot(slope, vertex.normal);
    vertex.tangent.xyz += slope * vertex.tangent.y;
}
