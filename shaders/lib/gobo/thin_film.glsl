// The reflectance of a thin film on a surface, as KHR_materials_iridescence has it. After Belcour
// and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence"
// (2017), whose Gaussian fits to the eye's response these are.
#ifndef GOBO_THIN_FILM_GLSL
#define GOBO_THIN_FILM_GLSL

#include <gobo/brdf.glsl>

// The mean over the spectrum, as sRGB's primaries see it, of the cosine of the phase between two
// rays whose paths differ by so many nanometres.
vec3 gobo_interference(float nanometres, vec3 shift)
{
    // For X, Y, Z and X's second lobe, over wave numbers in 1 / nm.
    const vec4 WEIGHTS = vec4(0.8466, 1.0002, 1.0011, 0.1539);
    const vec4 CENTRES = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 VARIANCES = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    const mat3 FROM_XYZ = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    float phase = 2.0 * GOBO_PI * nanometres;
    vec4 lobes = WEIGHTS * cos(CENTRES * phase + shift.xyzx) * exp(-phase * phase * VARIANCES);
    return FROM_XYZ * (lobes.xyz + vec3(lobes.w, 0.0, 0.0));
}

// `f0` is that of the surface without the film, and `cosine` that of the angle of incidence.
vec3 gobo_thin_film(vec3 f0, float film_ior, float nanometres, float cosine)
{
    // A film with no thickness is air.
    film_ior = mix(1.0, max(film_ior, 1.0), smoothstep(0.0, 0.03, nanometres));
    float inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (film_ior * film_ior), 0.0));
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    float upper = (film_ior - 1.0) / (film_ior + 1.0);
    vec3 lower = (base_ior - film_ior) / (base_ior + film_ior);
    float top = mix(upper * upper, 1.0, gobo_schlick(cosine));
    vec3 bottom = mix(lower * lower, vec3(1.0), gobo_schlick(inside));

    // Airy's sum, to its second order. Light turns by half a wave where it meets a denser medium.
    vec3 shift = mix(vec3(GOBO_PI), vec3(0.0), lessThan(base_ior, vec3(film_ior)));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    vec3 sum = top + returned, term = returned - (1.0 - top);
    for (float order = 1.0; order <= 2.0; order++) {
        term *= sqrt(round_trip);
        sum += 2.0 * term * gobo_interference(order * 2.0 * film_ior * nanometres * inside, order * shift);
    }
    return max(sum, 0.0);
}

#endif
