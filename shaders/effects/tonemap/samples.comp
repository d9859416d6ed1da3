#version 450
// Applies the curve to each sample of a pixel. In a mean of the light, one sample far above white
// would white out its whole pixel, and the edge would be as jagged as with no samples.
#include <gobo/effect.glsl>

#include "shade.glsl"

layout(constant_id = 0) const int SAMPLES = 1;
layout(set = 0, binding = 2) uniform sampler2DMS samples;

void main()
{
    ivec2 pixel = min(gobo_pixel(), result_size() - 1);
    vec4 sum = vec4(0.0), light = texelFetch(samples, pixel, 0);
    // Most pixels have one colour, so each run of equal samples is mapped once.
    for (int first = 0, end = 1; first < SAMPLES; first = end++) {
        vec4 next = light;
        while (end < SAMPLES && (next = texelFetch(samples, pixel, end)) == light)
            end++;
        sum += mapped(light) * float(end - first);
        light = next;
    }
    result_store(gobo_pixel(), finished(sum / float(SAMPLES)));
}
