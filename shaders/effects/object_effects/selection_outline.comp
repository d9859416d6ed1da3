#version 450
#include <gobo/pixel.glsl>

GOBO_TEXTURE(2, whole)
GOBO_TEXTURE(3, seen)

layout(push_constant) uniform Settings {
    vec4 line, hidden_line;
    float width;
};

// A texel's coverage says how far into it the edge lies, which smooths the line's outer side.
vec4 shade(vec4 color)
{
    ivec2 centre = ivec2(result_uv(gobo_pixel()) * vec2(whole_size()));
    float outside = 1.0 - whole_load(centre).a;
    vec2 ink = vec2(0.0); // of the whole silhouette, and of its part that is seen
    int reach = outside > 0.0 ? int(ceil(width)) : -1;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            float covered = whole_load(centre + ivec2(x, y)).a;
            if (covered == 0.0)
                continue;
            float strength = clamp(width - length(vec2(x, y)) + covered, 0.0, min(width, 1.0));
            ink = max(ink, strength * vec2(1.0, seen_load(centre + ivec2(x, y)).a / covered));
        }
    }
    ink *= outside;
    vec4 layer = vec4(line.rgb, 1.0) * (line.a * ink.y) + vec4(hidden_line.rgb, 1.0) * (hidden_line.a * (ink.x - ink.y));
    return layer + color * (1.0 - layer.a);
}
