// The layout of skies. The built-in one is the global "sky": a small panorama that the environment
// task makes, whose texels hold radiance as rgb times a. It is symmetric about the sun, and finest
// near the sun's bearing and the horizon (Hillaire, "A Scalable and Production Ready Sky", 2020).
#ifndef GOBO_SKY_GLSL
#define GOBO_SKY_GLSL

#include <gobo/brdf.glsl>
#include <gobo/lights.glsl>

vec3 gobo_to_sun()
{
    return -gobo_lights.sun_direction.xyz;
}

// For a direction in the world.
vec2 gobo_sky_uv(vec3 direction)
{
    vec2 sun = gobo_to_sun().xz;
    float flat_length = max(length(direction.xz) * length(sun), 1e-9);
    float bearing = acos(clamp(dot(direction.xz, sun) / flat_length, -1.0, 1.0)) / GOBO_PI;
    float height = asin(clamp(direction.y, -1.0, 1.0)) / (0.5 * GOBO_PI);
    return vec2(sqrt(bearing), 0.5 - 0.5 * sign(height) * sqrt(abs(height)));
}

// The reverse, in a frame where the sun's bearing is +X.
vec3 gobo_sky_direction(vec2 uv)
{
    float bearing = uv.x * uv.x * GOBO_PI, up = 1.0 - 2.0 * uv.y;
    float height = up * abs(up) * 0.5 * GOBO_PI;
    return vec3(cos(height) * cos(bearing), sin(height), cos(height) * sin(bearing));
}

// What scene_environment shows in a direction of the world. It needs a repeating sampler.
vec3 gobo_equirectangular(sampler2D image, vec3 direction, float mip)
{
    vec2 uv = vec2(0.5 + atan(direction.z, direction.x + 1e-12) / (2.0 * GOBO_PI) + gobo_lights.environment_turn,
                   acos(clamp(direction.y, -1.0, 1.0)) / GOBO_PI);
    float pole = min(0.5 * exp2(ceil(mip)) / float(textureSize(image, 0).y), 0.5);
    return textureLod(image, vec2(uv.x, clamp(uv.y, pole, 1.0 - pole)), mip).rgb;
}

#endif
