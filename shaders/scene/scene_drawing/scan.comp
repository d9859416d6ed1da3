#version 450
// Counts the bits before each word, with one work group per view (Hillis and Steele's scan).
#include "list.glsl"

shared uint sums[gl_WorkGroupSize.x];

void main()
{
    uint thread = gl_LocalInvocationID.x, words = slot_count / 32 + 1;
    uint share = (words + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
    uint first = thread * share, end = min(first + share, words), own = 0;
    for (uint word = first; word < end; word++)
        own += bitCount(list[section() + word]);

    uint sum = own;
    for (uint step = 1; step < gl_WorkGroupSize.x; step *= 2) {
        sums[thread] = sum;
        barrier();
        sum += thread >= step ? sums[thread - step] : 0;
        barrier();
    }

    sum -= own;
    for (uint word = first; word < end; word++) {
        list[section() + counts_at + word] = sum;
        sum += bitCount(list[section() + word]);
    }
}
