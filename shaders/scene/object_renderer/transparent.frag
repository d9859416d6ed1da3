#version 450
#include "forward.glsl"
#include <gobo/transparency.glsl>

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    gobo_out_color = gobo_transparent_color(surface, shade(surface));
}
