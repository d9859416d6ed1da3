#version 450
#include <gobo/color.glsl>

layout(push_constant) uniform Settings {
    float threshold;
    float softness;
    bool straight;
};

// Missing coverage counts as brightness below black, so a dark silhouette is an edge too.
float gobo_edge_brightness(vec4 color)
{
    color = gobo_premultiplied(color, straight);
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
        if (gobo_is_finite(other)) {
            color = mix(gobo_premultiplied(color, straight),
                        gobo_premultiplied(gobo_finite(other), straight), abs(offset.x + offset.y));
            color = gobo_straightened(color, straight);
        }
    }
    result_store(pixel, color);
}
