#version 450
#include "settings.glsl"

GOBO_TEXTURE(2, edges)
GOBO_TEXTURE(3, old_ink)
GOBO_IMAGE(4, new_ink)

// Jitter moves an edge by up to a texel, so history within that distance is kept.
const float JITTER = 0.8, HISTORY = 0.85;

// A pixel's coverage by the lines: as they are, and were they a jitter thinner and thicker.
vec3 find_ink(vec2 position, float pixel_size)
{
    vec3 radii = 0.5 * max(width, pixel_size) + vec3(0.0, -JITTER, JITTER);
    float reach = (steady ? radii.z : radii.x) + 0.5 * pixel_size;
    ivec2 first = ivec2(ceil(position - reach - 1.0)), last = ivec2(floor(position + reach - 0.5));
    vec3 ink = vec3(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            vec2 edge = edges_load(ivec2(x, y)).xy;
            if (edge == vec2(0.0))
                continue;
            vec2 offset = vec2(x, y) - position;
            vec3 right = (radii - length(offset + vec2(1.0, 0.5))) / pixel_size + 0.5;
            vec3 below = (radii - length(offset + vec2(0.5, 1.0))) / pixel_size + 0.5;
            ink = max(ink, max(edge.x * min(right, 1.0), edge.y * min(below, 1.0)));
        }
    }
    return ink * min(width / pixel_size, 1.0);
}

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    float pixel_size = float(edges_size().y) / float(result_size().y);
    vec3 ink = find_ink((uv + gobo_camera.jitter.xy) * vec2(edges_size()), pixel_size);
    if (steady)
        ink.x = mix(ink.x, clamp(old_ink_at(uv).x, ink.y, ink.z), HISTORY);
    new_ink_store(gobo_pixel(), ink.xxxx);

    vec4 color = gobo_finite(source_load(gobo_pixel()));
    result_store(gobo_pixel(), mix(color, vec4(line_color.rgb, 1.0), ink.x * line_color.a));
}
