#version 460
// Walks along each column, and leaves the grid that <gobo/fog.glsl> describes.
#include "froxels.glsl"

layout(set = 0, binding = 1) uniform sampler3D froxels;
layout(set = 0, binding = 2) uniform sampler3D filtered;
layout(set = 0, binding = 3) uniform writeonly image3D fog;

void main()
{
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(column, grid_size().xy)))
        return;
    vec4 here = vec4(0.0, 0.0, 0.0, max(texelFetch(froxels, ivec3(column, 0), 0).a, 0.0));
    vec3 scattered = vec3(0.0);
    float mass = 0.0, start = 0.0;
    imageStore(fog, ivec3(column, 0), here);
    for (int slice = 0; slice < SLICES; slice++) {
        // Behind the last surface, the air goes on as it was before it.
        vec4 next = texelFetch(filtered, ivec3(column, slice), 0);
        float density = UNEVEN ? texelFetch(froxels, ivec3(column, slice), 0).a : 1.0;
        here = next.a > 0.0 ? vec4(next.rgb, density) : here;

        float end = slice_start(slice + 1);
        scattered += air.scattering * here.rgb * here.a * exp(-air.extinction * mass) * dimmed_length(air.extinction * here.a, end - start);
        mass += here.a * (end - start);
        start = end;
        imageStore(fog, ivec3(column, slice + 1), gobo_finite(vec4(scattered, mass / end)));
    }
}
