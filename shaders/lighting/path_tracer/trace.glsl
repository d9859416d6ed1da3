// Adds paths to each pixel's sums. At every surface, a path looks for one punctual light, and for
// one point of the environment or of an emitter, which shares its light with the scattered ray by
// the balance heuristic (Veach and Guibas, 1995).
#include <gobo/rays.glsl>

#include <gobo/ray_lights.glsl>
#include <gobo/ray_surface.glsl>

#define GOBO_ENVIRONMENT_BINDING 45
#include "scatter.glsl"
#include "settings.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Sky { bool has_changed; float sums[SKY_COUNT]; } sky;
layout(set = 0, binding = 1, rgba32f) uniform image2D light_sums;  // a: the coverage
layout(set = 0, binding = 2, rgba32f) uniform image2D albedo_sums; // a: the number of paths
layout(set = 0, binding = 3, rgba32f) uniform image2D normal_sums; // a: the light's squares
layout(constant_id = 8) const bool IS_FIRST = true; // of this frame's passes

float sky_chance()
{
    return sky.sums[SKY_COUNT - 1u] == 0.0 ? 0.0 : gobo_has_emitters() ? 0.5 : 1.0;
}

float sky_density(vec3 direction)
{
    vec2 point = vec2(fract(atan(direction.z, direction.x + 1e-20) / (2.0 * GOBO_PI)), 0.5 - 0.5 * direction.y);
    uvec2 place = min(uvec2(max(point, 0.0) * vec2(SKY_CELLS)), SKY_CELLS - 1u);
    uint cell = place.y * SKY_CELLS.x + place.x;
    float share = (sky.sums[cell] - (cell > 0u ? sky.sums[cell - 1u] : 0.0)) / max(sky.sums[SKY_COUNT - 1u], 1e-30);
    return sky_chance() * share * float(SKY_COUNT) / (4.0 * GOBO_PI);
}

// Its light is pre-exposed, and not yet divided by its density.
gobo_light_sample sample_area(vec3 position, vec3 random, float choice)
{
    if (choice >= sky_chance()) {
        gobo_light_sample glow = gobo_sample_emitter(position, random);
        glow.light *= glow.density * gobo_frame.pre_exposure;
        glow.density *= 1.0 - sky_chance();
        return glow;
    }
    uint cell = 0u;
    for (uint step = SKY_COUNT / 2u; step > 0u; step /= 2u)
        cell += sky.sums[cell + step - 1u] <= random.z * sky.sums[SKY_COUNT - 1u] ? step : 0u;
    vec3 toward = gobo_sphere_direction((vec2(cell % SKY_CELLS.x, cell / SKY_CELLS.x) + random.xy) / vec2(SKY_CELLS));
    return gobo_light_sample(toward, GOBO_RAY_ENDLESS, gobo_environment_radiance(toward, 0.0), sky_density(toward));
}

// Punctual lights shine straight through glass, as they do in the other graphs. Other light gets
// through it only along scattered rays.
vec3 direct_light(gobo_surface s, gobo_lobes b, chances c, gobo_hit_point point, ivec2 seed, int serial)
{
    bool two_sided = s.transmission > 0.0 || s.diffuse_transmission > 0.0;
    vec3 random = gobo_white_noise(seed, serial), sum = vec3(0.0);
    for (int is_area = 0; is_area < 2; is_area++) {
        gobo_light_sample chosen;
        if (is_area == 0) {
            chosen = gobo_sample_punctual(s.position, two_sided ? vec3(0.0) : b.normal, random.xy);
            chosen.light *= gobo_frame.pre_exposure;
        } else {
            chosen = sample_area(point.position, gobo_white_noise(seed, serial + 1), random.z);
            chosen.light /= max(chosen.density + density_of(c, b, chosen.toward), 1e-30);
            s.transmission = 0.0;
        }
        chosen.light *= gobo_response(s, b, chosen.toward);
        gobo_ray ray = gobo_ray_from(point, chosen.toward, chosen.reach);
        if (is_area == 0 && dot(chosen.toward, s.mesh_normal) > 0.0)
            ray.origin = s.position + point.normal * point.margin;
        else if (!two_sided && dot(chosen.toward, point.normal) < 0.0)
            chosen.light = vec3(0.0);
        if (chosen.light != vec3(0.0))
            sum += chosen.light * gobo_transmittance(ray, is_area == 0 ? GOBO_RAY_THROUGH_GLASS : 0u);
    }
    return sum;
}

