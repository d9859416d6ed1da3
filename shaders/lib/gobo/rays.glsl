// Rays against the scene's objects, with their animation and alpha, in a compute shader of
// version 460. <gobo/rays.h> is the C side. Define GOBO_RAYS as one of its methods, and include
// this first, since it can need GLSL extensions.
#ifndef GOBO_RAYS_GLSL
#define GOBO_RAYS_GLSL

#define GOBO_RAYS_PLAIN 0
#define GOBO_RAYS_TEXTURED 1
#define GOBO_RAYS_HARDWARE 2

#if GOBO_RAYS == GOBO_RAYS_HARDWARE
#extension GL_EXT_ray_query : require
#endif
#if GOBO_RAYS != GOBO_RAYS_PLAIN
#include <gobo/scene_textures.glsl>
#endif
#include <gobo/noise.glsl>
#include <gobo/ray_data.glsl>
#include <gobo/scene_geometry.glsl>

layout(set = 0, binding = 40, std430) readonly buffer GoboRaySettings { GOBO_RAY_SETTINGS } gobo_rays;
layout(set = 0, binding = 41, std430) readonly buffer GoboRayTriangles { gobo_ray_triangle gobo_ray_triangles[]; };
layout(set = 0, binding = 42, std430) readonly buffer GoboRayTree { uint root; gobo_ray_child children[]; } gobo_ray_tree;

// All that occur in the scene. A shader's own constants start at 8.
layout(constant_id = 0) const uint GOBO_SCENE_KINDS = 0xffffffffu;
layout(constant_id = 1) const uint GOBO_SCENE_FEATURES = 0xffffffffu;
layout(constant_id = 2) const uint GOBO_SCENE_MAPS = 0xffffffffu;

struct gobo_ray {
    vec3 origin;
    vec3 direction; // of unit length
    float reach;
};

struct gobo_hit {
    uint triangle; // in gobo_ray_triangles, or GOBO_NO_HIT
    float distance;
    vec2 weights; // of the corners b and c
};

// Flags of a ray.
const uint GOBO_RAY_CULL_BACK = 1u << 0;     // it sees what a camera would, and not both sides of all
const uint GOBO_RAY_ANY = 1u << 1;           // it ends at any hit, and not the nearest
const uint GOBO_RAY_THROUGH_GLASS = 1u << 2; // transmissive surfaces only tint it
const uint GOBO_RAY_SOLID_ONLY = 1u << 3;    // it passes transmissive and blended surfaces

const float GOBO_RAY_ENDLESS = 1e30;

// A map's texel, averaged over `width` in UVs. It is ones if the material has no such map.
#if GOBO_RAYS == GOBO_RAYS_PLAIN
layout(set = 0, binding = 44) uniform sampler2D gobo_ray_maps;

vec4 gobo_ray_map(gobo_object_parts parts, uint map, vec4 uvs, float width)
{
    if ((GOBO_SCENE_MAPS >> map & 1u) == 0u || (parts.maps >> map & 1u) == 0u)
        return vec4(1.0);
    uint tile = parts.first_texture + bitCount(parts.maps & ((1u << map) - 1u));
    float side = float(gobo_rays.tile_side);
    gobo_map_transform transform = gobo_material_at(parts.material).maps[map];
    vec2 uv = gobo_transform_uv(transform, uvs), wrap = transform.offset.zw;
    uv = mix(mix(fract(uv), uv, equal(wrap, vec2(1.0))), 1.0 - abs(1.0 - mod(uv, 2.0)), equal(wrap, vec2(2.0)));
    vec2 within = clamp(uv * side, 0.5, side - 0.5);
    vec2 corner = vec2(tile % gobo_rays.tiles_across, tile / gobo_rays.tiles_across) * side;
    vec4 texel = textureLod(gobo_ray_maps, (corner + within) / vec2(textureSize(gobo_ray_maps, 0)), 0.0);
    return vec4(texel.rgb * texel.rgb, texel.a);
}
#else
vec4 gobo_ray_map(gobo_object_parts parts, uint map, vec4 uvs, float width)
{
    if ((GOBO_SCENE_MAPS >> map & 1u) == 0u)
        return vec4(1.0);
    return gobo_object_map(parts, map, uvs, vec4(width, 0.0, width, 0.0), vec4(0.0, width, 0.0, width));
}
#endif

