#version 450
#include <gobo/effect.glsl>

const int STRIPE_ROWS = 8;

void main()
{
    vec4 color = source_load(gobo_pixel());
    bool dark = gobo_pixel().y / STRIPE_ROWS % 2 == 1;
    result_store(gobo_pixel(), dark ? vec4(0, 0, 0, 1) : color);
}
