// The start of an effect that is a function of one pixel, to go with gobo/effect.h. The shader
// defines shade(), from the source's colour at gobo_pixel() to the result's. It can have push
// constants, and further textures and buffers from slot 2. The host fuses runs of such effects.
#ifndef GOBO_PIXEL_GLSL
#define GOBO_PIXEL_GLSL

#include <gobo/effect.glsl>

vec4 shade(vec4 color);

void main()
{
    result_store(gobo_pixel(), shade(source_load(gobo_pixel())));
}

#endif
