// The start of an effect's compute shader, to go with gobo/effect.h: its `main` reads `source`, and
// writes `result` at its SV_DispatchThreadID. Further textures take slots from 2.
#ifndef GOBO_EFFECT_HLSL
#define GOBO_EFFECT_HLSL

#include <gobo/bindings.hlsl>
#include <gobo/blocks.hlsl>

GOBO_TEXTURE(0, source)
GOBO_IMAGE(1, result)

#endif
