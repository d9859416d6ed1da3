#version 450
// Counts the brightness of a fixed grid of points, whatever the picture's size.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/filter.glsl>

#include "settings.glsl"

layout(local_size_x = 16, local_size_y = 16) in; // one invocation for each bin of a histogram
layout(constant_id = 0) const bool HAS_DEPTH = true;

GOBO_TEXTURE(0, source)
GOBO_TEXTURE(2, depth)
layout(set = 0, binding = 3, std430) buffer Histogram {
    uint histogram[2 * BINS];
};

layout(set = 0, binding = 40, std430) readonly buffer Ground {
    vec4 ground; // a plane, or zeros
};

// A point's vote is split between two bins, so that exposure follows light without steps.
const float VOTE = 256.0;
const float LEAST_COVERAGE = 0.25;

shared uint counts[2 * BINS];

// A ground that only catches shadows belongs to the background.
bool is_subject(vec2 uv)
{
    const float NEARNESS = 1e-3;
    ivec2 texel = ivec2(uv * vec2(depth_size()));
    float found = depth_load(texel).x;
    if (found == 0.0 || ground == vec4(0.0))
        return found > 0.0;
    vec3 position = gobo_world_position((vec2(texel) + 0.5) / vec2(depth_size()), found);
    return abs(dot(ground, vec4(position, 1.0))) > NEARNESS * distance(position, gobo_camera.position.xyz);
}

void count(vec2 uv)
{
    vec4 color = gobo_premultiplied(source_load(ivec2(uv * vec2(source_size()))), straight);
    if (!gobo_is_finite(color) || color.a < LEAST_COVERAGE)
        return;
    // Luminance alone would overexpose pure red and blue.
    float peak = max(color.r, max(color.g, color.b));
    float brightness = 0.5 * (gobo_luminance(color.rgb) + peak) / min(color.a, 1.0);
    if (brightness <= exp2(LOWEST_STOP))
        return;

    bool subject = HAS_DEPTH && is_subject(uv);
    float place = clamp((log2(brightness) - LOWEST_STOP) / STOPS_PER_BIN, 0.0, BINS - 1.001);
    int bin = (subject ? SUBJECT : BACKGROUND) + int(place);
    uint upper = uint(fract(place) * VOTE);
    atomicAdd(counts[bin], uint(VOTE) - upper);
    atomicAdd(counts[bin + 1], upper);
}

void main()
{
    uint bin = gl_LocalInvocationIndex;
    counts[SUBJECT + bin] = counts[BACKGROUND + bin] = 0u;
    barrier();
    count((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy));
    barrier();
    for (; bin < 2 * BINS; bin += BINS)
        if (counts[bin] != 0u)
            atomicAdd(histogram[bin], counts[bin]);
}
