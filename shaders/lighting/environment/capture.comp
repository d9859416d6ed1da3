// Copies the environment image, or the built-in sky, into a cube.
#version 450
#include <gobo/sky.glsl>
#include "cube.glsl"
#include "scale.glsl"

layout(constant_id = 0) const bool FROM_IMAGE = false;

layout(set = 0, binding = 0) uniform sampler2D source;

vec4 from_image()
{
    float mip = max(log2(float(textureSize(source, 0).x) / (4.0 * cube_size())), 0.0);
    vec3 sum = vec3(0.0);
    float ceiling = gobo_lights.environment_ceiling / gobo_lights.environment_scale;
    for (int i = 0; i < 4; i++) {
        vec3 direction = cube_direction(0.25 + 0.5 * vec2(i & 1, i >> 1));
        vec3 light = gobo_equirectangular(source, direction, mip);
        sum += light * (ceiling > 0.0 ? ceiling / max(gobo_luminance(light), ceiling) : 1.0);
    }
    return scaled(sum * 0.25, gobo_lights.environment_scale * intensity);
}

vec4 from_sky()
{
    // Without a sun to give them form, objects get a soft light from where it would be.
    const float KEY_SHARPNESS = 40.0, KEY_RADIANCE = 14.0;
    vec3 direction = cube_direction(vec2(0.5));
    vec4 sky = textureLod(source, gobo_sky_uv(direction), 0.0);
    if (gobo_lights.sun == GOBO_NO_LIGHT)
        sky.rgb += (luminance > 0.0 ? luminance : 1.0) / sky.a * KEY_RADIANCE *
                   exp(KEY_SHARPNESS * (dot(direction, gobo_to_sun()) - 1.0));
    return scaled(sky.rgb, sky.a * intensity);
}

void main()
{
    cube_store(FROM_IMAGE ? from_image() : from_sky());
}
