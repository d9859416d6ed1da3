#version 450
// Each pixel is a running weighted mean of the samples that fell near it. History that this
// frame's neighbourhood cannot explain is clamped to it: Karis, "High Quality Temporal
// Supersampling" (2014), with Salvi's variance bounds (2016) while things move.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/screen.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, velocity)
GOBO_TEXTURE(4, old_color)
GOBO_TEXTURE(5, old_trust)
GOBO_IMAGE(6, new_color)
// x: the weight gathered so far; y: the contrast seen lately, if at rest; zw: `surface`.
GOBO_IMAGE(7, new_trust)
GOBO_TEXTURE(40, mixed_motion) // the share of a pixel that its velocity is wrong for
layout(set = 0, binding = 8, std430) readonly buffer Meter {
    float white;
};

layout(push_constant) uniform Settings {
    float frames;
    float filter_width;
    float history_gain;
    bool has_history;
    bool tame_highlights;
};

const float PIXEL_SIGMA = 0.33;  // of the Gaussian that stands for a pixel
const float STILL_FRAMES = 64.0; // with more, half floats would round each frame's share away
const float DEVIATIONS = 1.25;
const float AT_REST = 0.01, MOVING = 0.5; // pixels per frame
const float CONTRAST_DECAY = 0.9;
const float SUPERSAMPLED = 1.5; // texels across a pixel, from which one frame is smooth enough
const float OTHER_DEPTH = 0.04; // in log2
const float MIXED = 0.2; // a share of other motion from which little history is kept
const float FIRST_WEIGHT = 0.5; // of the guess that stands in for missing history

// The scene's exposure is not known yet, so edges are judged against the local light.
float local_light;

float gobo_edge_brightness(vec4 color)
{
    return sqrt(max(gobo_luminance(color.rgb), 0.0) / local_light) + 0.25 * (color.a - 1.0);
}

#include <gobo/edge.glsl>

float peak_of(vec4 color)
{
    return max(max(color.r, color.g), max(color.b, 1e-9));
}

// In a plain mean, a sliver of a bright window would white out its whole pixel. So light above
// `knee` is blended on a curve that levels off at twice that.
float knee;

vec4 tamed(vec4 color)
{
    float share = min(knee / peak_of(color), 1.0);
    return vec4(color.rgb * share * (2.0 - share), color.a);
}

vec4 untamed(vec4 color, float brightest)
{
    float peak = peak_of(color);
    float restored = min(knee / max(2.0 - peak / knee, 1e-7), max(brightest, peak));
    return vec4(color.rgb * (peak > knee ? restored / peak : 1.0), color.a);
}

// Bounds in YCoCg fit real neighbourhoods more tightly than in RGB.
vec4 to_ycocg(vec4 c)
{
    return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a);
}

vec4 to_rgb(vec4 c)
{
    return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.w);
}

struct Neighbourhood {
    vec4 sum; // weighted by nearness to the pixel
    float weight;
    float brightest; // before taming
    vec4 low, high, mean, deviation;
};

// `position` is the pixel's centre in the source's texels, of which `density` make a pixel.
Neighbourhood gather(vec2 position, vec2 density, float sigma)
{
    Neighbourhood n = Neighbourhood(vec4(0.0), 0.0, 0.0, vec4(GOBO_HALF_MAX), vec4(-GOBO_HALF_MAX),
                                    vec4(0.0), vec4(0.0));
    int reach = density.y > 2.0 ? 2 : 1;
    vec2 to_sigmas = 1.0 / (density * sigma);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            vec2 texel = floor(position) + vec2(x, y);
            vec4 light = gobo_harmless(source_load(ivec2(texel))), color = to_ycocg(tamed(light));
            n.brightest = max(n.brightest, peak_of(light));
            vec2 apart = (texel + 0.5 - position) * to_sigmas;
            float weight = exp(-0.5 * dot(apart, apart));
            n.sum += weight * color;
            n.weight += weight;
            n.low = min(n.low, color);
            n.high = max(n.high, color);
            n.mean += color;
            n.deviation += color * color;
        }
    }
    float count = float((2 * reach + 1) * (2 * reach + 1));
    n.mean /= count;
    n.deviation = sqrt(max(n.deviation / count - n.mean * n.mean, 0.0));
    return n;
}

// Of the nearest thing around the pixel: the log of its screen depth, and its speed in pixels.
vec2 surface;

vec2 nearest_motion(vec2 uv)
{
    float nearest;
    ivec2 chosen = gobo_nearest_around(depth, depth_size(), ivec2(uv * vec2(depth_size())), nearest);
    vec2 motion = gobo_motion(uv, nearest, velocity_load(chosen));
    surface = vec2(log2(max(nearest, GOBO_LEAST_DEPTH)), length(motion * vec2(result_size())));
    return motion;
}

