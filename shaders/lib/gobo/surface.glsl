// A point to be shaded: glTF's metallic-roughness material and its extensions, with every map
// applied. It needs no binding, so a fragment shader and a compute shader can both make one.
#ifndef GOBO_SURFACE_GLSL
#define GOBO_SURFACE_GLSL

// Directions are unit vectors in world space, on the side that is seen.
struct gobo_surface {
    vec3 position;
    vec3 normal;
    vec3 mesh_normal; // without the normal map, for shadows
    bool lit;         // otherwise it only emits
    vec3 base_color;
    float alpha;
    float metallic, roughness, occlusion;
    vec3 emissive; // in nits
    float ior, specular;
    vec3 specular_color;
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float transmission;
    float thickness; // in the world's units
    vec3 attenuation; // what is left of light that crosses the thickness
    float dispersion;
    float iridescence, iridescence_ior;
    float iridescence_thickness; // in nanometres
    float anisotropy;
    vec3 anisotropy_direction; // in which the surface is rougher
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
};

// Rough white plastic, to be changed member by member. Layers that are left alone cost nothing.
gobo_surface gobo_plain_surface(vec3 position, vec3 normal)
{
    gobo_surface s;
    s.position = position;
    s.normal = s.mesh_normal = s.clearcoat_normal = normal;
    s.lit = true;
    s.base_color = s.specular_color = s.attenuation = vec3(1.0);
    s.alpha = s.roughness = s.occlusion = s.specular = 1.0;
    s.emissive = s.sheen_color = vec3(0.0);
    s.ior = 1.5;
    s.metallic = s.clearcoat = s.clearcoat_roughness = s.sheen_roughness = 0.0;
    s.transmission = s.thickness = s.dispersion = 0.0;
    s.iridescence = s.anisotropy = s.diffuse_transmission = 0.0;
    s.iridescence_ior = 1.3;
    s.iridescence_thickness = 400.0;
    s.anisotropy_direction = vec3(0.0);
    s.diffuse_transmission_color = vec3(1.0);
    return s;
}

// The scene output "normal" has the mesh normal in its w: an octahedral map (Meyer et al. 2010) of
// 127 x 127 steps, counted in half floats upwards from 1. A w of 1 or less stands for its xyz.
const uint GOBO_FIRST_NORMAL_CODE = 0x3c01u;
const uint GOBO_NORMAL_STEPS = 127u;

vec2 gobo_fold_octahedron(vec2 p)
{
    return (1.0 - abs(p.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(p, vec2(0.0)));
}

float gobo_pack_mesh_normal(vec3 normal)
{
    vec2 p = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    p = normal.z < 0.0 ? gobo_fold_octahedron(p) : p;
    uvec2 steps = uvec2((p * 0.5 + 0.5) * float(GOBO_NORMAL_STEPS - 1u) + 0.5);
    return unpackHalf2x16(GOBO_FIRST_NORMAL_CODE + steps.y * GOBO_NORMAL_STEPS + steps.x).x;
}

vec3 gobo_unpack_mesh_normal(vec4 texel)
{
    if (texel.w <= 1.0)
        return normalize(texel.xyz);
    uint code = packHalf2x16(vec2(texel.w, 0.0)) - GOBO_FIRST_NORMAL_CODE;
    vec2 steps = vec2(code % GOBO_NORMAL_STEPS, code / GOBO_NORMAL_STEPS);
    vec2 p = steps / float(GOBO_NORMAL_STEPS - 1u) * 2.0 - 1.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(z < 0.0 ? gobo_fold_octahedron(p) : p, z));
}

#endif
