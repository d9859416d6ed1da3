// What both methods know about the air. The push constants are `air_settings` of the plugin.
#define GOBO_ENVIRONMENT_BINDING 42

#include <gobo/bindings.glsl>
#include <gobo/color.glsl>
#include <gobo/environment.glsl>
#include <gobo/fog_slices.glsl>
#include <gobo/lights.glsl>

layout(push_constant) uniform Air {
    vec3 scattering;
    float anisotropy;
    vec3 extinction;
    float sky_light;
    vec3 ambient;
    float history_weight;
    vec3 drift; // how far the noise has moved, in its own periods
    float noise_frequency;
    float noise;
    float height;
    float height_falloff;
    float reserved;
    gobo_fog_slices slices;
    vec4 previous_eye; // last frame's position or, if rays are parallel, their plane
} air;

layout(constant_id = 7) const bool SOURCE_IS_EXPOSED = true;

GOBO_TEXTURE(0, depth)

const float PI = 3.14159265359;

// Henyey and Greenstein (1941). The cosine is 1 when looking straight at the light.
float phase(float cosine)
{
    float g = air.anisotropy;
    float root = inversesqrt(max(1.0 + g * g - 2.0 * g * cosine, 1e-5));
    return (1.0 - g * g) / (4.0 * PI) * root * root * root;
}

// The integral of exp(-extinction * s) up to `away`. Its series keeps clear air exact.
vec3 dimmed_length(vec3 extinction, float away)
{
    vec3 x = extinction * away;
    vec3 series = 1.0 - x * (0.5 - x * (1.0 / 6.0 - x / 24.0));
    return away * mix((1.0 - exp(-x)) / max(x, 1e-9), series, lessThan(x, vec3(0.1)));
}

// Along the ray through a pixel. Where that meets nothing, it is where the air ends.
float surface_distance(ivec2 pixel)
{
    float screen_depth = depth_load(pixel).r;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(depth_size());
    return screen_depth == 0.0 ? air.slices.reach : gobo_ray_length(gobo_view_position(uv, screen_depth));
}

// The length of air that a pixel looks through.
float ray_length(ivec2 pixel)
{
    return min(surface_distance(pixel), air.slices.reach);
}

struct view_ray {
    vec3 origin, direction;
};

view_ray ray_through(vec2 uv)
{
    vec3 origin = gobo_camera.orthographic != 0u ? vec3(gobo_view_position(uv, 1.0).xy, 0.0) : vec3(0.0);
    return view_ray((gobo_camera.inverse_view * vec4(origin, 1.0)).xyz, gobo_view_ray(uv));
}

ivec2 pixel_at(vec2 uv)
{
    return clamp(ivec2(uv * vec2(depth_size())), ivec2(0), depth_size() - 1);
}

// A directional light's pre-exposed illuminance, times its phase for a view ray.
vec3 sunlight(uint light, vec3 ray)
{
    gobo_light sun = gobo_lights.items[light];
    return sun.color * (gobo_frame.pre_exposure * phase(-dot(ray, sun.direction)));
}

// What surroundings.comp found. Its layers lie as the froxels' slices do.
const int SURROUNDINGS_BINDING = 45;
layout(set = 0, binding = SURROUNDINGS_BINDING) uniform sampler3D surroundings;

float distance_at_depth(float share)
{
    return air.slices.knee * (pow(1.0 + air.slices.reach / air.slices.knee, share) - 1.0);
}

vec4 surroundings_at(vec2 uv, float away)
{
    if (!gobo_is_provided(SURROUNDINGS_BINDING))
        return vec4(0.0, 0.0, 0.0, 1.0);
    return textureLod(surroundings, vec3(uv, log2(1.0 + away / air.slices.knee) / log2(1.0 + air.slices.reach / air.slices.knee)), 0.0);
}

// The light that comes from all around. Two hemispheres stand in for the phase function.
vec3 ambient_light(vec3 ray, vec4 around)
{
    vec3 light = air.ambient * gobo_frame.pre_exposure + around.rgb;
    if (air.sky_light > 0.0)
        light += air.sky_light * around.a * mix(gobo_environment_diffuse(-ray), gobo_environment_diffuse(ray), 0.5 + 0.5 * air.anisotropy);
    return light;
}
