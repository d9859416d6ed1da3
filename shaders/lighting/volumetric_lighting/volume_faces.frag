#version 460
// A face of the shadow's volume. Where a ray enters the shadow it adds the light that the air up to
// there would scatter, and where it leaves, it takes that away. The sum is minus the shadowed part.
#include "air.glsl"

#include <gobo/material.glsl>

layout(constant_id = 8) const uint LIGHT = 0;
layout(location = 0) out vec4 sum;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float away = min(gobo_ray_length((gobo_camera.view * vec4(gobo_position, 1.0)).xyz), ray_length(pixel));
    vec3 light = vec3(0.0);
    if (LIGHT < gobo_lights.directional_count)
        light = sunlight(LIGHT, gobo_view_ray(gl_FragCoord.xy / vec2(depth_size()))) * dimmed_length(air.extinction, away);
    sum = vec4(gl_FrontFacing ? light : -light, 0.0);
}
