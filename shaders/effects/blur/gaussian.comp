#version 450
// One direction of the blur. The picture is mirrored at its borders, which loses no light there.
#include "settings.glsl"

const float REACH = 3.5; // standard deviations

void main()
{
    ivec2 texel = gobo_pixel();
    int size = source_size()[axis];
    if (texel[axis] >= points[axis])
        return;
    float centre = (float(texel[axis]) + 0.5) * (float(size) / float(points[axis])) - 0.5;
    float spread = max(sigma[axis], 0.01);
    int first = int(round(centre - REACH * spread)), last = int(round(centre + REACH * spread));

    // Walks the mirrored picture, whose period is twice its size.
    int phase = (first + 2 * size * (1 + abs(first) / size)) % (2 * size);
    float falloff = -0.5 / (spread * spread);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = first; i <= last; i++) {
        int mirrored = min(phase, 2 * size - 1 - phase);
        phase = phase + 1 == 2 * size ? 0 : phase + 1;
        vec4 color = source_load(axis == 0 ? ivec2(mirrored, texel.y) : ivec2(texel.x, mirrored));
        float weight = exp(falloff * (float(i) - centre) * (float(i) - centre));
        if (gobo_is_finite(color)) {
            sum += weight * gobo_premultiplied(color, straight);
            total += weight;
        }
    }
    result_store(texel, sum / max(total, 1e-20));
}
