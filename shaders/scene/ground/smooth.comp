#version 450
// Averages the shade over the period of its noise.
#include <gobo/effect.glsl>

void main()
{
    float sum = 0.0;
    for (int i = 0; i < 25; i++) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        vec2 weight = min(2.5 - abs(vec2(offset)), 1.0);
        sum += weight.x * weight.y * source_load(gobo_pixel() + offset).x;
    }
    result_store(gobo_pixel(), vec4(sum / 16.0));
}
