// Light from the surroundings. Define GOBO_ENVIRONMENT_BINDING as the binding of the global
// "environment": a cube whose mips are blurred for ever rougher surfaces. A texel holds radiance
// as rgb times a, since half floats alone cannot hold a sun.
#ifndef GOBO_ENVIRONMENT_GLSL
#define GOBO_ENVIRONMENT_GLSL

#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>

layout(set = 0, binding = GOBO_ENVIRONMENT_BINDING) uniform samplerCube gobo_environment;

// What a surface of that roughness reflects from around `direction`, times the pre-exposure.
vec3 gobo_environment_radiance(vec3 direction, float roughness)
{
    // Mip m of n is for a roughness of (m / (n - 1)) ^ 1.5.
    float mip = float(textureQueryLevels(gobo_environment) - 1) * pow(max(roughness, 1e-6), 2.0 / 3.0);
    vec4 texel = textureLod(gobo_environment, direction, mip);
    return texel.rgb * (texel.a * gobo_frame.pre_exposure);
}

// Irradiance over pi, times the pre-exposure. At a roughness of 1, GGX's blur is the cosine lobe.
vec3 gobo_environment_diffuse(vec3 normal)
{
    return gobo_environment_radiance(normal, 1.0);
}

#endif
