#version 450
// Exchanges a share of each pixel's light for the glow. Coverage stays as it is.
#include "settings.glsl"

GOBO_TEXTURE(2, glow)

void main()
{
    vec4 color = gobo_premultiplied(gobo_finite(source_load(gobo_pixel())), straight);
    vec3 spread = gobo_harmless(gobo_smooth_at(glow, gobo_rect(2), result_uv(gobo_pixel()))).rgb;
    color.rgb += intensity * (spread - glowing(color.rgb));
    result_store(gobo_pixel(), min(gobo_straightened(color, straight), GOBO_HALF_MAX));
}
