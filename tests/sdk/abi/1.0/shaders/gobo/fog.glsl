// The air between the camera and a surface, for what is drawn after volumetric lighting. Define
// GOBO_FOG_BINDING as the binding of the global "fog"; "fog_settings" takes the next. In a graph
// that has neither, the air is clear.
#ifndef GOBO_FOG_GLSL
#define GOBO_FOG_GLSL

#include <gobo/blocks.glsl>
#include <gobo/fog_slices.glsl>

// x and y follow the screen. Layer k holds, for the air up to the start of slice k, the light that
// it scatters to the camera (rgb, pre-exposed) and its mean density (a).
layout(set = 0, binding = GOBO_FOG_BINDING) uniform sampler3D gobo_fog_grid;

layout(set = 0, binding = GOBO_FOG_BINDING + 1, std430) readonly buffer GoboFogSettings {
    vec4 extinction; // rgb, at a density of 1
    gobo_fog_slices slices;
} gobo_fog_settings;

// A surface reaches the camera as colour * transmittance + light * alpha.
struct gobo_fog {
    vec3 light;
    vec3 transmittance;
};

gobo_fog gobo_fog_along(vec2 uv, float away)
{
    gobo_fog_slices slices = gobo_fog_settings.slices;
    if (slices.count == 0.0)
        return gobo_fog(vec3(0.0), vec3(1.0));
    away = min(away, slices.reach);
    float layer = (gobo_fog_slice_at(slices, away) + 0.5) / (slices.count + 1.0);
    vec4 air = textureLod(gobo_fog_grid, vec3(uv, layer), 0.0);
    return gobo_fog(air.rgb, exp(-gobo_fog_settings.extinction.rgb * (air.a * away)));
}

// `uv` is where `position` is on the screen, from 0 to 1.
gobo_fog gobo_fog_at(vec2 uv, vec3 position)
{
    return gobo_fog_along(uv, gobo_ray_length((gobo_camera.view * vec4(position, 1.0)).xyz));
}

#endif
