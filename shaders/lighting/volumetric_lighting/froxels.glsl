// The grid of froxels: columns across the screen, cut into slices along the view rays.
// After Wronski, "Volumetric Fog" (2014) and Hillaire, "Unified Volumetric Rendering" (2015).
#include "air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const int COLUMNS = 1;
layout(constant_id = 1) const int ROWS = 1;
layout(constant_id = 2) const int SLICES = 1;
layout(constant_id = 3) const int SAMPLES = 1;    // of each light's shadow, along a froxel
layout(constant_id = 4) const int LAMP_WORDS = 0; // that hold a bit for each point and spot light
layout(constant_id = 5) const bool UNEVEN = false;
layout(constant_id = 6) const bool NOISY = false;
layout(constant_id = 8) const bool TINTED = false; // transparent surfaces cast shadows

// The slices that one invocation lights or filters.
const int RUN = 4;

// Froxels share a list of lamps in clusters of this size.
const ivec3 CLUSTER = ivec3(8, 8, RUN);

// Along a side of the noise texture.
const float NOISE_CELLS = 32.0;

// The density of a froxel that no pixel sees.
const float HIDDEN = -1.0;

ivec3 grid_size()
{
    return ivec3(COLUMNS, ROWS, SLICES);
}

ivec3 cluster_counts()
{
    return (grid_size() + CLUSTER - 1) / CLUSTER;
}

int first_lamp_word(ivec3 cluster)
{
    return ((cluster.z * cluster_counts().y + cluster.y) * cluster_counts().x + cluster.x) * LAMP_WORDS;
}

vec2 column_uv(ivec2 column)
{
    return (vec2(column) + 0.5) / vec2(COLUMNS, ROWS);
}

// At that distance from the camera, in the middle of the picture.
float column_width(float away)
{
    return 2.0 / (abs(gobo_camera.projection[1][1]) * float(ROWS)) * (gobo_camera.orthographic != 0u ? 1.0 : away);
}

float slice_start(float slice)
{
    return gobo_fog_slice_start(air.slices, slice);
}

vec3 point_on(view_ray ray, float away)
{
    return ray.origin + ray.direction * away;
}
