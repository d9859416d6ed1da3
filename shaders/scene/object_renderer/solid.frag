#version 450
#include "forward.glsl"

void main()
{
    gobo_out_color = vec4(shade(gobo_gltf_surface()).color, 1.0);
}
