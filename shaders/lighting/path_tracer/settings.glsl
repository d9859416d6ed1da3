// What the passes of path_tracer share.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

layout(push_constant) uniform Settings {
    bool restarts; // the sums are of another picture
    uint samples;  // for this pass to add
    uint most_samples;
    uint bounces;
    int stride; // between the taps of the filter
    float denoise;
};

// The environment, in cells of equal solid angle, as gobo_sphere_direction lays them out.
const uvec2 SKY_CELLS = uvec2(64u, 32u);
const uint SKY_COUNT = SKY_CELLS.x * SKY_CELLS.y;

// The light is filtered apart from the surface's colour, which is no darker than this for it.
const float LEAST_ALBEDO = 0.02;
