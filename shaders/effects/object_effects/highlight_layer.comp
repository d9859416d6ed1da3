#version 450
#include <gobo/pixel.glsl>

GOBO_TEXTURE(2, mask)
GOBO_TEXTURE(3, blurred)

layout(push_constant) uniform Settings {
    vec4 halo;
    float outer, inner;
};

// The blur is a half at a straight edge. Squaring keeps the halo's tail faint once it is encoded.
vec4 shade(vec4 color)
{
    vec2 uv = result_uv(gobo_pixel());
    float spread = blurred_at(uv).a;
    vec2 sides = min(2.0 * vec2(spread, 1.0 - spread), 1.0);
    sides = min(sides * sides * vec2(outer, inner), 1.0);
    return mix(color, vec4(halo.rgb, 1.0), halo.a * mix(sides.x, sides.y, mask_at(uv).a));
}
