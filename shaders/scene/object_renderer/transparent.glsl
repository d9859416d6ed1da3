// For shading the fragments of one layer, over those behind it.
#include "layers.glsl"

layout(set = 0, binding = 1, rg32f) uniform readonly image2D own_layer;
// The opaque colour, and then the same under all further layers.
layout(set = 0, binding = 2) uniform sampler2DArray behind;

// Refraction reaches other pixels. Where one has a nearer object in this layer, this surface has
// been drawn already, in a further one, and must not show through itself.
bool is_drawn_at(vec2 texel)
{
    vec2 there = layer_at(own_layer, 1, texel);
    return there.x > gl_FragCoord.z && there.y != float(gobo_object_id + 1u);
}

// The layer of `behind` for a read, which is looked at on its near side and its far side.
float picture_behind(vec2 texel, float mip)
{
    const float UNMOVED = 0.1; // texels
    vec2 moved = texel - gl_FragCoord.xy;
    if (length(moved) < UNMOVED)
        return 1.0;
    vec2 reach = normalize(moved) * exp2(mip);
    return is_drawn_at(texel - reach) || is_drawn_at(texel + reach) ? 0.0 : 1.0;
}

#define GOBO_BEHIND_RECT gobo_rect(2)
#define GOBO_BEHIND_AT(texel, mip) textureLod(behind, vec3((texel) * gobo_rect(2).zw, picture_behind(texel, mip)), mip)
#include <gobo/transparency.glsl>

bool is_in_layer(float depth)
{
    return depth < layer_at(nearer_layer, 0, gl_FragCoord.xy).x && depth >= layer_at(own_layer, 1, gl_FragCoord.xy).x;
}
