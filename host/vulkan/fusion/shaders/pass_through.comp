#version 450
// Stands in for the copy that a disabled task makes, within a fused pass or where alpha differs.
#include <gobo/effect.glsl>

layout(constant_id = 0) const bool MULTIPLIES = false;

void main()
{
    ivec2 pixel = gobo_pixel();
    if (source_size() == result_size())
        result_store(pixel, gobo_premultiplied(source_load(pixel), MULTIPLIES));
    else
        result_store(pixel, gobo_premultiplied(source_at(result_uv(pixel)), MULTIPLIES));
}
