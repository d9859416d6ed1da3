#version 450
// The longest streak in each tile.
#include "settings.glsl"

void main()
{
    ivec2 corner = gobo_pixel() * source_size() / result_size();
    ivec2 span = source_size() / result_size() + 1;
    vec2 longest = vec2(0.0);
    for (int row = 0; row < span.y; row++)
        for (int column = 0; column < span.x; column++)
            longest = longer(longest, source_load(corner + ivec2(column, row)).xy);
    result_store(gobo_pixel(), longest.xyxy);
}
