// Blurs the cube by the GGX lobe that is seen head-on (Karis 2013). Each sample reads a mip as
// coarse as the gap to the next, so that few are needed (Krivanek and Colbert 2008).
#version 450
#include <gobo/brdf.glsl>
#include "cube.glsl"

layout(set = 0, binding = 0) uniform samplerCube source;

void main()
{
    const float GOLDEN_ANGLE = 2.39996323;
    vec3 normal = cube_direction(vec2(0.5));
    vec4 sharp = textureLod(source, normal, 0.0);
    if (samples == 0u) {
        cube_store(sharp);
        return;
    }

    vec3 tangent = normalize(cross(abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    float alpha = roughness * roughness, a2 = alpha * alpha;
    float texel_angle = 4.0 * GOBO_PI / (6.0 * gobo_rect(0).x * gobo_rect(0).x);
    // Only this share of the lobe's normals reflects above the horizon.
    float share = 1.0 / (1.0 + a2);
    // A narrow lobe has a long, faint tail, in which a sun still shows. So that gets more samples
    // than its share, and smoother ones.
    float skew = mix(3.0, 1.0, alpha), mip_bias = mix(1.0, 0.25, alpha);
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < samples; i++) {
        float left = (float(i) + 0.5) / float(samples), angle = float(i) * GOLDEN_ANGLE;
        float u = (1.0 - pow(left, skew)) * share, weight = skew * pow(left, skew - 1.0);
        float half_cosine2 = (1.0 - u) / (1.0 + (a2 - 1.0) * u);
        float cosine = 2.0 * half_cosine2 - 1.0, sine = sqrt(max(1.0 - cosine * cosine, 0.0));
        float sample_angle = 4.0 * share * weight / (float(samples) * gobo_ggx(sqrt(half_cosine2), alpha));
        float mip = 0.5 * log2(sample_angle / texel_angle) + mip_bias;
        vec3 direction = frame * vec3(sine * cos(angle), sine * sin(angle), cosine);
        sum += vec4(textureLod(source, direction, mip).rgb, 1.0) * (cosine * weight);
    }
    vec3 mean = sum.rgb / sum.a;
    cube_store(vec4(mix(mean, vec3(gobo_luminance(mean)), fading), sharp.a));
}
