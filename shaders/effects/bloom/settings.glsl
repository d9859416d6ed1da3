// What the passes of bloom share.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>

layout(push_constant) uniform Settings {
    float intensity;
    float threshold;      // 0 in the passes that do not read the picture itself
    float smaller_weight; // of all smaller levels, against the one being enlarged into
    bool straight;        // false where `threshold` is left out
};

// The part of a colour that glows.
vec3 glowing(vec3 color)
{
    color = max(color, 0.0);
    return threshold > 0.0 ? color * (1.0 - threshold / max(gobo_luminance(color), threshold))
                           : color;
}
