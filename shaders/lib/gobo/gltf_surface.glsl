// Reads an object's glTF material into a gobo_surface, in a material's fragment shader.
#ifndef GOBO_GLTF_SURFACE_GLSL
#define GOBO_GLTF_SURFACE_GLSL

#include <gobo/blocks.glsl>
#include <gobo/surface.glsl>

// A blend of two box-filtered mips is up to four pixels wide, so maps are read half a mip finer.
// Jittered frames add up to a picture of the output's size, whatever the scene's. Without them, the
// map that holds a mask is read as the passes that draw only depth read it, to cut the same holes.
#ifndef GOBO_MAP_BIAS
#define GOBO_MAP_BIAS (gobo_camera.jitter != vec4(0.0) ? min(log2(gobo_frame.resolution), 0.0) - 0.5 : -0.5)
#define gobo_map_bias(map) \
    ((map) == GOBO_MAP_BASE_COLOR && GOBO_ALPHA_MODE == GOBO_ALPHA_MASK && gobo_camera.jitter == vec4(0.0) ? 0.0 : GOBO_MAP_BIAS)
#endif
#include <gobo/material.glsl>

// Widens the highlight by the spread of the normals within the pixel, so that it does not sparkle
// (Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing", 2019).
float gobo_filter_roughness(float roughness, vec3 mesh_normal)
{
    const float PIXEL_VARIANCE = 0.15, MOST_WIDENING = 0.1;
    float widening = min(PIXEL_VARIANCE * gobo_normal_spread(mesh_normal), MOST_WIDENING);
    float alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + widening, 1.0)));
}

void gobo_read_layers(inout gobo_surface s)
{
    if (gobo_has_feature(GOBO_FEATURE_SPECULAR)) {
        s.ior = gobo_material.ior;
        s.specular = gobo_material.specular * gobo_map(GOBO_MAP_SPECULAR).a;
        s.specular_color = gobo_material.specular_color * gobo_map(GOBO_MAP_SPECULAR_COLOR).rgb;
    }
    if (gobo_has_feature(GOBO_FEATURE_CLEARCOAT)) {
        s.clearcoat = gobo_material.clearcoat * gobo_map(GOBO_MAP_CLEARCOAT).r;
        s.clearcoat_roughness = gobo_filter_roughness(
            gobo_material.clearcoat_roughness * gobo_map(GOBO_MAP_CLEARCOAT_ROUGHNESS).g,
            s.mesh_normal);
        if (gobo_has_map(GOBO_MAP_CLEARCOAT_NORMAL))
            s.clearcoat_normal =
                gobo_bend_normal(s.mesh_normal, gobo_map(GOBO_MAP_CLEARCOAT_NORMAL).rgb,
                                 gobo_material.clearcoat_normal_scale);
    }
    if (gobo_has_feature(GOBO_FEATURE_SHEEN)) {
        s.sheen_color = gobo_material.sheen_color * gobo_map(GOBO_MAP_SHEEN_COLOR).rgb;
        s.sheen_roughness = gobo_material.sheen_roughness * gobo_map(GOBO_MAP_SHEEN_ROUGHNESS).a;
    }
    if (gobo_has_feature(GOBO_FEATURE_TRANSMISSION))
        s.transmission = gobo_material.transmission * gobo_map(GOBO_MAP_TRANSMISSION).r;
    if (gobo_has_feature(GOBO_FEATURE_VOLUME)) {
        s.thickness = gobo_material.thickness * gobo_map(GOBO_MAP_THICKNESS).g *
                      dot(abs(gobo_object_scale), vec3(1.0 / 3.0));
        if (gobo_material.attenuation_distance > 0.0)
            s.attenuation = pow(max(gobo_material.attenuation_color, 1e-9),
                                vec3(s.thickness / gobo_material.attenuation_distance));
    }
    if (gobo_has_feature(GOBO_FEATURE_DISPERSION))
        s.dispersion = gobo_material.dispersion;
    if (gobo_has_feature(GOBO_FEATURE_IRIDESCENCE)) {
        vec2 range = gobo_material.iridescence_thickness;
        s.iridescence = gobo_material.iridescence * gobo_map(GOBO_MAP_IRIDESCENCE).r;
        s.iridescence_ior = gobo_material.iridescence_ior;
        s.iridescence_thickness = mix(range.x, range.y, gobo_map(GOBO_MAP_IRIDESCENCE_THICKNESS).g);
    }
    if (gobo_has_feature(GOBO_FEATURE_ANISOTROPY)) {
        vec3 texel = gobo_map(GOBO_MAP_ANISOTROPY).rgb;
        vec2 turn = gobo_material.anisotropy_direction;
        vec2 direction = gobo_material.anisotropy_is_mapped == 0.0 ? turn : mat2(turn, -turn.y, turn.x) * (texel.rg * 2.0 - 1.0);
        s.anisotropy_direction = gobo_direction_or(gobo_tangent_frame(s.mesh_normal) * vec3(direction, 0.0), vec3(0.0));
        s.anisotropy = gobo_material.anisotropy * texel.b;
    }
    if (gobo_has_feature(GOBO_FEATURE_DIFFUSE_TRANSMISSION)) {
        s.diffuse_transmission = gobo_material.diffuse_transmission * gobo_map(GOBO_MAP_DIFFUSE_TRANSMISSION).a;
        s.diffuse_transmission_color =
            gobo_material.diffuse_transmission_color * gobo_map(GOBO_MAP_DIFFUSE_TRANSMISSION_COLOR).rgb;
    }
}

// Discards the fragment if an alpha mask cuts it out.
gobo_surface gobo_gltf_surface()
{
    gobo_surface s = gobo_plain_surface(gobo_position, gobo_normal());
    vec4 base = gobo_base_color();
    s.base_color = max(base.rgb, 0.0);
    s.lit = !gobo_has_feature(GOBO_FEATURE_UNLIT) &&
            !(gobo_has_feature(GOBO_FEATURE_NO_AREA) && gobo_vertex_normal == vec3(0.0));

    if (!gobo_has_feature(GOBO_FEATURE_UNLIT)) {
        vec4 factors = gobo_map(GOBO_MAP_METALLIC_ROUGHNESS);
        s.normal = gobo_shading_normal();
        s.metallic = clamp(gobo_material.metallic * factors.b, 0.0, 1.0);
        s.roughness = gobo_material.roughness * factors.g;
        if (gobo_has_map(GOBO_MAP_SPECULAR_COLOR))
            s.roughness = mix(s.roughness, 1.0, gobo_material.gloss_in_alpha * (1.0 - gobo_map(GOBO_MAP_SPECULAR_COLOR).a));
        s.roughness = gobo_filter_roughness(s.roughness, s.mesh_normal);
        s.occlusion = mix(1.0, gobo_map(GOBO_MAP_OCCLUSION).r, gobo_material.occlusion_strength);
        if (gobo_has_feature(GOBO_FEATURE_EMISSIVE))
            s.emissive = gobo_material.emissive * gobo_map(GOBO_MAP_EMISSIVE).rgb;
        gobo_read_layers(s);
    }
    if (!s.lit)
        s.emissive += s.base_color;
    s.alpha = clamp(gobo_apply_alpha(base.a), 0.0, 1.0);
    return s;
}

#endif
