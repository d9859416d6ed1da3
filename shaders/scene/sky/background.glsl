// What is seen where nothing was drawn.
#define GOBO_ENVIRONMENT_BINDING 40

#include <gobo/color.glsl>
#include <gobo/environment.glsl>
#include <gobo/sky.glsl>

// GOBO_SKY_* of <gobo/ext/scene.h>.
const uint SKY_BUILT_IN = 0u, SKY_NONE = 1u, SKY_IMAGE = 2u;
layout(constant_id = 0) const uint SKY = 0u;

// scene_environment, or the global "sky".
layout(set = 0, binding = 2) uniform sampler2D panorama;

layout(push_constant) uniform Push {
    float intensity;
    float blur;
};

// Unless it is given a size, it is larger than the real one. It is far dimmer than that,
// which would drown the picture in bloom.
vec3 sun_disc(vec3 ray, float pixel_angle)
{
    const float RADIUS = radians(0.6), RADIANCE_PER_LUX = 24.0, HORIZON = 0.01;
    if (gobo_lights.sun == GOBO_NO_LIGHT)
        return vec3(0.0);
    float spread = gobo_lights.items[gobo_lights.sun].spread;
    float radius = spread > 0.0 ? 2.0 * sin(0.5 * atan(spread)) : RADIUS;
    float radiance = min(RADIANCE_PER_LUX, 1.0 / (GOBO_PI * radius * radius));
    float edge = max(pixel_angle, 0.15 * min(radius, RADIUS));
    float inside = 1.0 - smoothstep(radius - edge, radius + edge, distance(ray, gobo_to_sun()));
    return gobo_lights.items[gobo_lights.sun].color * radiance * inside *
           smoothstep(-HORIZON, HORIZON, ray.y);
}

vec3 sharp_sky(vec3 ray, float pixel_angle)
{
    if (SKY == SKY_IMAGE) {
        float mip = log2(max(pixel_angle * float(textureSize(panorama, 0).y) / GOBO_PI, 1.0));
        return gobo_equirectangular(panorama, ray, mip) * gobo_lights.environment_scale;
    }
    vec4 texel = textureLod(panorama, gobo_sky_uv(ray), 0.0);
    return texel.rgb * texel.a + sun_disc(ray, pixel_angle);
}

// `height` is the picture's, in texels.
vec4 background(vec2 uv, float height)
{
    if (SKY == SKY_NONE)
        return vec4(0.0, 0.0, 0.0, 1.0);
    vec3 ray = gobo_view_ray(uv);
    float pixel_angle =
        gobo_camera.orthographic != 0u ? 0.0 : 2.0 / (abs(gobo_camera.projection[1][1]) * height);
    vec3 light = blur > 0.0 ? gobo_environment_radiance(ray, blur)
                            : sharp_sky(ray, pixel_angle) * gobo_frame.pre_exposure;
    return gobo_finite(vec4(light * intensity, 1.0));
}
