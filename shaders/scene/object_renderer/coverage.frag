// A masked object with several samples to a pixel, of which it covers a share. Plain alpha to
// coverage would write that share as the picture's alpha too, and leave holes in it.
#version 450
#include "forward.glsl"

layout(constant_id = 9) const uint SAMPLES = 1u;

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    int covered = int(surface.alpha * float(SAMPLES) + 0.5);
    if (covered == 0)
        discard;
    gl_SampleMask[0] = surface.alpha < 1.0 ? (1 << covered) - 1 : -1;
    gobo_out_color = vec4(shade(surface).color, 1.0);
}
