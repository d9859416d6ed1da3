#version 450
// Says which triangle of which object a texel shows, for surfaces.comp.
#include <gobo/gltf_surface.glsl>

layout(push_constant) uniform push_block { uint triangle_bits; };
layout(location = 0) out uint triangle;

void main()
{
    if (GOBO_ALPHA_MODE == GOBO_ALPHA_MASK)
        gobo_apply_alpha(gobo_base_color().a);
    triangle = gobo_object_id << triangle_bits | uint(gl_PrimitiveID);
}
