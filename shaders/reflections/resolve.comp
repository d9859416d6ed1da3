#version 450
// Averages the 16 different rays of a glossy surface's 4 x 4 pixels, and exchanges the
// environment's reflection for what they found.
#define GOBO_ENVIRONMENT_BINDING 40
#define GOBO_SKY_OCCLUSION_BINDING 41
#include <gobo/brdf.glsl>
#include <gobo/environment.glsl>
#include <gobo/sky_occlusion.glsl>

#include "settings.glsl"

GOBO_TEXTURE(5, albedo)
GOBO_TEXTURE(7, rays)

const float NORMAL_SHARPNESS = 4.0;
const vec3 DIELECTRIC_F0 = vec3(0.04);

vec4 average_rays(ivec2 texel)
{
    vec3 position = gobo_texel_position(texel, depth_size(), depth_load(texel).x);
    vec3 n = gobo_view_normal(normal_load(texel));
    vec4 sum = 1e-3 * rays_load(texel);
    float total = 1e-3;
    for (int i = 0; i < 25; i++) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2, other = texel + offset;
        vec2 rim = min(2.5 - abs(vec2(offset)), 1.0);
        vec3 there = gobo_texel_position(other, depth_size(), depth_load(other).x);
        float facing = max(dot(n, gobo_view_normal(normal_load(other))), 0.0);
        float weight = rim.x * rim.y * gobo_same_surface(position, n, there) *
                       pow(facing, NORMAL_SHARPNESS) * float(traced_share(material_load(other)) > 0.0);
        sum += weight * rays_load(other);
        total += weight;
    }
    return sum / total;
}

vec3 exchange(vec3 color, ivec2 texel, vec4 surface)
{
    float occlusion = surface.r, roughness = surface.g, metalness = surface.b;
    vec4 found = rays_load(texel);
    if (roughness > GLOSSY.x)
        found = mix(found, average_rays(texel), smoothstep(GLOSSY.x, GLOSSY.y, roughness));

    vec3 n = gobo_unit(gobo_finite(normal_load(texel)).xyz);
    vec3 to_eye = -gobo_view_ray(result_uv(gobo_pixel()));
    vec3 f0 = mix(DIELECTRIC_F0, albedo_load(texel).rgb, metalness);
    vec3 mirrored = occlusion * gobo_specular_albedo(f0, dot(n, to_eye), roughness);
    vec3 position = gobo_world_position(result_uv(gobo_pixel()), depth_load(texel).x);
    vec3 environment = gobo_environment_radiance(gobo_reflection(to_eye, n, roughness), roughness) *
                       gobo_sky_visibility(position, n);
    return color + mirrored * found.rgb - found.a * min(mirrored * environment, color);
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
