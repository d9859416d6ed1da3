// Traces one batch for a probe. A path ends at the first surface that has probes of its own, whose
// light holds all further bounces. Where there are none, as in the first frame, it goes on.
#include <gobo/rays.glsl>

#define GOBO_RAY_FEATURES (GOBO_FEATURE_UNLIT | GOBO_FEATURE_EMISSIVE | GOBO_FEATURE_SPECULAR | GOBO_FEATURE_TRANSMISSION | GOBO_FEATURE_VOLUME)
#define GOBO_RAY_MAPS (1u << GOBO_MAP_BASE_COLOR | 1u << GOBO_MAP_EMISSIVE | 1u << GOBO_MAP_TRANSMISSION)
#define GOBO_ENVIRONMENT_BINDING 45
#include <gobo/brdf.glsl>
#include <gobo/environment.glsl>
#include <gobo/ray_lights.glsl>
#include <gobo/ray_surface.glsl>

#include "probes.glsl"

const uint GROUP = 32u, MOST_RAYS = 256u;
layout(local_size_x = GROUP) in;
layout(constant_id = 9) const uint RAYS = GROUP; // in all directions
const uint EMITTER_RAYS = RAYS / 4u < GROUP ? RAYS / 4u : GROUP;

layout(set = 0, binding = 4, std430) buffer Batches { batch_face batches[]; };

const float SKY_BLUR = 0.25; // the roughness of the environment that a ray reads
#define RAY_DENSITY (float(RAYS) / (4.0 * GOBO_PI))

// x: the direction, and whether the ray escaped. yz: halves, of its light and the sky's luminance.
shared uvec3 found[MOST_RAYS + GROUP];

// What the scene's lights give a surface, over pi; with `emitters`, what those give too. A lamp is
// taken to be no nearer than `nearest`, since few rays would find the spot that it lights.
vec3 direct_light(gobo_hit_point point, bool emitters, float nearest, uvec3 seed)
{
    vec3 random = vec3(gobo_hash(seed) >> 8u) / 16777216.0;
    gobo_light_sample chosen = gobo_sample_punctual(point.position, point.normal, random.xy);
    if (emitters && gobo_has_emitters()) {
        gobo_light_sample other = gobo_sample_emitter(point.position, vec3(gobo_hash(~seed) >> 8u) / 16777216.0);
        vec2 weights = max(vec2(gobo_luminance(chosen.light) * dot(point.normal, chosen.toward),
                                gobo_luminance(other.light) * dot(point.normal, other.toward)), 0.0) + 1e-30;
        float share = clamp(weights.y / (weights.x + weights.y), 0.0, 1.0);
        share = weights.x > 1e-30 && weights.y > 1e-30 ? clamp(share, 0.25, 0.75) : share;
        if (random.z < share)
            chosen = other;
        chosen.light /= random.z < share ? share : 1.0 - share;
    }
    float closeness = min(chosen.reach / nearest, 1.0);
    vec3 light = chosen.light * (max(dot(point.normal, chosen.toward), 0.0) * closeness * closeness * gobo_frame.pre_exposure / GOBO_PI);
    if (light != vec3(0.0))
        light *= gobo_transmittance(gobo_ray_from(point, chosen.toward, chosen.reach), GOBO_RAY_THROUGH_GLASS);
    return light;
}

// The light that arrives along a ray. `escapes` if it meets nothing, and then this is zero.
vec3 follow(gobo_ray ray, float spacing, uvec2 seed, out bool escapes)
{
    const uint MOST_SEGMENTS = 12u;
    const float CONE = 0.15, SURE = 0.5;
    vec3 light = vec3(0.0), weight = vec3(1.0);
    float straight = 0.0; // how far the ray has come, or -1 once it has bounced
    escapes = false;
    for (uint segment = 0u; segment < MOST_SEGMENTS; segment++) {
        vec3 random = gobo_white_noise(ivec2(seed), int(segment));
        gobo_hit hit = gobo_trace(ray, 0u, seed.x + seed.y + segment);
        if (hit.triangle == GOBO_NO_HIT) {
            escapes = segment == 0u;
            return escapes ? light : light + weight * gobo_environment_radiance(ray.direction, SKY_BLUR);
        }
        gobo_hit_point point = gobo_point_of(ray, hit);
        gobo_surface s = gobo_surface_of(hit, point, CONE * hit.distance);
        straight += straight >= 0.0 ? hit.distance : 0.0;
        // The rays that go to emitters have a share in these, and after a bounce all of it.
        float chosen = float(EMITTER_RAYS) * gobo_emitter_density(hit.triangle, ray.direction, straight);
        if (gobo_hit_emits() && (straight >= 0.0 || chosen == 0.0))
            light += weight * s.emissive * (gobo_frame.pre_exposure * RAY_DENSITY / (RAY_DENSITY + chosen));
        if (!s.lit)
            break;
        if (random.z < s.transmission * (1.0 - s.metallic)) {
            weight *= s.thickness > 0.0 ? sqrt(s.base_color * s.attenuation) : s.base_color;
            ray = gobo_ray_from(point, ray.direction, GOBO_RAY_ENDLESS);
            continue;
        }

        weight *= mix(min(s.base_color, 1.0), vec3(1.0), 0.04 * s.specular * (1.0 - s.metallic));
        gobo_surroundings around;
        float known = 1.0 - gobo_gather_probes(gobo_probe_point(point.position, point.normal, ray.origin - point.position),
                                               floor(gobo_probe_level(point.position)), 2, around);
        light += weight * direct_light(point, known < SURE, 0.3 * spacing, uvec3(seed, segment + MOST_SEGMENTS));
        if (known >= SURE) {
            around = gobo_surroundings(around.along / known, around.against / known);
            vec4 arriving = gobo_surroundings_for(around, point.normal);
            return light + weight * gobo_surrounding_light(arriving, gobo_environment_diffuse(point.normal));
        }
        float survival = min(1.5 * max(weight.r, max(weight.g, weight.b)), 1.0);
        if (fract(random.z * 64.0) >= survival)
            break;
        weight /= survival;
        ray = gobo_ray_from(point, gobo_cosine_direction(point.normal, random.xy), GOBO_RAY_ENDLESS);
        straight = -1.0;
    }
    return light;
}

