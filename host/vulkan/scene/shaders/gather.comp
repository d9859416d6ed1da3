#version 450
// Packs the objects that are left side by side, and points each batch's draw at its own.
#include "list.glsl"

const uint DRAW_WORDS = 5, INSTANCE_COUNT = 1, FIRST_INSTANCE = 4;

layout(set = 0, binding = 5, std430) readonly buffer batch_block { uint batches[]; };

uint kept_before(uint slot)
{
    uint word = section() + slot / 32;
    return list[word + counts_at] + bitCount(list[word] & ((1u << slot % 32) - 1));
}

void main()
{
    uint index = thread_index();
    if (index < slot_count && (list[section() + index / 32] >> index % 32 & 1) != 0)
        list[section() + objects_at + kept_before(index)] = slots[index];
    if (index >= batch_count)
        return;
    uint from = DRAW_WORDS * index, to = section() + draws_at + from;
    uint first = batches[from + FIRST_INSTANCE];
    for (uint i = 0; i < DRAW_WORDS; i++)
        list[to + i] = batches[from + i];
    list[to + FIRST_INSTANCE] = kept_before(first);
    list[to + INSTANCE_COUNT] = kept_before(first + batches[from + INSTANCE_COUNT]) - kept_before(first);
}
