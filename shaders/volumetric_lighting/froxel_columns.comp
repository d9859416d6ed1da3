#version 460
// Finds, among the pixels that will read a column, the one that sees farthest.
#include "froxels.glsl"

GOBO_IMAGE(1, farthest) // xy: that pixel; z: the length of its ray

layout(set = 0, binding = 2, std430) writeonly buffer Settings {
    vec4 extinction;
    gobo_fog_slices slices;
} settings;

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
    farthest_store(column, vec4(best, ray_length(best), 0.0));
}
