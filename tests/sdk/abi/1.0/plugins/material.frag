#version 450
#include <gobo/lighting.glsl>
#include <gobo/scene_outputs.glsl>

layout(push_constant) uniform Settings {
    int fact;
};

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    gobo_shading shading = gobo_shade(surface);
    gobo_light lamp = gobo_lights.items[1];
    vec3 facts[] = vec3[](
        shading.color - shading.ambient,
        gobo_position,
        gobo_normal(),
        vec3(gobo_uvs.xy, gobo_object_id),
        gobo_base_color().rgb,
        vec3(gobo_material.roughness, gobo_material.ior, gobo_material.alpha_cutoff),
        vec3(gobo_lights.count, gobo_lights.directional_count, lamp.type),
        vec3(lamp.position.z, lamp.range, lamp.color.g),
        gobo_environment_diffuse(surface.normal));
    gobo_write_scene_outputs(surface);
    gobo_out_color = vec4(facts[fact], 1.0);
    gobo_out_ambient = vec4(0.0);
}
