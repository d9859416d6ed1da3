// Stores what lighting needs of the glTF material. Location 0 is the scene output "emissive".
#version 450
#include <gobo/color.glsl>
#include <gobo/scene_outputs.glsl>

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    gobo_write_scene_outputs(surface);
    gobo_out_color = gobo_finite(vec4(surface.emissive * gobo_frame.pre_exposure, 1.0));
    gobo_out_ambient = vec4(0.0);
}
