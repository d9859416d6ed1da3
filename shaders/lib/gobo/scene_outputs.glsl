// A material's targets, for a pipeline whose `outputs` are GOBO_SCENE_OUTPUTS of <gobo/lighting.h>.
// Those that no task wants cost nothing. A material's own take locations from 7.
#ifndef GOBO_SCENE_OUTPUTS_GLSL
#define GOBO_SCENE_OUTPUTS_GLSL

#include <gobo/gltf_surface.glsl>
#include <gobo/velocity.glsl>

#ifndef GOBO_OWN_POINT
layout(location = 0) out vec4 gobo_out_color;
layout(location = 1) out vec4 gobo_out_normal;
layout(location = 2) out vec4 gobo_out_velocity;
layout(location = 3) out uvec4 gobo_out_id;
layout(location = 4) out vec4 gobo_out_albedo;
layout(location = 5) out vec4 gobo_out_material; // a: 1 if lit
layout(location = 6) out vec4 gobo_out_ambient;
#endif

// Writes all but the colour and its ambient part.
void gobo_write_scene_outputs(gobo_surface s)
{
    gobo_out_normal = vec4(s.normal, gobo_pack_mesh_normal(s.mesh_normal));
    gobo_out_velocity = vec4(gobo_velocity(), 0.0, 1.0);
    gobo_out_id = uvec4(gobo_object_id, 0u, 0u, 1u);
    gobo_out_albedo = vec4(s.base_color, 1.0);
    gobo_out_material = vec4(s.occlusion, s.roughness, s.metallic, s.lit ? 1.0 : 0.0);
}

#endif
