#version 450
// One more level of the pyramids. At an odd size, the last texel also covers the one left over.
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, finer_ranges)
GOBO_IMAGE(6, ranges)

void main()
{
    ivec2 texel = gobo_pixel();
    ivec2 count = 2 + ivec2(equal(texel, result_size() - 1)) * (source_size() & 1);
    vec4 sum = vec4(0.0);
    vec2 range = vec2(0.0, 1.0);
    for (int y = 0; y < count.y; y++) {
        for (int x = 0; x < count.x; x++) {
            sum += source_load(2 * texel + ivec2(x, y));
            vec2 finer = finer_ranges_load(2 * texel + ivec2(x, y)).xy;
            range = vec2(max(range.x, finer.x), min(range.y, finer.y));
        }
    }
    result_store(texel, sum / float(count.x * count.y));
    ranges_store(texel, range.xyxy);
}
