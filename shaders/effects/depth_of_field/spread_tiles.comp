#version 450
// The circle of the nearest thing whose blur can reach each tile.
#include "settings.glsl"

GOBO_TEXTURE(4, circles)

void main()
{
    vec2 tile_size = vec2(circles_size()) / vec2(source_size());
    ivec2 reach = min(ivec2(ceil(max_blur * float(circles_size().y) / tile_size)), source_size());
    float nearest = GOBO_HALF_MAX;
    for (int y = -reach.y; y <= reach.y; y++) {
        for (int x = -reach.x; x <= reach.x; x++) {
            float circle = source_load(gobo_pixel() + ivec2(x, y)).x;
            float gap = length(max(abs(vec2(x, y)) - 1.0, 0.0) * tile_size);
            // Behind the focus, a tile may also hold circles far wider than its nearest.
            if (circle >= 0.0 || gap <= -circle)
                nearest = min(nearest, circle);
        }
    }
    result_store(gobo_pixel(), vec4(nearest));
}
