// Resamples a picture along one axis, with libplacebo's default kernels.
#version 450
#include <gobo/effect.glsl>

// As in plugins/formats/mpv/player.c.
const uint TRIANGLE = 0u, SPLINE36 = 1u, MITCHELL = 2u;

layout(constant_id = 0) const uint AXIS = 0u;
layout(constant_id = 1) const uint KERNEL = TRIANGLE;

layout(push_constant) uniform Settings {
    float origin; // where the result starts in the source, in its texels
    float stride; // the source's texels for each of the result's
};

vec4 tap(int at)
{
    ivec2 pixel = gobo_pixel();
    return source_load(AXIS == 0u ? ivec2(at, pixel.y) : ivec2(pixel.x, at));
}

// Helmut Dersch's cubic spline through six samples, from Panorama Tools. It only enlarges, so
// there are always six, whose weights sum to 1.
vec4 spline36(float centre)
{
    int below = int(floor(centre));
    vec2 t = vec2(centre - float(below), float(below + 1) - centre);
    vec2 near = 1.0 + t * (-3.0 + t * (-453.0 + t * 247.0)) / 209.0;
    vec2 far = t * (26.0 + t * (-45.0 + t * 19.0)) / 209.0;
    return near.x * tap(below) + far.x * (tap(below - 2) - 6.0 * tap(below - 1)) +
           near.y * tap(below + 1) + far.y * (tap(below + 3) - 6.0 * tap(below + 2));
}

// Mitchell and Netravali's cubic, with B = C = 1/3.
float mitchell(float x)
{
    if (x < 1.0)
        return (16.0 + x * x * (-36.0 + x * 21.0)) / 18.0;
    return (32.0 + x * (-60.0 + x * (36.0 - x * 7.0))) / 18.0;
}

vec4 filtered(float centre)
{
    float width = max(stride, 1.0), reach = (KERNEL == MITCHELL ? 2.0 : 1.0) * width;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int at = int(floor(centre - reach)) + 1; float(at) < centre + reach; at++) {
        float x = abs(float(at) - centre) / width;
        float weight = KERNEL == MITCHELL ? mitchell(x) : 1.0 - x;
        sum += weight * tap(at);
        total += weight;
    }
    return sum / total;
}

void main()
{
    float centre = origin + (float(gobo_pixel()[AXIS]) + 0.5) * stride - 0.5;
    result_store(gobo_pixel(), KERNEL == SPLINE36 ? spline36(centre) : filtered(centre));
}
