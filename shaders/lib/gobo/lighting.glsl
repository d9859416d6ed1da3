// Shades a gobo_surface with the scene's lights, their shadows and the environment, in any stage.
// Start the pipeline's `globals` with GOBO_LIGHTING_GLOBALS of <gobo/lighting.h>.
//
// The model is glTF's. Each layer passes on what it does not reflect (albedo scaling: Kulla and
// Conty 2017), so a white surface in uniform light returns exactly that light.
#ifndef GOBO_LIGHTING_GLSL
#define GOBO_LIGHTING_GLSL

#ifndef GOBO_ENVIRONMENT_BINDING
#define GOBO_ENVIRONMENT_BINDING 42
#endif
#define GOBO_CLUSTER_BINDING 43
#define GOBO_SKY_OCCLUSION_BINDING 44

#include <gobo/bounced_light.glsl>
#include <gobo/brdf.glsl>
#include <gobo/clusters.glsl>
#include <gobo/color.glsl>
#include <gobo/environment.glsl>
#include <gobo/shadow.glsl>
#include <gobo/soft_shadow.glsl>
#include <gobo/surface.glsl>
#include <gobo/thin_film.glsl>

const uint GOBO_PART_LIGHTS = 1u << 0;
const uint GOBO_PART_CLUSTERS = 1u << 1;
const uint GOBO_PART_SHADOWS = 1u << 2;
const uint GOBO_PART_ENVIRONMENT = 1u << 3;
const uint GOBO_PART_FOG = 1u << 4;
const uint GOBO_PART_SKY_OCCLUSION = 1u << 5;
const uint GOBO_PART_TINTS = 1u << 6;
const uint GOBO_PART_WIDE_SUN = 1u << 12;
const uint GOBO_PART_BOUNCED_LIGHT = 1u << 15;

// For a quicker shader, define this as a constant that holds what gobo_prepare_lighting returned.
#ifndef GOBO_LIGHTING_PARTS
#define GOBO_LIGHTING_PARTS 0xffffffffu
#endif
#define gobo_has_part(part) ((GOBO_LIGHTING_PARTS & (part)) != 0u)

const float GOBO_CLEARCOAT_F0 = 0.04;

// A surface as seen from one direction: each lobe's weight, after the layers above it.
struct gobo_lobes {
    vec3 to_eye, normal, coat_normal;
    float n_dot_v, coat_n_dot_v;
    vec3 diffuse, transmitted;
    vec3 scattered_through; // of the light on its other side
    vec3 f0, f90;
    vec3 first_bounce, later_bounces; // the specular albedo
    vec3 sheen;
    float sheen_albedo, coat_albedo;
    float under_coat;
};

// Light is times the pre-exposure, and not yet times alpha.
struct gobo_shading {
    vec3 color;
    vec3 ambient;     // the part of `color` that the environment and bounced light gave
    vec3 transmitted; // the share of what lies behind that is still to be added
};

vec3 gobo_to_eye(vec3 position)
{
    return gobo_camera.orthographic != 0u ? gobo_unit(gobo_camera.inverse_view[2].xyz)
                                          : gobo_unit(gobo_camera.position.xyz - position);
}

// Normal maps and smooth normals can point away from the eye, where no reflectance is defined.
vec3 gobo_face_eye(vec3 normal, vec3 to_eye)
{
    const float LEAST_FACING = 0.01;
    return gobo_unit(normal + to_eye * max(LEAST_FACING - dot(normal, to_eye), 0.0));
}

// Refraction blurs less as the index nears that of air.
float gobo_transmission_roughness(gobo_surface s)
{
    return s.roughness * clamp(s.ior * 2.0 - 2.0, 0.0, 1.0);
}

// The f0 for which Schlick's curve gives what the film reflects towards the eye.
vec3 gobo_under_film(gobo_surface s, vec3 f0, float n_dot_v)
{
    float grazing = min(gobo_schlick(n_dot_v), 0.9999);
    vec3 film = gobo_thin_film(f0, s.iridescence_ior, s.iridescence_thickness, n_dot_v);
    return mix(f0, clamp((film - grazing) / (1.0 - grazing), 0.0, 1.0), s.iridescence);
}