// Whether history shows something that has since moved out of the way. Depth alone would also
// condemn a detail that the jitter hides in some frames, and speed alone every jerk of the camera.
bool is_uncovered(vec2 old_surface)
{
    return old_surface.x > surface.x + 2.0 * OTHER_DEPTH && abs(old_surface.y - surface.y) > MOVING;
}

void store(vec4 color, float weight, float contrast)
{
    // A store may round towards zero, and the history would darken by that much in every frame.
    const uint HALF_STEP = 0x1000u, KEPT_BITS = 0xffffe000u;
    color = clamp(color, 0.0, GOBO_HALF_MAX);
    color = uintBitsToFloat((floatBitsToUint(color) + HALF_STEP) & KEPT_BITS);
    result_store(gobo_pixel(), color);
    new_color_store(gobo_pixel(), color);
    new_trust_store(gobo_pixel(), min(vec4(weight, contrast, surface), GOBO_HALF_MAX));
}

// With no history, edges are smoothed from this frame alone. At the scene's own size it keeps the
// jitter, as undoing that would blur the whole picture.
void start_afresh(vec2 position, vec2 density, float brightest)
{
    if (density == vec2(1.0))
        position = vec2(gobo_pixel()) + 0.5;
    local_light = max(brightest, 1e-9);
    position += gobo_edge_offset(ivec2(position), 0.125, 0.25);
    store(gobo_harmless_bilinear(source, gobo_rect(0), position, false),
          FIRST_WEIGHT * min(density.x * density.y, 1.0), 0.0);
}

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    vec2 density = vec2(source_size()) / vec2(result_size());
    vec2 position = (uv + gobo_camera.jitter.xy) * vec2(source_size());
    knee = tame_highlights ? white : GOBO_HALF_MAX;
    // Fewer samples fall near a pixel when upscaling, so it takes them from a little farther.
    float sigma = PIXEL_SIGMA * filter_width * pow(min(density.y, 1.0), -0.4);
    Neighbourhood n = gather(position, density, sigma);

    vec2 motion = nearest_motion(uv + gobo_camera.jitter.xy);
    vec2 old_uv = uv - motion;
    vec4 trust = old_trust_load(ivec2(old_uv * vec2(old_trust_size())));
    if (!has_history || any(greaterThan(abs(old_uv - 0.5), vec2(0.5))) || is_uncovered(trust.zw)) {
        if (density.y >= SUPERSAMPLED)
            store(untamed(to_rgb(n.sum / n.weight), n.brightest), n.weight, 0.0);
        else
            start_afresh(position, density, n.brightest);
        return;
    }

    float speed = surface.y;
    bool resting = speed < AT_REST;
    vec4 old = resting ? old_color_load(gobo_pixel()) : gobo_sharp_at(old_color, gobo_rect(4), old_uv);
    old = gobo_harmless(old * vec4(vec3(history_gain), 1.0));
    float brightest = max(n.brightest, peak_of(old));
    old = to_ycocg(tamed(old));

    // A detail thinner than a texel is missing from some frames. So contrast that was seen lately
    // widens the bounds, and lets it converge. While time runs, that would make moving shadows
    // trail, so it counts only where the depth comes and goes too.
    bool still = resting && gobo_frame.delta == 0.0;
    bool thin = still || abs(trust.z - surface.x) > OTHER_DEPTH;
    float contrast = resting ? max(thin ? n.high.x - n.low.x : 0.0, trust.y * CONTRAST_DECAY) : 0.0;
    float slack = max(contrast - (n.high.x - n.low.x), 0.0);
    vec4 margin = vec4(vec3(slack), slack > 0.0 && n.high.a < 1.0 ? 1.0 : 0.0);
    float moving = smoothstep(AT_REST, MOVING, speed);
    vec4 low = mix(n.low - margin, max(n.low, n.mean - DEVIATIONS * n.deviation), moving);
    vec4 high = mix(n.high + margin, min(n.high, n.mean + DEVIATIONS * n.deviation), moving);
    vec4 kept = min(max(old, low), high);

    // Resampling blurs, so moving history is kept for a shorter time; so is any that was wrong.
    float per_frame = 6.2832 * sigma * sigma * max(density.x * density.y, 0.4);
    float most = per_frame * (still ? STILL_FRAMES : frames * (1.0 - 0.6 * moving));
    if (gobo_is_provided(40))
        most = mix(most, min(most, 0.25 * per_frame), sqrt(min(mixed_motion_at(uv + gobo_camera.jitter.xy).x / MIXED, 1.0)));
    float wrong = abs(kept.x - old.x) / max(max(kept.x, old.x), 1e-9);
    float weight = max(min(trust.x, most) * (1.0 - min(2.0 * wrong, 0.9)), 1e-3);

    float total = weight + n.weight;
    store(untamed(to_rgb((kept * weight + n.sum) / total), brightest), total, contrast);
}