// Whether a surface that is not plainly opaque stops a ray. A blended one does so by chance, or
// for GOBO_RAY_ANY dims `passed`.
bool gobo_ray_is_stopped(gobo_hit hit, uint flags, uint seed, inout vec3 passed)
{
    if (GOBO_SCENE_KINDS == GOBO_RAY_OPAQUE)
        return true;
    gobo_ray_triangle triangle = gobo_ray_triangles[hit.triangle];
    gobo_object_parts parts = gobo_parts_of(triangle.object);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    vec4 uvs = vec4(0.0), color = vec4(0.0);
    for (uint i = 0u; i < 3u; i++) {
        gobo_scene_vertex corner = gobo_corner(triangle.object, triangle.first_corner + i);
        uvs += corner.uvs * weights[i];
        color += corner.color * weights[i];
    }
    color *= gobo_material_at(parts.material).base_color * gobo_ray_map(parts, GOBO_MAP_BASE_COLOR, uvs, 0.0);
    float cover = parts.alpha_mode == GOBO_ALPHA_BLEND  ? clamp(color.a, 0.0, 1.0)
                  : parts.alpha_mode == GOBO_ALPHA_MASK ? float(color.a >= gobo_material_at(parts.material).alpha_cutoff)
                                                        : 1.0;
    if ((flags & GOBO_RAY_ANY) == 0u)
        return float(gobo_hash(uvec3(seed, triangle.object, triangle.first_corner)).x >> 8u) < cover * 16777216.0;

    vec3 tint = vec3(0.0);
    if ((flags & GOBO_RAY_THROUGH_GLASS) != 0u && (parts.features & GOBO_SCENE_FEATURES & GOBO_FEATURE_TRANSMISSION) != 0u) {
        gobo_material_values material = gobo_material_at(parts.material);
        float contrast = (material.ior - 1.0) / (material.ior + 1.0);
        tint = color.rgb * material.transmission * gobo_ray_map(parts, GOBO_MAP_TRANSMISSION, uvs, 0.0).r *
               (1.0 - material.metallic * gobo_ray_map(parts, GOBO_MAP_METALLIC_ROUGHNESS, uvs, 0.0).b) *
               (1.0 - contrast * contrast * material.specular);
        if (material.thickness > 0.0) { // light crosses two faces of a volume
            float depths = material.attenuation_distance > 0.0 ? material.thickness / material.attenuation_distance : 0.0;
            tint = sqrt(max(tint * pow(max(material.attenuation_color, 1e-9), vec3(depths)), 0.0));
        }
    }
    passed *= mix(vec3(1.0), tint, cover);
    return passed == vec3(0.0);
}

bool gobo_ray_can_hit(uint flags, uint triangle_flags, bool counter_clockwise)
{
    bool is_back = counter_clockwise == ((triangle_flags & GOBO_RAY_MIRRORED) != 0u);
    return !((flags & GOBO_RAY_CULL_BACK) != 0u && is_back && (triangle_flags & GOBO_RAY_DOUBLE_SIDED) == 0u) &&
           !((flags & GOBO_RAY_SOLID_ONLY) != 0u && (triangle_flags & (GOBO_RAY_TRANSMISSIVE | GOBO_RAY_BLENDED)) != 0u);
}

#if GOBO_RAYS == GOBO_RAYS_HARDWARE
#define gobo_query_hit(query, committed)                                                           \
    gobo_hit(rayQueryGetIntersectionPrimitiveIndexEXT(query, committed) +                          \
                 rayQueryGetIntersectionGeometryIndexEXT(query, committed) * gobo_rays.first_opaque, \
             rayQueryGetIntersectionTEXT(query, committed), rayQueryGetIntersectionBarycentricsEXT(query, committed))