gobo_lobes gobo_lobes_towards(gobo_surface s, vec3 to_eye)
{
    gobo_lobes b;
    b.to_eye = to_eye;
    b.normal = gobo_face_eye(s.normal, b.to_eye);
    b.n_dot_v = clamp(dot(b.normal, b.to_eye), GOBO_LEAST_COSINE, 1.0);

    b.coat_normal = b.normal;
    b.coat_n_dot_v = 1.0;
    b.coat_albedo = b.sheen_albedo = 0.0;
    if (s.clearcoat > 0.0) {
        b.coat_normal = gobo_face_eye(s.clearcoat_normal, b.to_eye);
        b.coat_n_dot_v = clamp(dot(b.coat_normal, b.to_eye), GOBO_LEAST_COSINE, 1.0);
        b.coat_albedo = s.clearcoat * gobo_specular_albedo(vec3(GOBO_CLEARCOAT_F0), b.coat_n_dot_v,
                                                           s.clearcoat_roughness).r;
    }
    b.under_coat = 1.0 - b.coat_albedo;
    float sheen = max(s.sheen_color.r, max(s.sheen_color.g, s.sheen_color.b));
    if (sheen > 0.0)
        b.sheen_albedo = gobo_sheen_albedo(b.n_dot_v, s.sheen_roughness);
    b.sheen = s.sheen_color * b.under_coat;
    float base = b.under_coat * (1.0 - sheen * b.sheen_albedo);

    vec2 sum = gobo_split_sum(b.n_dot_v, s.roughness);
    float contrast = (s.ior - 1.0) / (s.ior + 1.0);
    vec3 f0 = min(contrast * contrast * s.specular_color, 1.0) * s.specular;
    vec3 metal_f0 = min(s.base_color, 1.0);
    if (s.iridescence > 0.0) {
        f0 = gobo_under_film(s, f0, b.n_dot_v);
        metal_f0 = gobo_under_film(s, metal_f0, b.n_dot_v);
    }
    vec3 gain = gobo_bounce_gain(f0, s.specular, sum);
    vec3 metal_gain = gobo_bounce_gain(metal_f0, 1.0, sum);
    b.f0 = base * mix(f0 * gain, metal_f0 * metal_gain, s.metallic);
    b.f90 = base * mix(s.specular * gain, metal_gain, s.metallic);
    b.first_bounce =
        base * (mix(f0, metal_f0, s.metallic) * sum.x + mix(s.specular, 1.0, s.metallic) * sum.y);
    b.later_bounces = b.f0 * sum.x + b.f90 * sum.y - b.first_bounce;

    vec3 reflected = (f0 * sum.x + s.specular * sum.y) * gain;
    float entering = 1.0 - max(reflected.r, max(reflected.g, reflected.b));
    float body = base * (1.0 - s.metallic) * entering, scattering = body * (1.0 - s.transmission);
    b.diffuse = s.base_color * (scattering * (1.0 - s.diffuse_transmission));
    b.scattered_through = s.diffuse_transmission_color * s.attenuation * (scattering * s.diffuse_transmission);
    b.transmitted = s.base_color * s.attenuation * (body * s.transmission);
    return b;
}

gobo_lobes gobo_lobes_of(gobo_surface s)
{
    return gobo_lobes_towards(s, gobo_to_eye(s.position));
}

// GGX's distribution and masking, times the cosine, for a light in the direction `toward`.
float gobo_highlight(vec3 normal, float n_dot_v, vec3 toward, vec3 halfway, float roughness)
{
    roughness = max(roughness, GOBO_LEAST_ROUGHNESS);
    float alpha = roughness * roughness;
    float n_dot_l = clamp(dot(normal, toward), 0.0, 1.0);
    return gobo_ggx(clamp(dot(normal, halfway), 0.0, 1.0), alpha) *
           gobo_smith(n_dot_v, n_dot_l, alpha) * n_dot_l;
}

bool gobo_is_anisotropic(gobo_surface s)
{
    return s.anisotropy > 0.0 && s.anisotropy_direction != vec3(0.0);
}

