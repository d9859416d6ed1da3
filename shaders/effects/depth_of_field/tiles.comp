#version 450
// The circle of the nearest thing in each tile.
#include <gobo/effect.glsl>

void main()
{
    ivec2 first = gobo_pixel() * source_size() / result_size();
    ivec2 last = (gobo_pixel() + 1) * source_size() / result_size();
    float nearest = GOBO_HALF_MAX;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            nearest = min(nearest, source_load(ivec2(x, y)).x);
    result_store(gobo_pixel(), vec4(nearest));
}
