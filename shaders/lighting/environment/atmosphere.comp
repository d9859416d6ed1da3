// The built-in sky: sunlight scattered by air and haze (Nishita et al. 1993), with the coefficients
// of Bruneton 2017, above plain ground. Lengths are in kilometres. It is scaled to the scene's sun.
#version 450
#include <gobo/bindings.glsl>
#include <gobo/sky.glsl>
#include "scale.glsl"

const uint THREADS = 64u;
layout(local_size_x = 8, local_size_y = 8) in;

GOBO_IMAGE(1, panorama)

layout(push_constant) uniform Push {
    float luminance; // 0: it follows the sun
};

const float PLANET = 6360.0, TOP = 6420.0, EYE_HEIGHT = 0.4;
const vec3 AIR = vec3(5.8e-3, 13.5e-3, 33.1e-3);
const vec3 OZONE = vec3(1.6e-3, 3.5e-3, 0.16e-3); // its column, spread like the air's
const float AIR_HEIGHT = 8.0, HAZE_HEIGHT = 1.2;
const float HAZE = 0.014, HAZE_ALBEDO = 0.9, HAZE_ANISOTROPY = 0.76;
const vec3 GROUND = vec3(0.17, 0.155, 0.135);
const float SKY_SHARE = 0.2; // of the sun's illuminance, which the sky adds to level ground
const float NIGHT = 0.02;    // what is left of that once the sun has set

shared vec3 probes[THREADS];

// The column of a gas from a height out to space, by Schuler's form of Chapman's function (2012).
float column(float height, float scale_height, float cosine)
{
    float root = sqrt(0.5 * GOBO_PI * PLANET / scale_height);
    return scale_height * exp(-height / scale_height) * root / ((root - 1.0) * max(cosine, 0.0) + 1.0);
}

vec3 depth_to_sun(float height, float cosine)
{
    return (AIR + OZONE) * column(height, AIR_HEIGHT, cosine) +
           HAZE * column(height, HAZE_HEIGHT, cosine);
}

// For a sun of 1 lux above the air.
vec3 scattered(vec3 ray, vec3 sun)
{
    const int STEPS = 12;
    // Light that has bounced more than once: even in all directions, and less reddened.
    const float BOUNCED = 0.045, BOUNCED_DEPTH = 0.3;
    const float G = HAZE_ANISOTROPY, RADIUS = PLANET + EYE_HEIGHT;
    float cosine = dot(ray, sun), rise = RADIUS * ray.y;
    float air_phase = 3.0 / (16.0 * GOBO_PI) * (1.0 + cosine * cosine);
    float haze_phase = (1.0 - G * G) / (4.0 * GOBO_PI * pow(1.0 + G * G - 2.0 * G * cosine, 1.5));
    float reach = sqrt(rise * rise + TOP * TOP - RADIUS * RADIUS) - rise;

    vec3 sum = vec3(0.0), passed = vec3(1.0);
    for (int i = 0; i < STEPS; i++) {
        vec2 span = vec2(i, i + 1) / float(STEPS);
        span *= span * span * reach;
        vec3 point = vec3(0.0, RADIUS, 0.0) + ray * (0.5 * (span.x + span.y));
        float height = length(point) - PLANET;
        float air = exp(-height / AIR_HEIGHT), haze = HAZE * exp(-height / HAZE_HEIGHT);
        vec3 depth = depth_to_sun(height, dot(normalize(point), sun));
        vec3 source = exp(-depth) * (AIR * air * air_phase + haze * HAZE_ALBEDO * haze_phase) +
                      exp(-depth * BOUNCED_DEPTH) * (AIR * air + haze * HAZE_ALBEDO) * BOUNCED;
        vec3 extinction = (AIR + OZONE) * air + haze;
        vec3 kept = exp(-extinction * (span.y - span.x));
        sum += passed * source * (1.0 - kept) / extinction;
        passed *= kept;
    }
    return sum;
}

// The cosine-weighted mean over the upper half, from one direction for each thread of the group.
vec3 mean_sky(vec3 sun)
{
    const float GOLDEN_ANGLE = 2.39996323;
    float index = float(gl_LocalInvocationIndex), spread = sqrt((index + 0.5) / float(THREADS));
    vec2 across = spread * vec2(cos(index * GOLDEN_ANGLE), sin(index * GOLDEN_ANGLE));
    probes[gl_LocalInvocationIndex] =
        scattered(vec3(across.x, sqrt(1.0 - spread * spread), across.y), sun);
    barrier();
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < THREADS; i++)
        sum += probes[i];
    return sum / float(THREADS);
}

void main()
{
    // The horizon fades into the ground over this sine, as if through mist.
    const float MIST = 0.09, LOWEST_RAY = 0.02;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float elevation = clamp(gobo_to_sun().y, -1.0, 1.0), up = max(elevation, 0.0);
    vec3 sun = vec3(sqrt(1.0 - up * up), up, 0.0);
    vec3 mean = mean_sky(sun);
    float gain = 1.0 / gobo_luminance(mean);

    vec3 ray = gobo_sky_direction(panorama_uv(pixel));
    float lifted = length(vec2(max(ray.y, 0.0), LOWEST_RAY));
    vec3 sky = scattered(normalize(vec3(ray.x, lifted, ray.z)), sun) * gain;
    vec3 sunlight = exp(-depth_to_sun(EYE_HEIGHT, up));
    vec3 ground = GROUND * (mean * gain + sunlight / gobo_luminance(sunlight) * up / SKY_SHARE);
    vec3 color = mix(ground, sky, exp(min(ray.y, 0.0) / MIST));

    float unit = luminance > 0.0 ? luminance : 1.0;
    if (luminance == 0.0 && gobo_lights.sun != GOBO_NO_LIGHT)
        unit = gobo_luminance(gobo_lights.items[gobo_lights.sun].color) * SKY_SHARE / GOBO_PI *
               mix(NIGHT, 1.0, smoothstep(-0.2, 0.05, elevation));
    panorama_store(pixel, scaled(color, unit));
}
