// What a glTF material consists of. <gobo/material.glsl> gives a shader that of its object.
#ifndef GOBO_MATERIAL_VALUES_GLSL
#define GOBO_MATERIAL_VALUES_GLSL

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
const uint GOBO_FEATURE_DISPERSION = 1 << 8;
const uint GOBO_FEATURE_IRIDESCENCE = 1 << 9;
const uint GOBO_FEATURE_ANISOTROPY = 1 << 10;
const uint GOBO_FEATURE_DIFFUSE_TRANSMISSION = 1 << 11;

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
const uint GOBO_MAP_IRIDESCENCE = 14;     // R
const uint GOBO_MAP_IRIDESCENCE_THICKNESS = 15; // G
const uint GOBO_MAP_ANISOTROPY = 16;            // RG: a direction; B: the strength
const uint GOBO_MAP_DIFFUSE_TRANSMISSION = 17;  // A
const uint GOBO_MAP_DIFFUSE_TRANSMISSION_COLOR = 18;
const uint GOBO_MAP_COUNT = 19;

struct gobo_map_transform {
    vec4 u, v;   // each is dotted with gobo_uvs
    vec4 offset; // xy. zw: how u and v wrap: 0 repeats, 1 clamps and 2 mirrors
};

struct gobo_material_values {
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
    float dispersion;
    float gloss_in_alpha; // 1 if the specular colour map's alpha scales 1 - roughness, or else 0
    gobo_map_transform maps[GOBO_MAP_COUNT];
    float iridescence, iridescence_ior;
    vec2 iridescence_thickness; // in nanometres, where its map is 0 and 1
    vec3 diffuse_transmission_color;
    float diffuse_transmission;
    vec2 anisotropy_direction; // along the tangent and the bitangent
    float anisotropy;
    float anisotropy_is_mapped; // 0 where a white map only stands in, which must not turn it
};

vec2 gobo_transform_uv(gobo_map_transform transform, vec4 uvs)
{
    return vec2(dot(transform.u, uvs), dot(transform.v, uvs)) + transform.offset.xy;
}

#endif
