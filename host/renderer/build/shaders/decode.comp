#version 450
// From the values of the program's image to those that tasks work with.
#include "encodings.glsl"

void main()
{
    vec4 value = source_load(gobo_pixel());
    if (ENCODING == SRGB)
        value.rgb = gobo_from_srgb(value.rgb);
    if (ENCODING == PQ)
        value.rgb = from_pq(value.rgb);
    if (ENCODING == FORWARD_DEPTH)
        value.r = 1.0 - value.r;
    if (OPAQUE)
        value.a = 1.0;
    result_store(gobo_pixel(), value);
}
