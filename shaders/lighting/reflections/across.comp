#version 450
#include "settings.glsl"

#include "average.glsl"

void main()
{
    vec4 surface = material_load(gobo_pixel());
    vec4 found = vec4(0.0);
    if (traced_share(surface) > 0.0)
        found = average_rays(gobo_pixel(), ivec2(1, 0), surface.g);
    result_store(gobo_pixel(), gobo_harmless(found));
}