// Light that a volume absorbs is counted over the way that the ray has come inside it. Where the
// index differs by colour, the path goes on with one of them.
void pass_volume(inout gobo_surface s, gobo_hit hit, bool enters, uint channel, inout vec3 weight)
{
    if (!enters && gobo_material.attenuation_distance > 0.0)
        weight *= pow(max(gobo_material.attenuation_color, 1e-9), vec3(hit.distance / gobo_material.attenuation_distance));
    s.attenuation = vec3(1.0);
    s.base_color = mix(s.base_color, sqrt(s.base_color), s.transmission * (1.0 - s.metallic));
    s.ior += (float(channel) - 1.0) * (s.ior - 1.0) * s.dispersion / 40.0;
}

struct path {
    vec4 light; // with premultiplied alpha
    vec3 albedo, normal; // of its first surface
};

path follow(gobo_ray ray, float width, float spread, ivec2 seed, vec2 first_random)
{
    // After a wide lobe, narrow ones would focus light in ways that very few paths find.
    const float WIDE = 20.0, ROUGHENED = 0.3, SCATTERED_SPREAD = 0.05;
    const uint SURE_BOUNCES = 3u;
    path it = path(vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec3(0.0));
    vec3 weight = vec3(1.0);
    float density = 0.0; // with which the ray was chosen; 0: no light was looked for in its place
    float least_roughness = 0.0;
    bool is_straight = true, is_split = false;
    uint channel = gobo_hash(uvec3(seed, 0u)).x % 3u;
    for (uint bounce = 0u; bounce <= bounces; bounce++) {
        gobo_hit hit = gobo_trace(ray, bounce == 0u ? GOBO_RAY_CULL_BACK : 0u, gobo_hash(uvec3(seed, bounce)).y);
        if (hit.triangle == GOBO_NO_HIT) {
            // One alpha passes what all three channels do. The rest of the glass's colour shows the environment.
            if (bounce == 0u || (is_straight && (gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u)) {
                float clear = is_split ? dot(weight, vec3(1.0 / 3.0)) : min(weight.r, min(weight.g, weight.b));
                it.light.a -= clear;
                weight = is_split ? vec3(0.0) : weight - clear;
            }
            it.light.rgb += weight * gobo_environment_radiance(ray.direction, 0.0) *
                            (density > 0.0 ? density / (density + sky_density(ray.direction)) : 1.0);
            break;
        }
        gobo_hit_point point = gobo_point_of(ray, hit);
        width += spread * hit.distance;
        gobo_surface s = gobo_surface_of(hit, point, width);
        if (bounce == 0u) {
            it.albedo = s.lit && s.emissive == vec3(0.0) ? s.base_color : vec3(1.0);
            it.normal = s.normal;
        }
        s.roughness = max(s.roughness, least_roughness);
        s.clearcoat_roughness = max(s.clearcoat_roughness, least_roughness);
        if (s.thickness > 0.0 && s.transmission > 0.0)
            pass_volume(s, hit, point.is_front, channel, weight);
        gobo_lobes b = gobo_lobes_towards(s, -ray.direction);
        float other = (1.0 - sky_chance()) * gobo_emitter_density(hit.triangle, ray.direction, hit.distance);
        if (gobo_hit_emits())
            it.light.rgb += weight * s.emissive * (b.under_coat * gobo_frame.pre_exposure * (density > 0.0 ? density / (density + other) : 1.0));
        if (!s.lit || bounce == bounces)
            break;

        chances c = chances_of(s, b);
        int serial = 4 * int(bounce);
        gobo_surface lit = s; // a shadow ray has taken light through this glass already, unless the eye sees it
        lit.transmission *= float(is_straight);
        it.light.rgb += weight * direct_light(lit, b, c, point, seed, serial + 1);
        vec3 random = gobo_white_noise(seed, serial + 3), toward;
        random.xy = bounce == 0u ? first_random : random.xy;
        if (random.z >= 1.0 - c.transmitted) {
            toward = transmit(s, b, point.is_front, random.xy);
            weight *= b.transmitted / c.transmitted;
            if (s.dispersion > 0.0 && !is_split)
                weight *= 3.0 * vec3(equal(uvec3(channel), uvec3(0u, 1u, 2u)));
            is_split = is_split || s.dispersion > 0.0;
            density = 0.0;
        } else {
            toward = scatter(c, b, random);
            density = density_of(c, b, toward);
            s.transmission = 0.0;
            weight *= gobo_response(s, b, toward) / max(density, 1e-30);
            if (dot(toward, point.normal) < 0.0 && s.diffuse_transmission == 0.0)
                break;
            is_straight = false;
            least_roughness = density < WIDE ? ROUGHENED : least_roughness;
            spread = density < WIDE ? SCATTERED_SPREAD : spread;
        }

        float survival = min(max(weight.r, max(weight.g, weight.b)) * (bounce < SURE_BOUNCES ? 8.0 : 1.0), 1.0);
        if (gobo_white_noise(seed, serial + 4).x >= survival)
            break;
        weight /= survival;
        ray = gobo_ray_from(point, toward, GOBO_RAY_ENDLESS);
    }
    it.light = gobo_finite(it.light);
    return it;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = ivec2(gobo_rect(1).xy);
    if (any(greaterThanEqual(pixel, size)))
        return;
    vec4 light = vec4(0.0), albedo = vec4(0.0), normal = vec4(0.0);
    if (!IS_FIRST || !(restarts || sky.has_changed)) {
        light = imageLoad(light_sums, pixel);
        albedo = imageLoad(albedo_sums, pixel);
        normal = imageLoad(normal_sums, pixel);
    }
    float pixel_height = 2.0 / (abs(gobo_camera.projection[1][1]) * float(size.y));
    bool parallel = gobo_camera.orthographic != 0u;
    uvec4 shift = uvec4(gobo_hash(uvec3(pixel, 1u)).xy, gobo_hash(uvec3(pixel, 2u)).xy);
    for (uint index = uint(albedo.a), end = min(index + samples, most_samples); index < end; index++) {
        // Roberts' R4 sequence spreads the place in the pixel and the first bounce evenly.
        vec4 even = vec4(index * uvec4(0xdb4f0b91u, 0xbbe05633u, 0xa0f2ec75u, 0x89e18285u) + shift >> 8u) / 16777216.0;
        vec2 uv = (vec2(pixel) + even.xy) / vec2(size) + gobo_camera.jitter.xy;
        vec3 origin = gobo_world_position(uv, 1.0), direction = gobo_view_ray(uv);
        float depth = gobo_camera.far_plane != 0.0 ? gobo_camera.far_plane - gobo_camera.near_plane : GOBO_RAY_ENDLESS;
        gobo_ray ray = gobo_ray(origin, direction, min(depth / abs((mat3(gobo_camera.view) * direction).z), GOBO_RAY_ENDLESS));
        path it = follow(ray, parallel ? 0.5 * pixel_height : 0.0, parallel ? 0.0 : 0.5 * pixel_height,
                         ivec2(pixel.y * size.x + pixel.x, index), even.zw);
        float bare = gobo_luminance(it.light.rgb / max(it.albedo, LEAST_ALBEDO));
        light += it.light;
        albedo += vec4(max(it.albedo, LEAST_ALBEDO), 1.0);
        normal += vec4(it.normal, bare * bare);
    }
    imageStore(light_sums, pixel, light);
    imageStore(albedo_sums, pixel, albedo);
    imageStore(normal_sums, pixel, normal);
}