// The same for the base layer, which can be anisotropic.
float gobo_base_highlight(gobo_surface s, gobo_lobes b, vec3 toward, vec3 halfway)
{
    if (!gobo_is_anisotropic(s))
        return gobo_highlight(b.normal, b.n_dot_v, toward, halfway, s.roughness);
    float roughness = max(s.roughness, GOBO_LEAST_ROUGHNESS), alpha = roughness * roughness;
    vec3 across = gobo_unit(cross(b.normal, s.anisotropy_direction));
    mat3 frame = mat3(cross(across, b.normal), across, b.normal);
    vec3 light = toward * frame;
    light.z = max(light.z, 0.0);
    return light.z * gobo_anisotropic_ggx(b.to_eye * frame, light, halfway * frame,
                                          vec2(mix(alpha, 1.0, s.anisotropy * s.anisotropy), alpha));
}

// An anisotropic surface reflects the environment as if it were bent like a tube (McAuley,
// "Rendering the World of Far Cry 4", 2015), by as much as KHR_materials_anisotropy says.
vec3 gobo_reflecting_normal(gobo_surface s, gobo_lobes b)
{
    if (!gobo_is_anisotropic(s))
        return b.normal;
    vec3 axis = gobo_unit(cross(b.normal, s.anisotropy_direction));
    float flatness = 1.0 - s.anisotropy * (1.0 - s.roughness);
    flatness *= flatness;
    return gobo_unit(mix(b.to_eye - axis * dot(axis, b.to_eye), b.normal, flatness * flatness));
}

// The radiance that reaches the eye for each lux from the direction `toward`.
vec3 gobo_response(gobo_surface s, gobo_lobes b, vec3 toward)
{
    vec3 halfway = gobo_unit(toward + b.to_eye);
    float cosine = dot(b.normal, toward), n_dot_l = clamp(cosine, 0.0, 1.0);
    float grazing = gobo_schlick(dot(b.to_eye, halfway));
    vec3 response = b.diffuse * (n_dot_l / GOBO_PI) +
                    mix(b.f0, b.f90, grazing) * gobo_base_highlight(s, b, toward, halfway);
    if (s.diffuse_transmission > 0.0)
        response += b.scattered_through * (max(-cosine, 0.0) / GOBO_PI);
    if (b.sheen_albedo > 0.0)
        response += b.sheen * n_dot_l *
                    gobo_sheen(b.n_dot_v, n_dot_l, dot(b.normal, halfway),
                               max(s.sheen_roughness, GOBO_LEAST_SHEEN_ROUGHNESS));
    if (s.clearcoat > 0.0)
        response += s.clearcoat * mix(GOBO_CLEARCOAT_F0, 1.0, grazing) *
                    gobo_highlight(b.coat_normal, b.coat_n_dot_v, toward, halfway,
                                   s.clearcoat_roughness);
    if (s.transmission > 0.0) {
        // A light behind a thin wall shines through it as its mirror image would reflect off it.
        vec3 mirrored = toward - 2.0 * cosine * b.normal;
        response += b.transmitted * gobo_highlight(b.normal, b.n_dot_v, mirrored,
                                                   gobo_unit(mirrored + b.to_eye),
                                                   gobo_transmission_roughness(s));
    }
    return response;
}

// The share of a light that gets past the objects to a surface.
vec3 gobo_light_visibility(uint light, vec3 position, vec3 normal)
{
    if (!gobo_has_part(GOBO_PART_SHADOWS))
        return vec3(1.0);
    if (gobo_has_part(GOBO_PART_WIDE_SUN) && gobo_lights.items[light].spread > 0.0)
        return gobo_soft_shadow(light, position, normal, gobo_has_part(GOBO_PART_TINTS));
    return gobo_tinted_shadow_on_surface(light, position, normal, gobo_has_part(GOBO_PART_TINTS));
}

// A wide light's highlight is about that of a point on a rougher surface. The halfway vector turns
// by half as much as the light does.
gobo_surface gobo_under_wide_light(gobo_surface s, float spread)
{
    vec2 alphas = vec2(s.roughness, s.clearcoat_roughness);
    alphas *= alphas;
    vec2 widened = sqrt(sqrt(min(alphas * alphas + 0.125 * spread * spread, 1.0)));
    s.roughness = widened.x;
    s.clearcoat_roughness = widened.y;
    return s;
}

