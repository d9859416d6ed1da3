// Lights each texel that the geometry pass drew. WITH_AMBIENT also writes the ambient part.
layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const uint PARTS = 0u;
layout(constant_id = 1) const bool HAS_EMISSIVE = false;
layout(constant_id = 2) const bool TARGET_IS_BLANK = false;
#define GOBO_LIGHTING_PARTS PARTS

#include <gobo/lighting.glsl>

GOBO_IMAGE(0, target)
GOBO_TEXTURE(1, depth)
GOBO_TEXTURE(2, normal)
GOBO_TEXTURE(3, albedo)
GOBO_TEXTURE(4, material)
GOBO_TEXTURE(5, emissive)
#ifdef WITH_AMBIENT
GOBO_IMAGE(6, ambient)
#endif

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 normals = normal_load(pixel);
    gobo_shading shading = gobo_shading(vec3(0.0), vec3(0.0), vec3(0.0));
    if (normals.xyz != vec3(0.0)) {
        vec3 position = gobo_world_position(target_uv(pixel), depth_load(pixel).r);
        vec4 factors = material_load(pixel);
        gobo_surface surface = gobo_plain_surface(position, gobo_unit(normals.xyz));
        surface.mesh_normal = gobo_unpack_mesh_normal(normals);
        surface.base_color = albedo_load(pixel).rgb;
        surface.occlusion = factors.r;
        surface.roughness = factors.g;
        surface.metallic = factors.b;
        surface.lit = factors.a > 0.5;
        if (HAS_EMISSIVE)
            surface.emissive = emissive_load(pixel).rgb / gobo_frame.pre_exposure;
        shading = gobo_shade(surface);
        target_store(pixel, vec4(shading.color, 1.0));
    } else if (TARGET_IS_BLANK) {
        target_store(pixel, vec4(0.0));
    }
#ifdef WITH_AMBIENT
    ambient_store(pixel, vec4(shading.ambient, 1.0));
#endif
}
