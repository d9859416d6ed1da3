#version 450
// What lies behind the panels: the graph's picture, or the texture that is being inspected.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

const int PICTURE = -1, RGB = 0; // then R, G, B and A
const vec3 SURROUND = vec3(0.004);
const vec3 NOT_FINITE = vec3(1.0, 0.0, 1.0);

GOBO_TEXTURE(0, source)

layout(push_constant) uniform Push {
    vec4 place; // of the texture, in pixels: its corner and size
    float low, high;
    int channel;
    uint is_color; // else it is data, which is shown without the sRGB curve
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 inspected()
{
    vec2 at = (gl_FragCoord.xy - place.xy) / place.zw;
    if (any(lessThan(at, vec2(0.0))) || any(greaterThanEqual(at, vec2(1.0))))
        return SURROUND;
    vec4 texel = source_load(ivec2(at * vec2(source_size())));
    vec3 value = channel == RGB ? texel.rgb : vec3(texel[channel - 1]);
    if (any(greaterThanEqual(floatBitsToUint(value) & 0x7fffffffu, uvec3(0x7f800000u))))
        return NOT_FINITE;
    value = clamp((value - low) / (high - low), 0.0, 1.0);
    return is_color != 0u ? value : gobo_from_srgb(value);
}

void main()
{
    vec3 color = channel == PICTURE ? gobo_finite(source_load(ivec2(gl_FragCoord.xy))).rgb : inspected();
    result = vec4(clamp(color, 0.0, 1.0), 1.0);
}
