#version 450
// The picture and its circles at the size of the gather. Where a texel spans the edge of
// something in focus, it stands for that alone, so that no sharp colour leaks into the blur behind.
#include "settings.glsl"

#include "lens.glsl"

GOBO_IMAGE(4, circles)

void main()
{
    vec2 uvs[4];
    vec4 found;
    for (int i = 0; i < 4; i++) {
        uvs[i] = (vec2(gobo_pixel()) + 0.25 + 0.5 * vec2(i & 1, i >> 1)) / vec2(result_size());
        found[i] = circle_at(uvs[i]) * float(result_size().y);
    }
    float nearest = min(min(found.x, found.y), min(found.z, found.w));

    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        float weight = mix(likeness(nearest, found[i]), 1.0, blurriness(nearest));
        sum += weight * gobo_harmless(source_load(ivec2(uvs[i] * vec2(source_size()))));
        total += weight;
    }
    result_store(gobo_pixel(), sum / total);
    circles_store(gobo_pixel(), vec4(nearest));
}
