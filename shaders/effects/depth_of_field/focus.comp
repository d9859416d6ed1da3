#version 450
// Chooses the distance in focus. The automatic one is a weighted percentile of the depths on a
// grid, so that it lies on a surface and never in the air between two.
#include "settings.glsl"

layout(set = 0, binding = 3, std430) buffer Focus {
    float focus;
};

const int POINTS = 256, INVOCATIONS = 64;
const float CENTRE_WIDTH = 0.12; // in UV
const float NEARER_SHARE = 0.3;

shared vec2 points[POINTS]; // screen depth, weight
shared uint chosen;

void measure(int index)
{
    // The grid is finer towards the centre, where the subject usually is.
    vec2 grid = (vec2(index % 16, index / 16) + 0.5) / 8.0 - 1.0;
    vec2 offset = 0.45 * grid * (0.3 + 0.7 * abs(grid));
    float found = depth_load(ivec2((0.5 + offset) * vec2(depth_size()))).x;
    float weight = 1.0 / (1.0 + pow(dot(offset, offset) / (CENTRE_WIDTH * CENTRE_WIDTH), 2.0));
    points[index] = vec2(found, found > 0.0 ? weight : 0.0);
}

void offer(float own)
{
    float as_near = 0.0, total = 0.0;
    for (int i = 0; i < POINTS; i++) {
        as_near += points[i].x >= own ? points[i].y : 0.0;
        total += points[i].y;
    }
    if (as_near >= NEARER_SHARE * total)
        atomicMax(chosen, floatBitsToUint(own)); // positive floats order as their bits do
}

void main()
{
    int first = int(gl_LocalInvocationIndex);
    bool automatic = focus_distance == 0.0;
    if (first == 0)
        chosen = 0u;
    for (int i = first; i < POINTS; i += INVOCATIONS)
        measure(i);
    barrier();
    for (int i = first; i < POINTS && automatic; i += INVOCATIONS)
        offer(points[i].x);
    barrier();
    if (first != 0)
        return;

    // A lens racks evenly in the inverse of distance.
    const float SPEED = 5.0;
    float target = automatic ? gobo_view_depth(uintBitsToFloat(chosen)) : focus_distance;
    float ease = is_new || !automatic || focus <= 0.0 || target <= 0.0 ? 1.0 : gobo_easing(SPEED);
    focus = ease == 1.0 ? target : 1.0 / mix(1.0 / focus, 1.0 / target, ease);
}
