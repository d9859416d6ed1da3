#version 450
// Exchanges the environment's reflection for what the rays found.
#define GOBO_ENVIRONMENT_BINDING 40
#define GOBO_SKY_OCCLUSION_BINDING 41
#include <gobo/bounced_light.glsl>
#include <gobo/brdf.glsl>
#include <gobo/environment.glsl>
#include <gobo/surface.glsl>

#include "settings.glsl"

#include "average.glsl"

GOBO_TEXTURE(5, albedo)

const vec3 DIELECTRIC_F0 = vec3(0.04);

vec3 exchange(vec3 color, ivec2 texel, vec4 surface)
{
    float occlusion = surface.r, roughness = surface.g, metalness = surface.b;
    vec4 found = average_rays(texel, ivec2(0, 1), roughness);

    vec3 n = gobo_unit(gobo_finite(normal_load(texel)).xyz);
    vec3 to_eye = -gobo_view_ray(result_uv(gobo_pixel()));
    vec3 f0 = mix(DIELECTRIC_F0, albedo_load(texel).rgb, metalness);
    vec3 mirrored = gobo_specular_albedo(f0, dot(n, to_eye), roughness);
    vec3 position = gobo_world_position(result_uv(gobo_pixel()), depth_load(texel).x);
    vec3 mirror = gobo_reflection(to_eye, n, roughness);
    vec3 environment = gobo_environment_radiance(mirror, roughness) * gobo_sky_visibility(position, n);
    if (found.a > 0.0 && gobo_has_bounced_light()) {
        gobo_surroundings around = gobo_surroundings_at(position, gobo_unpack_mesh_normal(normal_load(texel)));
        environment = gobo_surrounding_light(gobo_surroundings_mirrored(around, n, mirror), environment);
    }
    return color + mirrored * found.rgb - found.a * min(occlusion * mirrored * environment, color);
}

void main()
{
    vec4 color = gobo_finite(source_load(gobo_pixel()));
    ivec2 texel = gobo_texel_under(gobo_pixel(), result_size(), depth_size());
    vec4 surface = material_load(texel);
    float share = traced_share(surface);
    if (share > 0.0 && depth_load(texel).x > 0.0)
        color.rgb = mix(color.rgb, exchange(color.rgb, texel, surface), share);
    result_store(gobo_pixel(), gobo_finite(color));
}
