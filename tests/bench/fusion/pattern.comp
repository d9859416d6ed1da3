#version 450
// Ramps under noise, which no memory compresses.
#include <gobo/effect.glsl>
#include <gobo/noise.glsl>

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    vec3 noise = gobo_white_noise(gobo_pixel(), 1);
    result_store(gobo_pixel(), vec4(vec3(uv, 1.0 - uv.x) * (0.5 + noise), 1.0));
}
