#version 450
// What lies behind the panels: the graph's picture, or the texture that is being inspected.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

const int PICTURE = -1, RGB = 0; // then R, G, B and A
const vec3 SURROUND = vec3(0.004);
const vec3 NOT_FINITE = vec3(1.0, 0.0, 1.0);

GOBO_TEXTURE(0, source)

layout(push_constant) uniform Push {
    vec4 place; // of either, in pixels: its corner and size
    float low, high;
    int channel;
    uint is_color; // else it is data, which is shown without the sRGB curve
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 displayed(vec2 texel)
{
    return clamp(gobo_finite(source_load(ivec2(texel))).rgb, 0.0, 1.0);
}

// The mean over the pixel's area, which is one texel at full size. It sums differences from the first
// texel, so that rounding leaves no pattern in a flat colour.
vec3 picture()
{
    vec2 ratio = vec2(source_size()) / place.zw;
    vec2 from = (floor(gl_FragCoord.xy) - place.xy) * ratio, to = from + ratio;
    vec3 first = displayed(from), sum = vec3(0.0);
    for (float y = floor(from.y); y < to.y; y++) {
        for (float x = floor(from.x); x < to.x; x++) {
            vec2 overlap = min(to, vec2(x, y) + 1.0) - max(from, vec2(x, y));
            sum += overlap.x * overlap.y * (displayed(vec2(x, y)) - first);
        }
    }
    return first + sum / (ratio.x * ratio.y);
}

vec3 inspected(vec2 at)
{
    vec4 texel = source_load(ivec2(at * vec2(source_size())));
    vec3 value = channel == RGB ? texel.rgb : vec3(texel[channel - 1]);
    if (any(greaterThanEqual(floatBitsToUint(value) & 0x7fffffffu, uvec3(0x7f800000u))))
        return NOT_FINITE;
    value = clamp((value - low) / (high - low), 0.0, 1.0);
    return is_color != 0u ? value : gobo_from_srgb(value);
}

void main()
{
    vec2 at = (gl_FragCoord.xy - place.xy) / place.zw;
    vec3 color = SURROUND;
    if (all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, vec2(1.0))))
        color = channel == PICTURE ? picture() : inspected(at);
    result = vec4(clamp(color, 0.0, 1.0), 1.0);
}
