// The depth and the scene outputs of a blended surface, where it hides most of what lies behind it.
#version 450
#include <gobo/scene_outputs.glsl>

layout(push_constant) uniform Settings {
    float least_alpha;
};

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    if (surface.alpha < least_alpha)
        discard;
    gobo_write_scene_outputs(surface);
    gobo_out_ambient = vec4(0.0, 0.0, 0.0, 1.0);
}
