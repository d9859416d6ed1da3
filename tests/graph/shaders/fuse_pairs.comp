#version 450
// Each invocation swaps two pixels.
#include <gobo/effect.glsl>

void main()
{
    result_store(gobo_pixel() * ivec2(2, 1), source_load(gobo_pixel() * ivec2(2, 1) + ivec2(1, 0)));
    result_store(gobo_pixel() * ivec2(2, 1) + ivec2(1, 0), source_load(gobo_pixel() * ivec2(2, 1)));
}
