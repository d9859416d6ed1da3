#version 450
// Lists the probes to trace. The others forget their light.
#include "table.glsl"

layout(local_size_x = 64) in;

void main()
{
    uint number = gl_GlobalInvocationID.x;
    if (number == GOBO_EYE_PROBE || probes[number].used != 0u) {
        lists[FIRST_TRACE + atomicAdd(traces, 1u)] = number;
    } else if (probes[number].wanted != 0u) {
        probes[number].batches = 0u;
        probes[number].state = 0u;
        gobo_probes.rows[probes[number].row].z = 0u;
    }
}
