// The scene outputs but the id go with the depth, which stays that of what lies behind.
#version 450
layout(constant_id = 8) const uint PARTS = 0u;
#define GOBO_LIGHTING_PARTS PARTS

#include <gobo/gltf_surface.glsl>

#include "transparent.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out uvec4 id;

void main()
{
    float depth = depth_with_margin();
    gobo_surface surface = gobo_gltf_surface();
    if (is_in_layer(depth))
        color = gobo_transparent_color(surface, gobo_shade(surface));
    else
        discard;
    id = uvec4(gobo_object_id, 0u, 0u, 1u);
}
