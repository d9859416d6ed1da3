#version 450
// One sample of which object a pixel shows. A blended surface takes its alpha's share of them.
#include <gobo/material.glsl>

layout(push_constant) uniform Push {
    float least_alpha;
};

layout(location = 0) out uint id;

void main()
{
    if (GOBO_ALPHA_MODE != GOBO_ALPHA_OPAQUE && gobo_apply_alpha(gobo_base_color().a) < least_alpha)
        discard;
    id = gobo_object_id;
}
