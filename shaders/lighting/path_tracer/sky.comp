#version 460
// The running sum of the environment's cells, from which rays choose, in one work group.
#define GOBO_ENVIRONMENT_BINDING 40
#include <gobo/environment.glsl>
#include <gobo/noise.glsl>

#include "settings.glsl"

const uint GROUP = 256u, SHARE = SKY_COUNT / GROUP, TAPS = 8u;
layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) buffer Sky { bool has_changed; float sums[SKY_COUNT]; };

shared float totals[GROUP];

void main()
{
    const float BLUR = 0.125; // so that no small light lies between the taps
    uint own = gl_LocalInvocationIndex;
    float sum = 0.0, found[SHARE];
    for (uint i = 0u; i < SHARE; i++) {
        uint cell = own * SHARE + i;
        for (uint tap = 0u; tap < TAPS * TAPS; tap++) {
            vec2 point = vec2(cell % SKY_CELLS.x, cell / SKY_CELLS.x) + (vec2(tap % TAPS, tap / TAPS) + 0.5) / float(TAPS);
            sum += gobo_luminance(gobo_environment_radiance(gobo_sphere_direction(point / vec2(SKY_CELLS)), BLUR));
        }
        found[i] = sum;
    }
    totals[own] = sum;
    barrier();
    float before = 0.0;
    for (uint i = 0u; i < own; i++)
        before += totals[i];
    if (own == GROUP - 1u)
        has_changed = sums[SKY_COUNT - 1u] != before + sum;
    for (uint i = 0u; i < SHARE; i++)
        sums[own * SHARE + i] = before + found[i];
}
