#version 450
// Averages all that is not in front of a pixel along its own streak, which also fills in what a
// moving edge uncovers. Then lays over it whatever passes in front, for as long as that takes.
#include <gobo/noise.glsl>

#include "settings.glsl"

GOBO_TEXTURE(2, streaks)
GOBO_TEXTURE(3, tiles)

const float LEAST_STREAK = 0.25; // pixels
const float SAME_DEPTH = 0.03;   // in log2

// At one depth, such as where a thing slides over the floor, the faster counts as in front.
bool in_front(vec3 own, vec3 other)
{
    float nearer = other.z - own.z;
    return nearer > SAME_DEPTH || (nearer > -SAME_DEPTH && length(other.xy) > length(own.xy) + 1.0);
}

// Two for each pixel if there are enough, so that no pixel is missed by rounding.
int sample_count(vec2 streak)
{
    return clamp(2 * int(ceil(2.0 * length(streak))), 4, samples);
}

ivec2 pixel_along(vec2 streak, float share)
{
    return gobo_pixel() + ivec2(round(streak * (2.0 * share - 1.0)));
}

vec4 gather_back(vec3 own, float jitter)
{
    vec4 sum = 1e-4 * gobo_harmless(source_load(gobo_pixel()));
    float total = 1e-4;
    int count = length(own.xy) < LEAST_STREAK ? 0 : sample_count(own.xy);
    for (int i = 0; i < count; i++) {
        ivec2 pixel = pixel_along(own.xy, (float(i) + jitter) / float(count));
        if (!in_front(own, streaks_load(pixel).xyz)) {
            sum += gobo_harmless(source_load(pixel));
            total += 1.0;
        }
    }
    return sum / total;
}

vec4 cover_with_front(vec4 back, vec3 own, vec2 longest, float jitter)
{
    int count = sample_count(longest);
    float reach = length(longest);
    vec4 sum = vec4(0.0);
    float covered = 0.0;
    for (int i = 0; i < count; i++) {
        float share = (float(i) + jitter) / float(count);
        ivec2 pixel = pixel_along(longest, share);
        vec3 other = streaks_load(pixel).xyz;
        float extent = abs(dot(other.xy, longest)) / reach;
        if (in_front(own, other) && abs(2.0 * share - 1.0) * reach <= extent) {
            float weight = reach / (float(count) * max(extent, 1.0));
            sum += weight * gobo_harmless(source_load(pixel));
            covered += weight;
        }
    }
    return sum / max(covered, 1.0) + back * max(1.0 - covered, 0.0);
}

void main()
{
    ivec2 pixel = gobo_pixel();
    vec4 color = gobo_finite(source_load(pixel));
    vec2 longest = tiles_load(gobo_texel_under(pixel, result_size(), tiles_size())).xy;
    if (length(longest) >= LEAST_STREAK) {
        vec3 own = streaks_load(pixel).xyz;
        // Reads that are well under a pixel apart need no noise to hide their steps.
        bool sparse = 2.0 * length(longest) > 0.75 * float(samples);
        float jitter = sparse ? gobo_even_noise(pixel, gobo_frame.number) : 0.5;
        color = cover_with_front(gather_back(own, jitter), own, longest, jitter);
    }
    result_store(pixel, color);
}
