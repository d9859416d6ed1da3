// The transparent surfaces over a pixel, in layers from the nearest on (Everitt, "Interactive
// Order-Independent Transparency", 2001). A texel of a layer holds a depth and an object's id plus
// one, or zeros. Images, since a material leaves no sampler over.
#include <gobo/bindings.glsl>

// Surfaces that lie in one plane share a layer, as do a mesh's triangles in one pixel.
layout(constant_id = 9) const uint SAMPLES = 1u;

layout(set = 0, binding = 0, rg32f) uniform readonly image2D nearer_layer;

#define layer_at(layer, slot, pixel) imageLoad(layer, clamp(ivec2(pixel), ivec2(0), ivec2(gobo_rect(slot).xy) - 1)).xy

// This fragment lies behind any layer with a greater depth than this.
float depth_with_margin()
{
    const float ROUNDING = 4e-6;
    return gl_FragCoord.z * (1.0 + ROUNDING) + fwidth(gl_FragCoord.z) * (SAMPLES > 1u ? 0.5 : 1.0 / 64.0);
}
