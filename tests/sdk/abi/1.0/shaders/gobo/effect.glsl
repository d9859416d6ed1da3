// The start of an effect's compute shader, to go with gobo/effect.h: it reads `source`, and writes
// `result` at gobo_pixel(). Further textures take slots from 2.
#ifndef GOBO_EFFECT_GLSL
#define GOBO_EFFECT_GLSL

#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

GOBO_TEXTURE(0, source)
GOBO_IMAGE(1, result)

ivec2 gobo_pixel()
{
    return ivec2(gl_GlobalInvocationID.xy);
}

#endif