void note(uint index, vec3 direction, vec3 light, float sky, bool escapes)
{
    vec4 values = max(gobo_finite(vec4(light, sky)), 0.0);
    found[index] = uvec3(packSnorm4x8(vec4(direction, escapes)), packHalf2x16(values.rg), packHalf2x16(values.ba));
}

// The two kinds of ray share an emitter by the balance heuristic (Veach and Guibas, 1995).
void trace_to_emitter(vec3 position, uint index, uvec3 shift)
{
    uint serial = batch * EMITTER_RAYS + index;
    vec3 random = vec3(even_point(serial, shift.yz), float(bitfieldReverse(serial) + shift.x >> 8u) / 16777216.0);
    gobo_light_sample glow = gobo_sample_emitter(position, random);
    glow.light *= gobo_frame.pre_exposure * glow.density * RAY_DENSITY / (RAY_DENSITY + float(EMITTER_RAYS) * glow.density);
    if (glow.light != vec3(0.0))
        glow.light *= gobo_transmittance(gobo_ray(position, glow.toward, glow.reach), GOBO_RAY_THROUGH_GLASS);
    note(RAYS + index, glow.toward, glow.light, 0.0, false);
}

// Sums this batch for one face, and then all batches.
void sum_face(uint number, uint face, uint held)
{
    vec3 light = vec3(0.0);
    vec2 sky = vec2(0.0);
    for (uint i = 0u; i < RAYS + EMITTER_RAYS; i++) {
        vec4 direction = unpackSnorm4x8(found[i].x);
        vec4 values = vec4(unpackHalf2x16(found[i].y), unpackHalf2x16(found[i].z));
        values *= max(face % 2u == 0u ? direction[face / 2u] : -direction[face / 2u], 0.0) * 4.0 / float(RAYS);
        light += values.rgb;
        sky += values.a * vec2(direction.w, 1.0);
    }
    uint first = (number * 6u + face) * WINDOW;
    light = min(light, GOBO_HALF_MAX);
    batches[first + batch] = batch_face(uvec2(packHalf2x16(light.rg), packHalf2x16(light.bb)), sky);

    light = vec3(0.0);
    sky = vec2(1e-20);
    for (uint i = 0u; i < WINDOW; i++) {
        if ((held >> i & 1u) != 0u) {
            light += vec3(unpackHalf2x16(batches[first + i].light.x), unpackHalf2x16(batches[first + i].light.y).x);
            sky += batches[first + i].sky;
        }
    }
    probes[number].mean[face % 2u][face / 2u] = vec4(light / float(bitCount(held)), sky.x / sky.y);
}

void main()
{
    uint number = lists[FIRST_TRACE + gl_WorkGroupID.x], own = gl_LocalInvocationIndex;
    uint held = probes[number].batches | 1u << batch;
    vec3 position = position_of(number);
    float spacing = exp2(floor(gobo_probe_level(position)));
    uvec3 shift = gobo_hash(uvec3(number == GOBO_EYE_PROBE ? 0u : gobo_probe_key(probes[number].cell, probes[number].level), 1u, 2u));
    for (uint i = own; i < RAYS; i += GROUP) {
        vec3 direction = gobo_sphere_direction(even_point(batch * RAYS + i, shift.xy));
        bool escapes;
        vec3 light = follow(gobo_ray(position, direction, GOBO_RAY_ENDLESS), spacing, uvec2(shift.z, batch * RAYS + i), escapes);
        note(i, direction, light, gobo_luminance(gobo_environment_radiance(direction, SKY_BLUR)), escapes);
    }

    if (own < EMITTER_RAYS)
        trace_to_emitter(position, own, shift);

    barrier();
    if (own < 6u)
        sum_face(number, own, held);
    if (own == 0u)
        probes[number].batches = held;
}
