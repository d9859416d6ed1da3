// Finds the next layer.
#version 450
#include <gobo/gltf_surface.glsl>

#include "layers.glsl"

layout(location = 0) out vec2 layer;

void main()
{
    bool behind = depth_with_margin() < layer_at(nearer_layer, 0, gl_FragCoord.xy).x;
    if (gobo_apply_alpha(gobo_base_color().a) <= 0.0 || !behind)
        discard;
    layer = vec2(gl_FragCoord.z, gobo_object_id + 1u);
}
