// How the fog's grid divides each view ray. Most shaders want <gobo/fog.glsl> instead.
#ifndef GOBO_FOG_SLICES_GLSL
#define GOBO_FOG_SLICES_GLSL

#include <gobo/blocks.glsl>

// Slices are about even up to the distance `knee`, and grow geometrically from there to `reach`.
struct gobo_fog_slices {
    float count;
    float reach;
    float knee;
    float growth; // log2(1 + reach / knee) / count
};

float gobo_fog_slice_start(gobo_fog_slices slices, float slice)
{
    return slices.knee * (exp2(slice * slices.growth) - 1.0);
}

// The slice at a distance, and as a fraction, how far through it that is.
float gobo_fog_slice_at(gobo_fog_slices slices, float away)
{
    float slice = floor(log2(1.0 + away / slices.knee) / slices.growth);
    float start = gobo_fog_slice_start(slices, slice);
    return slice + (away - start) / (gobo_fog_slice_start(slices, slice + 1.0) - start);
}

// The length of the view ray to a point in view space. Parallel rays start on the camera's plane.
float gobo_ray_length(vec3 view_position)
{
    return gobo_camera.orthographic != 0u ? max(-view_position.z, 0.0) : length(view_position);
}

#endif
