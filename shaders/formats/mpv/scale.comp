// Resamples a picture along one axis, with libplacebo's default kernels.
#version 450
#include <gobo/effect.glsl>

// As in plugins/formats/mpv/player.c. A kernel's radius is given beside it.
const uint TRIANGLE = 0u, SPLINE36 = 1u, MITCHELL = 2u;
const float RADII[3] = float[](1.0, 3.0, 2.0);

layout(push_constant) uniform Settings {
    uint axis;
    uint kernel;
    float origin; // where the result starts in the source, in its texels
    float stride; // the source's texels for each of the result's
};

// Helmut Dersch's cubic spline through six samples, from Panorama Tools.
float spline36(float x)
{
    float t = fract(x);
    if (x < 1.0)
        return 1.0 + t * (-3.0 + t * (-453.0 + t * 247.0)) / 209.0;
    return t * (26.0 + t * (-45.0 + t * 19.0)) / 209.0 * (x < 2.0 ? -6.0 : 1.0);
}

// Mitchell and Netravali's cubic, with B = C = 1/3.
float mitchell(float x)
{
    if (x < 1.0)
        return (16.0 + x * x * (-36.0 + x * 21.0)) / 18.0;
    return (32.0 + x * (-60.0 + x * (36.0 - x * 7.0))) / 18.0;
}

void main()
{
    ivec2 pixel = gobo_pixel(), tap = pixel;
    float centre = origin + (float(pixel[axis]) + 0.5) * stride - 0.5;
    float width = max(stride, 1.0), reach = RADII[kernel] * width;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int at = int(floor(centre - reach)) + 1; float(at) < centre + reach; at++) {
        float x = abs(float(at) - centre) / width;
        float weight = kernel == SPLINE36 ? spline36(x) : kernel == MITCHELL ? mitchell(x) : 1.0 - x;
        tap[axis] = at;
        sum += weight * source_load(tap);
        total += weight;
    }
    result_store(pixel, sum / total);
}