gobo_hit gobo_cast(gobo_ray ray, uint flags, uint seed, inout vec3 passed)
{
    if (gobo_rays.triangle_count == 0u)
        return gobo_hit(GOBO_NO_HIT, ray.reach, vec2(0.0));
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(gobo_rays.structure),
                          ((flags & GOBO_RAY_CULL_BACK) != 0u ? gl_RayFlagsNoOpaqueEXT : 0u) |
                              ((flags & GOBO_RAY_ANY) != 0u ? gl_RayFlagsTerminateOnFirstHitEXT : 0u),
                          0xffu, ray.origin, 0.0, ray.direction, ray.reach);
    while (rayQueryProceedEXT(query)) {
        gobo_hit hit = gobo_query_hit(query, false);
        gobo_ray_triangle t = gobo_ray_triangles[hit.triangle];
        if (gobo_ray_can_hit(flags, t.flags, dot(cross(t.b - t.a, t.c - t.a), ray.direction) < 0.0) &&
            ((t.flags & GOBO_RAY_OPAQUE) != 0u || gobo_ray_is_stopped(hit, flags, seed, passed)))
            rayQueryConfirmIntersectionEXT(query);
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT)
        return gobo_hit(GOBO_NO_HIT, ray.reach, vec2(0.0));
    return gobo_query_hit(query, true);
}
#else
// Where a ray enters a box, or GOBO_RAY_ENDLESS. The slack covers rounding (Ize, 2013).
float gobo_ray_enters(gobo_ray_child box, vec3 origin, vec3 inverse, float reach)
{
    const float SLACK = 1.000001;
    vec3 first = (box.low - origin) * inverse, second = (box.high - origin) * inverse;
    vec3 near = min(first, second), far = max(first, second);
    float enter = max(max(near.x, near.y), max(near.z, 0.0));
    return enter <= min(min(far.x, far.y), min(far.z, reach)) * SLACK ? enter : GOBO_RAY_ENDLESS;
}

// Moeller and Trumbore, 1997. Triangles overlap a little, so that no ray slips between two. Gives
// the triangle's flags, or 0 for a miss.
uint gobo_ray_meets(gobo_ray ray, uint flags, float reach, inout gobo_hit hit)
{
    const float OVERLAP = 4e-6;
    gobo_ray_triangle t = gobo_ray_triangles[hit.triangle];
    vec3 ab = t.b - t.a, ac = t.c - t.a, normal = cross(ab, ac), from = ray.origin - t.a;
    vec3 sweep = cross(from, ray.direction);
    float facing = -dot(ray.direction, normal);
    vec3 found = vec3(dot(ac, sweep), -dot(ab, sweep), dot(from, normal)) / facing;
    hit.weights = found.xy;
    hit.distance = found.z;
    bool inside = facing != 0.0 && min(found.x, found.y) >= -OVERLAP && found.x + found.y <= 1.0 + OVERLAP;
    return inside && found.z > 0.0 && found.z < reach && gobo_ray_can_hit(flags, t.flags, facing > 0.0) ? t.flags : 0u;
}

