#version 450
// The pyramids' first level: colours that are safe to spread, and the depths that each texel fills.
#include "settings.glsl"

GOBO_IMAGE(6, ranges)

void main()
{
    ivec2 texel = gobo_pixel();
    vec4 color = source_load(gobo_texel_under(texel, result_size(), source_size()));
    float front = depth_load(texel).x;
    // Alpha weighs the colour, so that the background gives no halo to what a ray hits.
    result_store(texel, front > 0.0 ? vec4(max(gobo_harmless(color).rgb, 0.0), 1.0) : vec4(0.0));

    vec3 position = gobo_texel_position(texel, depth_size(), front);
    position.z -= thickness * (gobo_camera.orthographic != 0u ? gobo_view_height(1.0) : -position.z);
    const vec2 EMPTY = vec2(0.0, 1.0);
    ranges_store(texel, (front > 0.0 ? vec2(front, gobo_project(position).z) : EMPTY).xyxy);
}
