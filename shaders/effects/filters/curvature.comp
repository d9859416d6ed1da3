#version 450
#include <gobo/pixel.glsl>
#include <gobo/screen.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, normal)

layout(push_constant) uniform Settings {
    float ridge, valley, radius;
};

vec3 position_at(ivec2 texel)
{
    return gobo_texel_position(texel, depth_size(), depth_load(texel).x);
}

// How far a neighbour's normal leans away from this texel's, which is positive on a ridge. A
// neighbour across a silhouette says nothing.
float bend_towards(ivec2 texel, ivec2 step)
{
    const float STEEPEST = 8.0;
    vec3 position = position_at(texel), apart = position_at(texel + step) - position;
    float spacing = length(vec2(step)) * gobo_view_height(-position.z) / float(depth_size().y);
    if (depth_load(texel + step).x == 0.0 || length(apart) > STEEPEST * spacing)
        return 0.0;
    vec3 change = gobo_view_normal(normal_load(texel + step)) - gobo_view_normal(normal_load(texel));
    return dot(change, apart) / max(length(apart), 1e-30);
}

vec4 shade(vec4 color)
{
    const float SHARP = 0.5; // the bend that gets half of the effect
    ivec2 texel = gobo_texel_under(gobo_pixel(), result_size(), depth_size());
    if (depth_load(texel).x == 0.0)
        return color;
    int step = max(int(radius + 0.5), 1);
    float bend = bend_towards(texel, ivec2(step, 0)) + bend_towards(texel, ivec2(-step, 0)) +
                 bend_towards(texel, ivec2(0, step)) + bend_towards(texel, ivec2(0, -step));
    float stops = bend / (abs(bend) + SHARP) * (bend > 0.0 ? ridge : valley);
    return gobo_finite(vec4(color.rgb * exp2(stops), color.a));
}
