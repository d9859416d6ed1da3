#version 450
// What the centre of a pixel shows, in the units that a compositor expects.
#include <gobo/blocks.glsl>
#include <gobo/material.glsl>

layout(push_constant) uniform Push {
    mat4 previous_view_projection;
};

layout(location = 0) out vec4 depth;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 velocity;
layout(location = 3) out vec4 albedo;

void main()
{
    const float LEAST_W = 1e-6;
    vec4 base = gobo_base_color();
    normal = vec4(gobo_shading_normal(), 1.0);
    if (gobo_apply_alpha(base.a) < 0.5)
        discard;
    albedo = vec4(base.rgb, 1.0);
    depth = vec4(-(gobo_camera.view * vec4(gobo_position, 1.0)).z);
    vec4 now = gobo_camera.view_projection * vec4(gobo_position, 1.0);
    vec4 before = previous_view_projection * vec4(gobo_previous_position, 1.0);
    vec2 moved = now.xy / max(now.w, LEAST_W) - before.xy / max(before.w, LEAST_W);
    velocity = vec4(0.5 * moved * vec2(gobo_frame.output_size), 0.0, 1.0);
}
