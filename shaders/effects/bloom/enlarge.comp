#version 450
// Blends the sum of all smaller levels into one level.
#include "settings.glsl"

GOBO_TEXTURE(2, smaller)

void main()
{
    vec4 wide = gobo_harmless(gobo_smooth_at(smaller, gobo_rect(2), result_uv(gobo_pixel())));
    result_store(gobo_pixel(), mix(source_load(gobo_pixel()), wide, smaller_weight));
}
