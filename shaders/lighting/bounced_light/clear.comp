#version 450
// Empties the table, which is filled anew in each frame, and says where all lies in its buffer.
#include "table.glsl"

layout(local_size_x = 64) in;

void main()
{
    gobo_probes.rows[gl_GlobalInvocationID.x] = uvec4(0u);
    if (gl_GlobalInvocationID.x != 0u)
        return;
    gobo_probes.strength = 0.0;
    gobo_probes.table_bits = table_bits;
    gobo_probes.least_spacing = least_spacing;
    gobo_probes.eye = eye;
    gobo_probes.spacing_slope = spacing_slope;
    gobo_probes.first_light = 1u << table_bits;
    gobo_probes.first_plane = (1u << table_bits) + 3u * CAPACITY;
}
