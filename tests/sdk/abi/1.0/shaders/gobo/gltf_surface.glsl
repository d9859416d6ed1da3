// Reads an object's glTF material into a gobo_surface, in a material's fragment shader.
#ifndef GOBO_GLTF_SURFACE_GLSL
#define GOBO_GLTF_SURFACE_GLSL

#include <gobo/blocks.glsl>
#include <gobo/surface.glsl>

// Jittered frames add up to a picture of the output's size, with several samples to a pixel.
#ifndef GOBO_MAP_BIAS
#define GOBO_MAP_BIAS \
    (gobo_camera.jitter != vec4(0.0) ? min(log2(gobo_frame.resolution), 0.0) - 0.5 : 0.0)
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
        s.roughness = gobo_filter_roughness(gobo_material.roughness * factors.g, s.mesh_normal);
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
