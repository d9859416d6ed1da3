// For the passes that add probes to the table.
#define GOBO_COVER_ACCESS
#include "probes.glsl"

// The row that this invocation has taken for the key; NO_ROW if it had one, or none is free.
uint claim_row(uint key)
{
    for (uint collisions = 0u; collisions < GOBO_MOST_COLLISIONS; collisions++) {
        uint row = gobo_probe_row(gobo_probe_parts(), key, collisions), found = atomicCompSwap(gobo_probes.rows[row].x, 0u, key);
        if (found == 0u || found == key)
            return found == 0u ? row : NO_ROW;
    }
    return NO_ROW;
}
