#version 450
// Stands in, within a fused pass, for the copy that a disabled task makes.
#include <gobo/effect.glsl>

void main()
{
    ivec2 pixel = gobo_pixel();
    if (source_size() == result_size())
        result_store(pixel, source_load(pixel));
    else
        result_store(pixel, source_at(result_uv(pixel)));
}
