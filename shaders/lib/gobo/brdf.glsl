// The terms of glTF's reflectance model. `roughness` is perceptual, and `alpha` is its square.
// Cosines must be above zero. Nothing here needs a binding.
#ifndef GOBO_BRDF_GLSL
#define GOBO_BRDF_GLSL

#ifndef GOBO_PI
#define GOBO_PI 3.14159265358979
#endif

// Below these, the highlight of a punctual light would be too narrow for any pixel to see.
const float GOBO_LEAST_ROUGHNESS = 0.045;
const float GOBO_LEAST_SHEEN_ROUGHNESS = 0.1;
const float GOBO_LEAST_COSINE = 1e-4;

// normalize() for a vector that may be zero.
vec3 gobo_unit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

// The weight of the grazing reflectance (Schlick 1994).
float gobo_schlick(float cosine)
{
    float m = clamp(1.0 - cosine, 0.0, 1.0);
    return m * m * m * m * m;
}

// The GGX distribution of normals (Trowbridge and Reitz 1975).
float gobo_ggx(float n_dot_h, float alpha)
{
    float k = alpha / (max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * alpha * alpha);
    return k * k / GOBO_PI;
}

// Height-correlated Smith masking, over 4 (n.l) (n.v) (Heitz 2014).
float gobo_smith(float n_dot_v, float n_dot_l, float alpha)
{
    float a2 = alpha * alpha;
    float view = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2);
    float light = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
    return 0.5 / max(view + light, 1e-9);
}

// Their product for a surface that is rougher along x than along y (Burley 2012; Heitz 2014). The
// vectors are in its frame.
float gobo_anisotropic_ggx(vec3 to_eye, vec3 toward, vec3 halfway, vec2 alpha)
{
    vec3 stretch = vec3(alpha, 1.0), slope = halfway / stretch;
    float normals = 1.0 / max(GOBO_PI * alpha.x * alpha.y * dot(slope, slope) * dot(slope, slope), 1e-30);
    return normals * 0.5 / max(toward.z * length(to_eye * stretch) + to_eye.z * length(toward * stretch), 1e-9);
}

// Sheen: the distribution of Estevez and Kulla 2017, with Neubelt and Pettineo's 2013 visibility.
float gobo_sheen(float n_dot_v, float n_dot_l, float n_dot_h, float roughness)
{
    float power = 1.0 / (roughness * roughness);
    float sine2 = max(1.0 - n_dot_h * n_dot_h, 1e-7);
    float normals = (2.0 + power) * pow(sine2, 0.5 * power) / (2.0 * GOBO_PI);
    return normals / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// The two sums of Karis 2013: one bounce off a GGX surface returns f0 * x + f90 * y of uniform
// light. Cubic rational functions of the cosine and alpha stand in for the usual table; they are
// least-squares fits to the integrals, with a root-mean-square error of 0.004.
vec2 gobo_split_sum(float n_dot_v, float roughness)
{
    float x = n_dot_v, y = roughness * roughness;
    // xy: numerator and denominator of the total; zw: of its grazing part.
    vec4 c0 = vec4(0.99784, 1.0, 1.03444, 1.0) +
              x * (vec4(-6.19195, -6.38256, -3.15759, 2.92244) +
                   x * (vec4(83.3473, 83.44034, 3.17366, -5.30042) +
                        x * vec4(-17.72503, -17.45862, -1.04877, 22.20013)));
    vec4 c1 = vec4(5.54787, 8.95971, 0.18787, 8.58161) +
              x * (vec4(13.64292, 16.81007, 0.02202, -7.08506) +
                   x * vec4(-66.28122, -79.31068, -0.21831, -40.02867));
    vec4 c2 = vec4(93.90336, 80.73903, -0.27025, 34.69047) +
              x * vec4(-11.38373, 99.33582, 0.27278, 62.38271);
    vec4 c3 = vec4(-52.10227, -36.77194, 0.00618, -18.85592);
    vec4 sums = c0 + y * (c1 + y * (c2 + y * c3));
    float total = clamp(sums.x / sums.y, 0.25, 1.0);
    float grazing = clamp(sums.z / sums.w, 0.0, total);
    return vec2(total - grazing, grazing);
}

// What further bounces between microfacets multiply the first by (Fdez-Aguera 2019).
vec3 gobo_bounce_gain(vec3 f0, float f90, vec2 split_sum)
{
    vec3 mean_fresnel = f0 + (f90 - f0) / 21.0;
    return 1.0 / (1.0 - mean_fresnel * (1.0 - split_sum.x - split_sum.y));
}

// The share of uniform light that a GGX surface reflects, over all bounces.
vec3 gobo_specular_albedo(vec3 f0, float n_dot_v, float roughness)
{
    vec2 sum = gobo_split_sum(clamp(n_dot_v, 0.0, 1.0), roughness);
    return (f0 * sum.x + sum.y) * gobo_bounce_gain(f0, 1.0, sum);
}

// Likewise for white sheen, as a quadratic rational fit with a root-mean-square error of 0.017.
float gobo_sheen_albedo(float n_dot_v, float roughness)
{
    float x = n_dot_v, y = roughness;
    vec2 sums = vec2(1.14366, 1.0) + x * (vec2(-4.83687, 1.35612) + x * vec2(4.03519, 25.38584)) +
                y * (vec2(6.16033, -1.59087) + x * vec2(-8.99838, -0.70257) +
                     y * vec2(11.95379, 38.66148));
    return clamp(sums.x / sums.y, 0.0, 1.0);
}

// Where the middle of a rough reflection lies: it leans from the mirror direction to the normal
// (Lagarde and de Rousiers 2014).
vec3 gobo_reflection(vec3 to_eye, vec3 normal, float roughness)
{
    float alpha = roughness * roughness;
    return gobo_unit(mix(reflect(-to_eye, normal), normal, alpha * alpha));
}

#endif
