#version 450
// Estimates the light that will be shown as white, since the exposure is not chosen until later.
#include <gobo/bindings.glsl>
#include <gobo/filter.glsl>

layout(local_size_x = 32) in;

GOBO_TEXTURE(0, source)
GOBO_TEXTURE(2, depth)
layout(set = 0, binding = 8, std430) writeonly buffer Meter {
    float white;
};

const int GRID = int(gl_WorkGroupSize.x);
const float BLACK = 1e-6, LEAST_COVERAGE = 0.5; // a faint layer says nothing of the exposure
const vec2 HEADROOM = vec2(4.0, 2.0); // over the typical light of surfaces, and of everything

// The sums of log2 light, for surfaces and for everything, and then how many points each has.
shared vec4 columns[GRID];

void main()
{
    vec4 sum = vec4(0.0);
    for (int row = 0; row < GRID; row++) {
        vec2 uv = (vec2(gl_LocalInvocationIndex, row) + 0.5) / float(GRID);
        vec4 color = gobo_harmless(source_load(ivec2(uv * vec2(source_size()))));
        float light = max(color.r, max(color.g, color.b));
        vec2 counts = vec2(depth_load(ivec2(uv * vec2(depth_size()))).x > 0.0, 1.0);
        if (light > BLACK && color.a >= LEAST_COVERAGE)
            sum += vec4(counts * log2(light), counts);
    }
    columns[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u)
        return;

    for (int column = 1; column < GRID; column++)
        sum += columns[column];
    vec2 levels = HEADROOM * exp2(sum.xy / max(sum.zw, 1.0));
    white = sum.z > 0.0 ? max(levels.x, levels.y) : GOBO_HALF_MAX;
}
