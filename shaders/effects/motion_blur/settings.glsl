// What the passes of motion_blur share. A streak runs from -xy to xy, in pixels, about its surface.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/screen.glsl>

layout(push_constant) uniform Settings {
    float shutter;
    float max_blur;
    int samples;
};

vec2 longer(vec2 a, vec2 b)
{
    return dot(a, a) >= dot(b, b) ? a : b;
}
