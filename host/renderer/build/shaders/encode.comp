#version 450
// From a picture to the values of the program's image, or to its bytes in an RGBA8 texture.
#include "encodings.glsl"

vec4 ten_bits(vec4 color)
{
    uvec4 codes = uvec4(round(clamp(color, 0.0, 1.0) * vec4(1023.0, 1023.0, 1023.0, 3.0)));
    return unpackUnorm4x8(codes.r | codes.g << 10 | codes.b << 20 | codes.a << 30);
}

void main()
{
    vec4 color = gobo_finite(source_load(gobo_pixel()));
    color.rgb *= scale;
    if (ENCODING == SRGB)
        color.rgb = gobo_to_srgb(color.rgb);
    if (ENCODING == PQ)
        color.rgb = to_pq(color.rgb);
    if (OPAQUE)
        color.a = 1.0;
    if (PACKING == BGRA8 || PACKING == BGR10A2)
        color = color.bgra;
    if (PACKING == RGB10A2 || PACKING == BGR10A2)
        color = ten_bits(color);
    result_store(gobo_pixel(), color);
}
