// How a material's point has moved on the screen, as the scene output "velocity" holds it.
#ifndef GOBO_VELOCITY_GLSL
#define GOBO_VELOCITY_GLSL

#include <gobo/blocks.glsl>
#include <gobo/material.glsl>

vec2 gobo_velocity()
{
    const float LEAST_W = 1e-6, FASTEST = 4.0;
    vec4 now = gobo_camera.steady_view_projection * vec4(gobo_position, 1.0);
    vec4 before = gobo_camera.previous_view_projection * vec4(gobo_previous_position, 1.0);
    vec2 moved = now.xy / max(now.w, LEAST_W) - before.xy / max(before.w, LEAST_W);
    return clamp(moved * 0.5, -FASTEST, FASTEST);
}

#endif
