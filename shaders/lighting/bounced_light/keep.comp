#version 450
// Enters the probes that live on, and lists the numbers of the others as free.
#include "table.glsl"

layout(local_size_x = 64) in;

void main()
{
    const uint SURVEY_EVERY = 4u; // frames, while objects move
    uint number = gl_GlobalInvocationID.x;
    if (number == GOBO_EYE_PROBE) {
        probes[number].batches = frames == 0u ? 0u : probes[number].batches;
        return;
    }
    uint key = gobo_probe_key(probes[number].cell, probes[number].level);
    uint row = frames != 0u && probes[number].wanted > 1u ? claim_row(key) : NO_ROW;
    if (row == NO_ROW) {
        probes[number].wanted = probes[number].used = 0u;
        lists[atomicAdd(free_count, 1u)] = number;
        return;
    }
    probes[number].row = row;
    probes[number].wanted--;
    probes[number].used = max(probes[number].used, 1u) - 1u;
    gobo_probes.rows[row].y = number;
    gobo_probes.rows[row].z = probes[number].state;
    if (probes[number].surveyed != objects_version && ((key >> 16u) + batch) % SURVEY_EVERY == 0u)
        lists[FIRST_SURVEY + atomicAdd(surveys, 1u)] = number;
}
