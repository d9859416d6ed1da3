#version 450
// Turns the mirror's picture the right way round, fades it with the height of what it shows, and
// shares it out between the levels of blur. The camera is the mirror's.
#include <gobo/effect.glsl>
#include <gobo/screen.glsl>

#include "settings.glsl"

GOBO_IMAGE(2, soft)
GOBO_IMAGE(3, softest)
GOBO_TEXTURE(4, depth)

void main()
{
    ivec2 texel = ivec2(source_size().x - 1 - gobo_pixel().x, gobo_pixel().y);
    vec4 color = gobo_finite(source_load(texel));
    // An edge's pixel can have colour and no depth, and so can a blended surface.
    float found = depth_load(texel).x;
    if (found == 0.0)
        gobo_nearest_around(depth, depth_size(), texel, found);
    float height = 0.25;
    if (found > 0.0)
        height = max(gobo_world_position(result_uv(texel), found).y - centre.y, 0.0) / scene_height;
    color *= reflection * (fade > 0.0 ? 1.0 - smoothstep(0.0, fade, height) : 1.0);

    float past_sharp = min(4.0 * height, 1.0), past_soft = clamp((4.0 * height - 1.0) / 3.0, 0.0, 1.0);
    result_store(gobo_pixel(), color * (1.0 - past_sharp));
    soft_store(gobo_pixel(), color * (past_sharp - past_soft));
    softest_store(gobo_pixel(), color * past_soft);
}
