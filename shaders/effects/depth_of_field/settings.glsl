// What the passes of depth_of_field share. A circle of confusion is given by its radius, which is
// negative in front of the focus; textures hold it in their own texels.
// Slots: 2 depth, 3 focus, 4 circles, 5 tiles, 6 back, 7 front, 8 cover.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/screen.glsl>

GOBO_TEXTURE(2, depth)

layout(push_constant) uniform Settings {
    float focus_distance;
    float f_stop;
    float sensor_height;
    float blur;
    float max_blur;
    int samples;
    bool is_new;
};

// From 0 for what is in focus, to 1 for what the blurred layers show alone.
float blurriness(float circle)
{
    return smoothstep(0.35, 1.0, abs(circle));
}

// How alike two circles are, from 1 down to almost 0.
float likeness(float circle, float other)
{
    float apart = abs(circle - other) / (1.0 + 0.25 * abs(circle));
    return 1.0 / (1.0 + apart * apart * apart * apart);
}
