// What a material's fragment shader is given: a point of an object, and its glTF material.
// Its own resources are in set 0, as in any pipeline. <gobo/ext/scene.h> is the C side.
#ifndef GOBO_MATERIAL_GLSL
#define GOBO_MATERIAL_GLSL

// ---- The variant. The host makes one for each value that occurs of those that a shader uses. ----

const uint GOBO_ALPHA_OPAQUE = 0;
const uint GOBO_ALPHA_MASK = 1;
const uint GOBO_ALPHA_BLEND = 2;

const uint GOBO_FEATURE_UNLIT = 1 << 0;
const uint GOBO_FEATURE_EMISSIVE = 1 << 1;
const uint GOBO_FEATURE_SPECULAR = 1 << 2;
const uint GOBO_FEATURE_CLEARCOAT = 1 << 3;
const uint GOBO_FEATURE_SHEEN = 1 << 4;
const uint GOBO_FEATURE_TRANSMISSION = 1 << 5;
const uint GOBO_FEATURE_VOLUME = 1 << 6;
const uint GOBO_FEATURE_NO_AREA = 1 << 7;

layout(constant_id = 0) const uint GOBO_ALPHA_MODE = 0;
layout(constant_id = 1) const uint GOBO_FEATURES = 0;
layout(constant_id = 2) const uint GOBO_MAPS = 0; // a bit for each GOBO_MAP_* that it has
// The object is masked and the pipeline turns alpha to coverage.
layout(constant_id = 3) const bool GOBO_COVERAGE = false;
// A material's own constants start at 8.

#define gobo_has_feature(feature) ((GOBO_FEATURES & (feature)) != 0)
#define gobo_has_map(map) ((GOBO_MAPS & (1u << (map))) != 0)

// ---- The point, in world space. Directions are not normalised, nor turned for back faces. ----

layout(location = 0) in vec3 gobo_position;
layout(location = 1) in vec3 gobo_vertex_normal;  // zero if the mesh has none
layout(location = 2) in vec4 gobo_vertex_tangent; // bitangent = cross(normal, xyz) * w
layout(location = 3) in vec4 gobo_uvs;            // sets 0 and 1
layout(location = 4) in vec4 gobo_vertex_color;
layout(location = 5) in vec3 gobo_previous_position; // where the point was last frame
layout(location = 6) flat in uint gobo_object_id;    // the object's index plus one; 0: a plugin's mesh
layout(location = 7) flat in vec3 gobo_object_scale; // along its own axes, for a volume's thickness

// ---- The glTF material ----

const uint GOBO_MAP_BASE_COLOR = 0;
const uint GOBO_MAP_METALLIC_ROUGHNESS = 1; // B and G
const uint GOBO_MAP_NORMAL = 2;
const uint GOBO_MAP_OCCLUSION = 3; // R
const uint GOBO_MAP_EMISSIVE = 4;
const uint GOBO_MAP_SPECULAR = 5; // A
const uint GOBO_MAP_SPECULAR_COLOR = 6;
const uint GOBO_MAP_CLEARCOAT = 7;           // R
const uint GOBO_MAP_CLEARCOAT_ROUGHNESS = 8; // G
const uint GOBO_MAP_CLEARCOAT_NORMAL = 9;
const uint GOBO_MAP_SHEEN_COLOR = 10;
const uint GOBO_MAP_SHEEN_ROUGHNESS = 11; // A
const uint GOBO_MAP_TRANSMISSION = 12;    // R
const uint GOBO_MAP_THICKNESS = 13;       // G
const uint GOBO_MAP_COUNT = 14;

struct gobo_map_transform {
    vec4 u, v;   // each is dotted with gobo_uvs
    vec4 offset; // xy
};

layout(set = 1, binding = 0, std140) uniform gobo_material_block {
    vec4 base_color;
    vec3 emissive; // in nits
    float alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    vec3 specular_color;
    float specular;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float ior; // large where the file says infinite
    vec3 sheen_color;
    float sheen_roughness;
    vec3 attenuation_color;
    float attenuation_distance; // 0: no attenuation
    float transmission, thickness;
    vec2 reserved;
    gobo_map_transform maps[GOBO_MAP_COUNT];
} gobo_material;

// Colour maps are decoded from sRGB. Index only with constants.
layout(set = 1, binding = 1) uniform sampler2D gobo_maps[GOBO_MAP_COUNT];

vec2 gobo_map_uv(uint map)
{
    gobo_map_transform transform = gobo_material.maps[map];
    return vec2(dot(transform.u, gobo_uvs), dot(transform.v, gobo_uvs)) + transform.offset.xy;
}

// A map's texel, or ones if the material has no such map. GOBO_MAP_BIAS shifts the mip.
#ifndef GOBO_MAP_BIAS
#define GOBO_MAP_BIAS 0.0
#endif
#define gobo_map(map) \
    (gobo_has_map(map) ? texture(gobo_maps[map], gobo_map_uv(map), GOBO_MAP_BIAS) : vec4(1.0))

// With straight alpha, before the alpha mode.
vec4 gobo_base_color()
{
    return gobo_material.base_color * gobo_vertex_color * gobo_map(GOBO_MAP_BASE_COLOR);
}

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

// `vector` at unit length, or `otherwise` if it has no direction.
vec3 gobo_direction_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    return squared > 1e-30 ? vector * inversesqrt(squared) : otherwise;
}

// The unit normal of the side that is seen, without the normal map.
vec3 gobo_normal()
{
    vec3 flat_normal = cross(dFdy(gobo_position), dFdx(gobo_position));
    vec3 normal = gl_FrontFacing ? gobo_vertex_normal : -gobo_vertex_normal;
    return gobo_direction_or(normal, gobo_direction_or(flat_normal, vec3(0.0, 1.0, 0.0)));
}

// gobo_normal(), bent by a normal map's texel.
vec3 gobo_bend_normal(vec3 normal, vec3 texel, float scale)
{
    vec3 bend = (texel * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    vec3 along = gobo_vertex_tangent.xyz;
    vec3 tangent = gobo_direction_or(along - normal * dot(normal, along), vec3(0.0));
    vec3 bitangent = cross(normal, tangent) * (gobo_vertex_tangent.w < 0.0 ? -1.0 : 1.0);
    return gobo_direction_or((gl_FrontFacing ? tangent : -tangent) * bend.x + bitangent * bend.y +
                                 normal * bend.z, normal);
}

// The unit shading normal, with the material's normal map.
vec3 gobo_shading_normal()
{
    if (!gobo_has_map(GOBO_MAP_NORMAL))
        return gobo_normal();
    return gobo_bend_normal(gobo_normal(), gobo_map(GOBO_MAP_NORMAL).rgb, gobo_material.normal_scale);
}

#endif
