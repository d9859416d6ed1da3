#version 450
#include <gobo/color.glsl>

layout(push_constant) uniform Settings {
    float threshold;
    float softness;
};

// Missing coverage counts as brightness below black, so a dark silhouette is an edge too.
float gobo_edge_brightness(vec4 color)
{
    return sqrt(max(gobo_luminance(color.rgb), 0.0)) + 0.25 * (color.a - 1.0);
}

#include <gobo/edge.glsl>

void main()
{
    ivec2 pixel = gobo_pixel();
    vec4 color = gobo_finite(source_load(pixel));
    vec2 offset = gobo_edge_offset(pixel, threshold, softness);
    if (offset != vec2(0.0)) {
        vec4 other = source_load(pixel + ivec2(sign(offset)));
        if (gobo_is_finite(other))
            color = mix(color, gobo_finite(other), abs(offset.x + offset.y));
    }
    result_store(pixel, color);
}