// Walks the tree, nearer child first. The rare work on a surface's alpha is outside the inner loop,
// since invocations that run in step each pay for all that any of them does.
gobo_hit gobo_cast(gobo_ray ray, uint flags, uint seed, inout vec3 passed)
{
    const int DEEPEST = 40;
    uint waiting[DEEPEST];
    int depth = 0;
    vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-20), lessThan(abs(ray.direction), vec3(1e-20)));
    gobo_hit nearest = gobo_hit(GOBO_NO_HIT, ray.reach, vec2(0.0));
    uint next = gobo_rays.triangle_count != 0u ? gobo_ray_tree.root : GOBO_NO_HIT;
    while (next != GOBO_NO_HIT) {
        gobo_hit doubtful = gobo_hit(GOBO_NO_HIT, 0.0, vec2(0.0));
        while (next != GOBO_NO_HIT && doubtful.triangle == GOBO_NO_HIT) {
            uint node = next;
            next = GOBO_NO_HIT;
            if (node < GOBO_RAY_LEAF) {
                gobo_ray_child left = gobo_ray_tree.children[2u * node], right = gobo_ray_tree.children[2u * node + 1u];
                float to_left = gobo_ray_enters(left, ray.origin, inverse, nearest.distance);
                float to_right = gobo_ray_enters(right, ray.origin, inverse, nearest.distance);
                if (min(to_left, to_right) < GOBO_RAY_ENDLESS)
                    next = to_left <= to_right ? left.index : right.index;
                if (max(to_left, to_right) < GOBO_RAY_ENDLESS && depth < DEEPEST)
                    waiting[depth++] = to_left <= to_right ? right.index : left.index;
            } else {
                gobo_hit hit = gobo_hit(node - GOBO_RAY_LEAF, 0.0, vec2(0.0));
                uint met = gobo_ray_meets(ray, flags, nearest.distance, hit);
                if ((met & GOBO_RAY_OPAQUE) != 0u) {
                    nearest = hit;
                    depth = (flags & GOBO_RAY_ANY) != 0u ? 0 : depth;
                } else if (met != 0u) {
                    doubtful = hit;
                }
            }
            if (next == GOBO_NO_HIT && depth > 0)
                next = waiting[--depth];
        }
        if (doubtful.triangle != GOBO_NO_HIT && gobo_ray_is_stopped(doubtful, flags, seed, passed)) {
            nearest = doubtful;
            next = (flags & GOBO_RAY_ANY) != 0u ? GOBO_NO_HIT : next;
        }
    }
    return nearest;
}
#endif

// The nearest surface. A blended one is hit with the chance of its alpha, which `seed` decides.
gobo_hit gobo_trace(gobo_ray ray, uint flags, uint seed)
{
    vec3 passed = vec3(1.0);
    return gobo_cast(ray, flags, seed, passed);
}

// The share of light that gets along all of a ray.
vec3 gobo_transmittance(gobo_ray ray, uint flags)
{
    vec3 passed = vec3(1.0);
    return gobo_cast(ray, flags | GOBO_RAY_ANY, 0u, passed).triangle == GOBO_NO_HIT ? passed : vec3(0.0);
}

// Where a ray has hit.
struct gobo_hit_point {
    vec3 position;
    vec3 normal; // of the flat triangle, on the ray's side
    bool is_front;
    float margin; // a ray that starts this far off the triangle does not hit it by rounding
};

gobo_hit_point gobo_point_of(gobo_ray ray, gobo_hit hit)
{
    const float ROUNDING = 4e-6;
    gobo_ray_triangle t = gobo_ray_triangles[hit.triangle];
    vec3 normal = gobo_unit_or_zero(cross(gobo_unit_or_zero(t.b - t.a), gobo_unit_or_zero(t.c - t.a)));
    vec3 position = ray.origin + ray.direction * hit.distance;
    position -= normal * dot(position - t.a, normal);
    bool counter_clockwise = dot(normal, ray.direction) < 0.0;
    float size = dot(abs(normal), max(abs(t.a), max(abs(t.b), abs(t.c)))) + length(position) + hit.distance;
    return gobo_hit_point(position, counter_clockwise ? normal : -normal,
                          counter_clockwise != ((t.flags & GOBO_RAY_MIRRORED) != 0u), ROUNDING * size);
}

// A ray that goes on from there, on either side.
gobo_ray gobo_ray_from(gobo_hit_point point, vec3 direction, float reach)
{
    return gobo_ray(point.position + point.normal * (dot(direction, point.normal) < 0.0 ? -point.margin : point.margin),
                    direction, reach);
}

#endif
