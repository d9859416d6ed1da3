#version 450
// The task circle_of_confusion: each texel's circle, in its pixels.
#include "settings.glsl"

#include "lens.glsl"

void main()
{
    result_store(gobo_pixel(), vec4(circle_at(result_uv(gobo_pixel())) * float(gobo_frame.output_size.y)));
}
