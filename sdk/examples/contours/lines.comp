#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, height)

layout(push_constant) uniform Settings {
    float spacing;
};

const float LINE_SHADE = 0.25;

// Lines fall between multiples of the spacing, so that a floor at zero lies on none.
bool crosses_line(ivec2 here, ivec2 there)
{
    vec2 a = height_load(here).xy, b = height_load(there).xy;
    return a.y * b.y > 0.0 && round(a.x / spacing) != round(b.x / spacing);
}

void main()
{
    ivec2 texel = ivec2(result_uv(gobo_pixel()) * vec2(height_size()));
    vec4 color = source_load(gobo_pixel());
    if (crosses_line(texel, texel + ivec2(1, 0)) || crosses_line(texel, texel + ivec2(0, 1)))
        color.rgb *= LINE_SHADE;
    result_store(gobo_pixel(), color);
}
