#version 450
#include "forward.glsl"
#include "transparent.glsl"

void main()
{
    float depth = depth_with_margin();
    gobo_surface surface = gobo_gltf_surface();
    if (is_in_layer(depth))
        gobo_out_color = gobo_transparent_color(surface, shade(surface));
    else
        discard;
}
