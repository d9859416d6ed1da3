#version 450
// The effects of test_fusion.c that need no work group of their own.
#include <gobo/effect.glsl>

const uint INVERT = 0u, THRESHOLD = 1u, UPSIDE_DOWN = 2u, SHIFT = 3u, LOOK_UP = 4u, FILTERED = 5u,
           CHECKERS = 6u, WALK = 7u;
layout(constant_id = 0) const uint KIND = INVERT;

layout(set = 0, binding = 2) uniform sampler2D table;

layout(push_constant) uniform Settings {
    float amounts[2];
};

void main()
{
    ivec2 pixel = gobo_pixel();
    vec4 color = vec4(0.0);
    if (KIND == INVERT)
        color = vec4(1.0 - amounts[0] * source_load(pixel).rgb, source_load(pixel).a);
    if (KIND == THRESHOLD)
        color = floor(source_load(pixel) * 64.0 * amounts[1]) * 0.25 -
                floor(source_load(pixel) * 16.0 * amounts[1]);
    if (KIND == UPSIDE_DOWN)
        color = source_load(ivec2(pixel.x, source_size().y - 1 - pixel.y)) * result_uv(pixel).y;
    if (KIND == SHIFT)
        color = source_load(pixel + ivec2(1, 0));
    if (KIND == LOOK_UP)
        color = textureLod(table, source_load(pixel).rg, 0.0) + 0.125 * float(gobo_frame.number);
    if (KIND == FILTERED)
        color = source_at(result_uv(pixel)).gbra;
    if (KIND == CHECKERS && ((pixel.x ^ pixel.y) & 1) == 0)
        return;
    if (KIND == CHECKERS)
        color = source_load(pixel);
    for (ivec2 at = pixel; KIND == WALK && at.y < pixel.y + 2; at.y++)
        color += 0.5 * source_load(at);
    result_store(pixel, color);
}