vec3 gobo_direct_light(gobo_surface s, gobo_lobes b)
{
    bool clustered = gobo_has_part(GOBO_PART_CLUSTERS);
    gobo_light_walk walk = clustered ? gobo_lights_near(s.position) : gobo_all_lights();
    vec3 sum = vec3(0.0);
    while (true) {
        uint index = clustered ? gobo_next_light(walk) : walk.next++;
        if (index >= gobo_lights.count)
            break;
        gobo_light light = gobo_lights.items[index];
        // A light must end at its reach, or the edges of the clusters would show.
        if (walk.batches != 0u && light.type != GOBO_LIGHT_DIRECTIONAL &&
            distance(light.position, s.position) > light.reach)
            continue;
        vec3 toward;
        vec3 lit = gobo_light_at(light, s.position, toward) * gobo_frame.pre_exposure;
        lit *= gobo_response(gobo_has_part(GOBO_PART_WIDE_SUN) ? gobo_under_wide_light(s, light.spread) : s, b, toward);
        if (gobo_has_part(GOBO_PART_SHADOWS) && lit != vec3(0.0))
            lit *= gobo_light_visibility(index, s.position, s.mesh_normal);
        sum += lit;
    }
    return sum;
}

vec3 gobo_ambient_light(gobo_surface s, gobo_lobes b)
{
    bool bounced = gobo_has_part(GOBO_PART_BOUNCED_LIGHT) && gobo_has_bounced_light();
    gobo_surroundings around;
    if (bounced)
        around = gobo_surroundings_at(s.position, s.mesh_normal);
#define gobo_arriving(surroundings, environment) \
    gobo_surrounding_light(bounced ? (surroundings) : vec4(0.0, 0.0, 0.0, 1.0), environment)

    vec3 mirror = gobo_reflection(b.to_eye, gobo_reflecting_normal(s, b), s.roughness);
    vec3 scattered = b.diffuse + b.later_bounces + b.sheen * b.sheen_albedo;
    vec3 sum = scattered * gobo_arriving(gobo_surroundings_for(around, b.normal), gobo_environment_diffuse(b.normal)) +
               b.first_bounce * gobo_arriving(gobo_surroundings_mirrored(around, b.normal, mirror),
                                              gobo_environment_radiance(mirror, s.roughness));
    if (s.clearcoat > 0.0) {
        mirror = gobo_reflection(b.to_eye, b.coat_normal, s.clearcoat_roughness);
        sum += b.coat_albedo * gobo_arriving(gobo_surroundings_mirrored(around, b.coat_normal, mirror),
                                             gobo_environment_radiance(mirror, s.clearcoat_roughness));
    }
    if (s.diffuse_transmission > 0.0) // probes stand only on the side that is seen
        sum += b.scattered_through * gobo_arriving(gobo_surroundings_for(around, b.normal), gobo_environment_diffuse(-b.normal));
#undef gobo_arriving
    if (gobo_has_part(GOBO_PART_SKY_OCCLUSION))
        sum *= gobo_sky_visibility(s.position, s.normal);
    return sum * s.occlusion;
}

gobo_shading gobo_shade(gobo_surface s)
{
    gobo_shading result = gobo_shading(s.emissive * gobo_frame.pre_exposure, vec3(0.0), vec3(0.0));
    if (s.lit) {
        gobo_lobes b = gobo_lobes_of(s);
        if (gobo_has_part(GOBO_PART_ENVIRONMENT | GOBO_PART_BOUNCED_LIGHT))
            result.ambient = gobo_finite(vec4(gobo_ambient_light(s, b), 0.0)).rgb;
        result.color = result.color * b.under_coat + result.ambient;
        if (gobo_has_part(GOBO_PART_LIGHTS))
            result.color += gobo_direct_light(s, b);
        result.transmitted = b.transmitted;
    }
    result.color = gobo_finite(vec4(result.color, 0.0)).rgb;
    return result;
}

#endif
