#version 450
// Averages one period of the 4 x 4 noise, on the pixel's own surface. The window is five wide with
// half weights at its rim, which centres it.
#include "settings.glsl"

void main()
{
    Surface s = own_surface();
    vec2 sum = vec2(0.0);
    vec2 spacing = vec2(depth_size()) / vec2(source_size());
    for (int i = 0; i < 25 && s.depth > 0.0; i++) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        ivec2 neighbour = clamp(gobo_pixel() + offset, ivec2(0), source_size() - 1);
        vec2 found = texelFetch(source, neighbour, 0).xy;
        vec3 position = gobo_texel_position(ivec2((vec2(neighbour) + 0.5) * spacing + 0.01),
                                            depth_size(), found.y);
        vec2 rim = min(2.5 - abs(vec2(offset)), 1.0);
        sum += vec2(found.x, 1.0) * rim.x * rim.y * gobo_same_surface(s.position, s.normal, position);
    }
    result_store(gobo_pixel(), vec4(sum.y > 0.0 ? clamp(sum.x / sum.y, 0.0, 1.0) : 1.0));
}
