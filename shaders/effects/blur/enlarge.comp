#version 450
#include "settings.glsl"

void main()
{
    ivec2 pixel = gobo_pixel();
    vec4 rect = vec4(points, gobo_rect(0).zw);
    vec4 color = points == result_size() ? source_load(pixel)
                                         : gobo_smooth_at(source, rect, result_uv(pixel));
    result_store(pixel, gobo_straightened(color, straight));
}
