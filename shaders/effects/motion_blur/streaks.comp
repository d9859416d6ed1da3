#version 450
// Each pixel's streak, and in z the log of its screen depth, which grows towards the camera.
// `source` is the velocity.
#include "settings.glsl"

GOBO_TEXTURE(2, depth)

void main()
{
    ivec2 pixel = gobo_pixel();
    ivec2 texel = gobo_texel_under(pixel, result_size(), depth_size());
    float own_depth = depth_load(texel).x;
    if (gobo_camera.jitter.xy != vec2(0.0))
        texel = gobo_nearest_around(depth, depth_size(), texel, own_depth);
    vec4 velocity = source_load(gobo_texel_under(texel, depth_size(), source_size()));
    vec2 streak = 0.5 * shutter * gobo_motion(result_uv(pixel), own_depth, velocity) * vec2(result_size());
    float most = 0.5 * max_blur * float(result_size().y);
    streak *= min(most / max(length(streak), 1e-6), 1.0);
    result_store(pixel, gobo_finite(vec4(streak, log2(max(own_depth, GOBO_LEAST_DEPTH)), 0.0)));
}
