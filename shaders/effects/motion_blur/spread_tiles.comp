#version 450
// The longest streak that can reach each tile.
#include "settings.glsl"

GOBO_TEXTURE(2, streaks)

void main()
{
    vec2 tile_size = vec2(streaks_size()) / vec2(source_size());
    ivec2 reach = ivec2(ceil(0.5 * max_blur * float(streaks_size().y) / tile_size));
    vec2 longest = vec2(0.0);
    for (int y = -reach.y; y <= reach.y; y++) {
        for (int x = -reach.x; x <= reach.x; x++) {
            vec2 streak = source_load(gobo_pixel() + ivec2(x, y)).xy;
            if (all(lessThan((abs(vec2(x, y)) - 1.0) * tile_size, abs(streak))))
                longest = longer(longest, streak);
        }
    }
    result_store(gobo_pixel(), longest.xyxy);
}
