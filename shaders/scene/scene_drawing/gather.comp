#version 450
// Packs the objects that are left side by side, and points each batch's draw at its own.
#include "list.glsl"

const uint DRAW_WORDS = 5, INSTANCE_COUNT = 1, FIRST_INSTANCE = 4;

uint kept_before(uint slot)
{
    uint word = section() + slot / 32;
    return list[word + counts_at] + bitCount(list[word] & ((1u << slot % 32) - 1));
}

void main()
{
    uint index = thread_index();
    if (index < slot_count && (list[section() + index / 32] >> index % 32 & 1) != 0)
        list[section() + objects_at + kept_before(index)] = object_in(index);
    if (index >= batch_count)
        return;
    uint from = slot_count + DRAW_WORDS * index, to = section() + draws_at + DRAW_WORDS * index;
    uint first = order[from + FIRST_INSTANCE];
    for (uint i = 0; i < DRAW_WORDS; i++)
        list[to + i] = order[from + i];
    list[to + FIRST_INSTANCE] = kept_before(first);
    list[to + INSTANCE_COUNT] = kept_before(first + order[from + INSTANCE_COUNT]) - kept_before(first);
}
