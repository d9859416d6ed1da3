#version 460
// Finds, among the pixels that will read a column, the one that sees farthest.
#include "froxels.glsl"

GOBO_IMAGE(1, farthest) // xy: that pixel; z: the length of its ray; w: its slant

layout(set = 0, binding = 2, std430) writeonly buffer Settings {
    vec4 extinction;
    gobo_fog_slices slices;
} settings;

// The smaller step to either side, which is the one that stays on the pixel's surface.
float gentler_step(ivec2 pixel, ivec2 side, float away)
{
    ivec2 before = pixel - side, after = pixel + side;
    before = any(lessThan(before, ivec2(0))) ? after : before;
    after = any(greaterThanEqual(after, depth_size())) ? before : after;
    return min(abs(surface_distance(before) - away), abs(surface_distance(after) - away));
}

// One over the cosine between a pixel's ray and the normal of its surface; 0 if it has none.
float slant_at(ivec2 pixel)
{
    const float STEEPEST = 32.0;
    if (depth_load(pixel).r == 0.0)
        return 0.0;
    float away = surface_distance(pixel), width = column_width(away) * float(ROWS) / float(depth_size().y);
    vec2 rise = vec2(gentler_step(pixel, ivec2(1, 0), away), gentler_step(pixel, ivec2(0, 1), away));
    return min(length(vec3(rise / max(width, 1e-20), 1.0)), STEEPEST);
}

void main()
{
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (column == ivec2(0)) {
        settings.extinction = vec4(air.extinction, 0.0);
        settings.slices = air.slices;
    }
    vec2 uv = column_uv(column), cell = 1.0 / vec2(COLUMNS, ROWS);
    ivec2 low = pixel_at(uv - cell), high = pixel_at(uv + cell), best = pixel_at(uv);
    float least = depth_load(best).r;
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            float next = texelFetch(depth, ivec2(x, y), 0).r;
            if (next < least) {
                least = next;
                best = ivec2(x, y);
            }
        }
    }
    farthest_store(column, vec4(best, ray_length(best), slant_at(best)));
}
