#version 450
// Derives the exposure from the histograms: between what puts the midtones at middle grey and what
// puts the highlights just under white. Ten times the light gives the same picture.
#include <gobo/screen.glsl>

#include "settings.glsl"

// One invocation for each measure: the subject's midtones and highlights, then the whole picture's.
layout(local_size_x = 4) in;

layout(set = 0, binding = 3, std430) readonly buffer Histogram {
    uint histogram[2 * BINS];
};
layout(set = 0, binding = 4, std430) buffer Adapted {
    float stops;
    bool metered; // the last picture was not black
};

const vec2 MIDTONES = vec2(0.2, 0.9), HIGHLIGHTS = vec2(0.9, 0.98); // shares, darkest first
const float MIDDLE_GREY = 0.18, NEAR_WHITE = 0.9;
const float MOST_CONTRAST = 5.0; // stops; darker midtones are left dark
const float BACKLIGHT = 0.7;     // how much a background that outshines the subject counts
const float PROTECTION = 0.75;   // how much highlights count where the midtones would burn them out
const float NOTHING = -1000.0;

shared vec2 votes[BINS];
shared float measures[4];

// The mean log2 brightness of a band of the votes. `mask` picks among the two histograms.
float band_mean(vec2 mask, vec2 band)
{
    float total = 0.0;
    for (int bin = 0; bin < BINS; bin++)
        total += dot(votes[bin], mask);
    if (total == 0.0)
        return NOTHING;

    band *= total;
    float below = 0.0, sum = 0.0;
    for (int bin = 0; bin < BINS; bin++) {
        float above = below + dot(votes[bin], mask);
        sum += float(bin) * max(min(above, band.y) - max(below, band.x), 0.0);
        below = above;
    }
    return LOWEST_STOP + STOPS_PER_BIN * sum / (band.y - band.x);
}

void main()
{
    int index = int(gl_LocalInvocationIndex);
    for (int bin = index; bin < BINS; bin += 4)
        votes[bin] = vec2(histogram[SUBJECT + bin], histogram[BACKGROUND + bin]);
    barrier();
    measures[index] = band_mean(vec2(1.0, index / 2), index % 2 == 0 ? MIDTONES : HIGHLIGHTS);
    barrier();
    if (index != 0)
        return;

    vec2 subject = vec2(measures[0], measures[1]), whole = vec2(measures[2], measures[3]);
    // A black picture says nothing, so what follows it is a cut. Were the exposure held instead,
    // there would be no limit to how much past a frame depends on.
    float ease = is_new || !metered ? 1.0 : gobo_easing(auto_speed);
    float target = 0.0;
    metered = whole.x != NOTHING;
    if (metered) {
        vec2 level = subject.x == NOTHING ? whole : mix(subject, max(subject, whole), BACKLIGHT);
        level.x = max(level.x, level.y - MOST_CONTRAST);
        vec2 wanted = log2(vec2(MIDDLE_GREY, NEAR_WHITE)) - level;
        target = mix(wanted.x, wanted.y, wanted.y < wanted.x ? PROTECTION : 0.5) - log2(to_light);
    }
    target = clamp(target, min(auto_range.x, auto_range.y), max(auto_range.x, auto_range.y));
    stops = mix(stops, target, ease);
}
