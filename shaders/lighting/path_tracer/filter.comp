#version 450
// One step of an edge-avoiding wavelet filter over the light without the surface's colour (Schied
// et al., "Spatiotemporal Variance-Guided Filtering", 2017). It evens out only differences that
// noise can explain, so it does less and less as paths add up. The last step lays the result over
// the background.
#include "settings.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const bool IS_FIRST = true;
layout(constant_id = 1) const bool IS_LAST = true;

GOBO_IMAGE(0, result)
GOBO_TEXTURE(1, light_sums)
GOBO_TEXTURE(2, albedo_sums)
GOBO_TEXTURE(3, normal_sums)
GOBO_TEXTURE(4, earlier)
GOBO_TEXTURE(5, background)

// a: the variance of its luminance.
vec4 light_at(ivec2 pixel)
{
    if (!IS_FIRST)
        return earlier_load(pixel);
    vec4 albedo = albedo_sums_load(pixel);
    vec3 light = light_sums_load(pixel).rgb / albedo.rgb;
    float mean = gobo_luminance(light);
    return vec4(light, max(normal_sums_load(pixel).a / albedo.a - mean * mean * step(1.5, albedo.a), 0.0) / albedo.a);
}

void main()
{
    const float DEVIATIONS = 4.0, NORMAL_SHARPNESS = 10.0;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 albedo = albedo_sums_load(pixel), own = light_at(pixel);
    vec3 normal = normal_sums_load(pixel).xyz / albedo.a;
    float variance = 0.0;
    for (int i = 0; IS_FIRST && i < 9; i++)
        variance += light_at(pixel + ivec2(i % 3, i / 3) - 1).a / 9.0;

    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, other = pixel + offset * stride;
        vec4 light = light_at(other);
        vec3 turn = normal_sums_load(other).xyz / albedo_sums_load(other).a - normal;
        // Nearly the same from either side, so that light is neither lost nor gained.
        // Far taps need noise at both ends, or a highlight would be copied to a grid of dots.
        float noise = DEVIATIONS * denoise * sqrt(IS_FIRST ? 0.5 * (variance + own.a + light.a) : 2.0 * sqrt(own.a) * sqrt(light.a)) + 1e-20;
        float apart = min(abs(gobo_luminance(light.rgb - own.rgb)) / noise, 10.0);
        float weight = exp(-apart * apart - NORMAL_SHARPNESS * dot(turn, turn)) /
                       float(4 << abs(offset.x) + abs(offset.y));
        weight *= float(i != 4 && denoise > 0.0 && other == clamp(other, ivec2(0), result_size() - 1));
        sum += vec4(light.rgb * weight, light.a * weight * weight);
        total += weight;
    }
    sum += vec4(own.rgb * (1.0 - total), own.a * (1.0 - total) * (1.0 - total));
    if (IS_LAST) {
        float cover = clamp(light_sums_load(pixel).a / albedo.a, 0.0, 1.0);
        sum = gobo_finite(vec4(sum.rgb * albedo.rgb / albedo.a, cover) + background_load(pixel) * (1.0 - cover));
    }
    result_store(pixel, sum);
}
