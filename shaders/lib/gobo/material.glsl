// What a material's fragment shader is given: a point of an object, and its glTF material.
// Its own resources are in set 0, as in any pipeline. <gobo/ext/scene.h> is the C side.
#ifndef GOBO_MATERIAL_GLSL
#define GOBO_MATERIAL_GLSL

#include <gobo/material_values.glsl>

// Shifts the mip at which maps are read.
#ifndef GOBO_MAP_BIAS
#define GOBO_MAP_BIAS 0.0
#endif
#ifndef gobo_map_bias
#define gobo_map_bias(map) GOBO_MAP_BIAS
#endif

// A shader of another stage can define this, and stand in for all that follows up to the #endif.
#ifndef GOBO_OWN_POINT

// ---- The variant. There is a pipeline for each value that occurs of those that a shader uses. ----

layout(constant_id = 0) const uint GOBO_ALPHA_MODE = 0;
layout(constant_id = 1) const uint GOBO_FEATURES = 0;
layout(constant_id = 2) const uint GOBO_MAPS = 0; // a bit for each GOBO_MAP_* that it has
// The object is masked and the pipeline turns alpha to coverage.
layout(constant_id = 3) const bool GOBO_COVERAGE = false;
layout(constant_id = 5) const uint GOBO_MAP_SLOTS = 11; // or GOBO_MAP_COUNT; see gobo_map_slot
// A material's own constants start at 8.

// ---- The point, in world space. Directions are not normalised, nor turned for back faces. ----

layout(location = 0) in vec3 gobo_position;
layout(location = 1) in vec3 gobo_vertex_normal;  // zero if the mesh has none
layout(location = 2) in vec4 gobo_vertex_tangent; // bitangent = cross(normal, xyz) * w
layout(location = 3) in vec4 gobo_uvs;            // sets 0 and 1
layout(location = 4) in vec4 gobo_vertex_color;
layout(location = 5) in vec3 gobo_previous_position; // where the point was last frame
layout(location = 6) flat in uint gobo_object_id;    // the object's index plus one; 0: a plugin's mesh
layout(location = 7) flat in vec3 gobo_object_scale; // along its own axes, for a volume's thickness

#define gobo_is_front gl_FrontFacing

// Towards the eye, and of any length.
vec3 gobo_flat_normal()
{
    return cross(dFdy(gobo_position), dFdx(gobo_position));
}

// The sum of the squares of a normal's changes to the next pixel, across and down.
float gobo_normal_spread(vec3 normal)
{
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    return dot(dx, dx) + dot(dy, dy);
}

// ---- The glTF material ----

layout(set = 1, binding = 0, std140) uniform gobo_material_block {
    gobo_material_values gobo_material;
};

// Colour maps are decoded from sRGB. Read them with gobo_map, and only with a constant.
layout(set = 1, binding = 1) uniform sampler2D gobo_maps[GOBO_MAP_SLOTS];

// Vulkan guarantees only 16 samplers, so where they fit, the maps after the first five close up.
// This counts the bits below `map` with operations that specialisation can fold.
#define gobo_maps_before(map, bit) ((GOBO_MAPS & ((1u << (map)) - 1u)) >> (bit) & 1u)
#define gobo_packed_slot(map)                                                                      \
    (5u + gobo_maps_before(map, 5) + gobo_maps_before(map, 6) + gobo_maps_before(map, 7) +         \
     gobo_maps_before(map, 8) + gobo_maps_before(map, 9) + gobo_maps_before(map, 10) +             \
     gobo_maps_before(map, 11) + gobo_maps_before(map, 12) + gobo_maps_before(map, 13) +           \
     gobo_maps_before(map, 14) + gobo_maps_before(map, 15) + gobo_maps_before(map, 16) +           \
     gobo_maps_before(map, 17))
#define gobo_map_slot(map) \
    ((map) < 5u || GOBO_MAP_SLOTS == GOBO_MAP_COUNT ? (map) : gobo_packed_slot(map) % GOBO_MAP_SLOTS)

vec2 gobo_map_uv(uint map)
{
    return gobo_transform_uv(gobo_material.maps[map], gobo_uvs);
}

#define gobo_read_map(map) texture(gobo_maps[gobo_map_slot(map)], gobo_map_uv(map), gobo_map_bias(map))

// Applies the alpha mode: discards what a mask cuts out, and returns the alpha to write. It ends
// the derivatives of a pixel's neighbours, so read every map first.
float gobo_apply_alpha(float alpha)
{
    if (GOBO_ALPHA_MODE == GOBO_ALPHA_MASK) {
        if (GOBO_COVERAGE)
            return clamp((alpha - gobo_material.alpha_cutoff) / max(fwidth(alpha), 1e-4) + 0.5, 0.0, 1.0);
        if (alpha < gobo_material.alpha_cutoff)
            discard;
    }
    return GOBO_ALPHA_MODE == GOBO_ALPHA_BLEND ? alpha : 1.0;
}

#endif

#define gobo_has_feature(feature) ((GOBO_FEATURES & (feature)) != 0)
#define gobo_has_map(map) ((GOBO_MAPS & (1u << (map))) != 0)

// A map's texel, or ones if the material has no such map.
#define gobo_map(map) (gobo_has_map(map) ? gobo_read_map(map) : vec4(1.0))

// With straight alpha, before the alpha mode.
vec4 gobo_base_color()
{
    return gobo_material.base_color * gobo_vertex_color * gobo_map(GOBO_MAP_BASE_COLOR);
}

// `vector` at unit length, or `otherwise` if it has no direction.
vec3 gobo_direction_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    return squared > 1e-30 ? vector * inversesqrt(squared) : otherwise;
}

// The unit normal of the side that is seen, without the normal map.
vec3 gobo_normal()
{
    vec3 flat_normal = gobo_flat_normal();
    vec3 normal = gobo_is_front ? gobo_vertex_normal : -gobo_vertex_normal;
    return gobo_direction_or(normal, gobo_direction_or(flat_normal, vec3(0.0, 1.0, 0.0)));
}

// The tangent, the bitangent and `normal`, which is gobo_normal().
mat3 gobo_tangent_frame(vec3 normal)
{
    vec3 along = gobo_vertex_tangent.xyz;
    vec3 tangent = gobo_direction_or(along - normal * dot(normal, along), vec3(0.0));
    vec3 bitangent = cross(normal, tangent) * (gobo_vertex_tangent.w < 0.0 ? -1.0 : 1.0);
    return mat3(gobo_is_front ? tangent : -tangent, bitangent, normal);
}

// gobo_normal(), bent by a normal map's texel.
vec3 gobo_bend_normal(vec3 normal, vec3 texel, float scale)
{
    vec3 bend = (texel * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    return gobo_direction_or(gobo_tangent_frame(normal) * bend, normal);
}

// The unit shading normal, with the material's normal map.
vec3 gobo_shading_normal()
{
    if (!gobo_has_map(GOBO_MAP_NORMAL))
        return gobo_normal();
    return gobo_bend_normal(gobo_normal(), gobo_map(GOBO_MAP_NORMAL).rgb, gobo_material.normal_scale);
}

#endif
