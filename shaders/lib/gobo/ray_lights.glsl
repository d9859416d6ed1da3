// Chooses light to send a shadow ray to. Include it after <gobo/rays.glsl>. Light is in nits or lux,
// without the pre-exposure.
#ifndef GOBO_RAY_LIGHTS_GLSL
#define GOBO_RAY_LIGHTS_GLSL

#include <gobo/color.glsl>

// The running sum of the emitting triangles' areas, each times its emissive factor's luminance.
layout(set = 0, binding = 43, std430) readonly buffer GoboRayEmitters { float gobo_emitter_sums[]; };

struct gobo_light_sample {
    vec3 toward;
    float reach; // for the shadow ray
    vec3 light;  // the illuminance that it stands for, on a surface that faces it
    float density; // of choosing that direction, per steradian; 0 for a punctual light
};

bool gobo_has_emitters()
{
    return (GOBO_SCENE_FEATURES & GOBO_FEATURE_EMISSIVE) != 0u && gobo_rays.emitter_count != 0u;
}

// That of gobo_sample_emitter, for a triangle that is seen along `toward` from `away`.
float gobo_emitter_density(uint triangle, vec3 toward, float away)
{
    if (!gobo_has_emitters() || triangle >= gobo_rays.emitter_count)
        return 0.0;
    gobo_ray_triangle t = gobo_ray_triangles[triangle];
    float facing = abs(dot(gobo_unit_or_zero(cross(gobo_unit_or_zero(t.b - t.a), gobo_unit_or_zero(t.c - t.a))), toward));
    float power = gobo_luminance(gobo_material_at(gobo_parts_of(t.object).material).emissive);
    return power * away * away / max(gobo_emitter_sums[gobo_rays.emitter_count - 1u] * facing, 1e-30);
}

// A point on an emissive surface, by its share of their power.
gobo_light_sample gobo_sample_emitter(vec3 position, vec3 random)
{
    const float SHORT_OF_IT = 0.999;
    gobo_light_sample chosen = gobo_light_sample(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0);
    if (!gobo_has_emitters())
        return chosen;
    uint low = 0u, high = gobo_rays.emitter_count - 1u;
    for (float sum = random.z * gobo_emitter_sums[high]; low < high;) {
        uint middle = (low + high) / 2u;
        bool below = sum < gobo_emitter_sums[middle];
        high = below ? middle : high;
        low = below ? low : middle + 1u;
    }
    gobo_ray_triangle t = gobo_ray_triangles[low];
    float root = sqrt(random.x);
    vec3 weights = vec3(1.0 - root, root * (1.0 - random.y), root * random.y);
    vec3 offset = mat3(t.a, t.b, t.c) * weights - position;
    chosen.toward = gobo_unit_or_zero(offset);
    chosen.reach = length(offset) * SHORT_OF_IT;
    chosen.density = gobo_emitter_density(low, chosen.toward, length(offset));
    if (chosen.density == 0.0 || !gobo_ray_can_hit(GOBO_RAY_CULL_BACK, t.flags, dot(cross(t.b - t.a, t.c - t.a), offset) < 0.0))
        return chosen;

    gobo_object_parts parts = gobo_parts_of(t.object);
    vec4 uvs = vec4(0.0);
    float alpha = 0.0;
    for (uint i = 0u; i < 3u; i++) {
        gobo_scene_vertex corner = gobo_corner(t.object, t.first_corner + i);
        uvs += corner.uvs * weights[i];
        alpha += corner.color.a * weights[i];
    }
    chosen.light = gobo_material_at(parts.material).emissive * gobo_ray_map(parts, GOBO_MAP_EMISSIVE, uvs, 0.0).rgb / chosen.density;
    if (parts.alpha_mode != GOBO_ALPHA_OPAQUE) {
        alpha *= gobo_material_at(parts.material).base_color.a * gobo_ray_map(parts, GOBO_MAP_BASE_COLOR, uvs, 0.0).a;
        chosen.light *= parts.alpha_mode == GOBO_ALPHA_BLEND ? alpha : float(alpha >= gobo_material_at(parts.material).alpha_cutoff);
    }
    return chosen;
}

// One of the punctual lights, by how much each gives to a surface with that normal, or with zero to
// both sides. Of very many, only some compete (Talbot et al., "Importance Resampling", 2005).
gobo_light_sample gobo_sample_punctual(vec3 position, vec3 normal, vec2 random)
{
    const uint MOST_LAMPS = 32u;
    uint suns = gobo_lights.directional_count, stride = (gobo_lights.count - suns + MOST_LAMPS - 1u) / MOST_LAMPS;
    uint first_lamp = suns + uint(random.y * float(stride));
    gobo_light_sample chosen = gobo_light_sample(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0);
    float total = 0.0, choice = random.x, spread = 0.0;
    for (uint i = suns > 0u ? 0u : first_lamp; i < gobo_lights.count; i = i + 1u < suns ? i + 1u : i < suns ? first_lamp : i + stride) {
        gobo_light light = gobo_lights.items[i];
        vec3 toward, lit = gobo_light_at(light, position, toward) * float(i < suns ? 1u : stride);
        float weight = gobo_luminance(lit) * (normal == vec3(0.0) ? 1.0 : max(dot(normal, toward), 0.0));
        if (weight <= 0.0)
            continue;
        total += weight;
        float share = weight / total;
        if (choice < share) {
            chosen = gobo_light_sample(toward, i < suns ? GOBO_RAY_ENDLESS : distance(light.position, position), lit / weight, 0.0);
            spread = i < suns ? light.spread : 0.0;
        }
        choice = min(choice < share ? choice / share : (choice - share) / (1.0 - share), 0.9999999);
    }
    chosen.light *= total;
    if (spread > 0.0) { // a point of the sun's disc
        vec3 aside = gobo_cosine_direction(chosen.toward, vec2(choice, random.y));
        chosen.toward = normalize(chosen.toward + spread * (aside - chosen.toward * dot(aside, chosen.toward)));
    }
    return chosen;
}

#endif
