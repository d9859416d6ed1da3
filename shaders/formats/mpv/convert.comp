// A video player's conversions of one texel, between the stages that user shaders hook.
#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, luma)
GOBO_TEXTURE(3, alpha)

// As in plugins/formats/mpv/player.c.
const uint TAKE_LUMA = 1u, TAKE_CHROMA = 2u, TAKE_ALPHA = 4u, ADD_LUMA = 8u, TO_RGB = 16u;
const uint TO_LINEAR = 32u, TO_SIGMOID = 64u, FROM_SIGMOID = 128u, FROM_LINEAR = 256u;
const uint ADD_ALPHA = 512u, FRAME_ALPHA = 1024u;

layout(constant_id = 0) const uint CONVERSIONS = 0u;

// ITU-R BT.709, in full range: B - Y and R - Y are scaled to span 1, around an 8-bit plane's zero.
const vec2 CHROMA_SPAN = vec2(1.8556, 1.5748);
const float NO_CHROMA = 128.0 / 255.0;

// mpv's default curve, which is scaled to pass through 0 and 1.
const float CENTRE = 0.75, SLOPE = 6.5;
const float LOW = 1.0 / (1.0 + exp(SLOPE * CENTRE));
const float SPAN = 1.0 / (1.0 + exp(SLOPE * (CENTRE - 1.0))) - LOW;

bool has(uint conversion)
{
    return (CONVERSIONS & conversion) != 0u;
}

vec3 to_rgb(vec3 video)
{
    vec2 blue_red = video.x + (video.yz - NO_CHROMA) * CHROMA_SPAN;
    float others = gobo_luminance(vec3(blue_red.y, 0.0, blue_red.x));
    return vec3(blue_red.y, (video.x - others) / gobo_luminance(vec3(0.0, 1.0, 0.0)), blue_red.x);
}

void main()
{
    ivec2 pixel = gobo_pixel();
    vec2 uv = result_uv(pixel);
    vec4 color = source_size() == result_size() ? source_load(pixel) : source_at(uv);
    float y = gobo_luminance(color.rgb);
    if (has(TAKE_LUMA))
        color = vec4(y, 0.0, 0.0, 1.0);
    if (has(TAKE_CHROMA))
        color = vec4((color.br - y) / CHROMA_SPAN + NO_CHROMA, 0.0, 1.0);
    if (has(TAKE_ALPHA))
        color = vec4(color.a, 0.0, 0.0, 1.0);
    if (has(ADD_LUMA))
        color = vec4(luma_load(pixel).x, color.xy, 1.0);
    if (has(TO_RGB))
        color.rgb = to_rgb(color.rgb);
    if (has(TO_LINEAR))
        color.rgb = gobo_from_srgb(max(color.rgb, 0.0));
    if (has(TO_SIGMOID))
        color.rgb = CENTRE - log(1.0 / (clamp(color.rgb, 0.0, 1.0) * SPAN + LOW) - 1.0) / SLOPE;
    if (has(FROM_SIGMOID))
        color.rgb = (1.0 / (1.0 + exp(SLOPE * (CENTRE - clamp(color.rgb, 0.0, 1.0)))) - LOW) / SPAN;
    if (has(FROM_LINEAR))
        color.rgb = gobo_to_srgb(max(color.rgb, 0.0));
    if (has(ADD_ALPHA)) {
        color.a = has(FRAME_ALPHA) ? alpha_at(uv).a : alpha_at(uv).x;
        color.rgb = clamp(gobo_finite(color).rgb, 0.0, max(color.a, 0.0));
    }
    result_store(pixel, color);
}
