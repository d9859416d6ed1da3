#version 450
// Cuts alpha masks out of depth.
#include <gobo/material.glsl>

void main()
{
    if (gobo_base_color().a < gobo_material.alpha_cutoff)
        discard;
}
