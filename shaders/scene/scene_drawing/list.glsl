// A culled list, as cull.c lays it out. Each view has a section of words: a bit per slot, the
// number of bits set before each word of those, the objects that are left, and the draws.
// Counting, unlike appending, keeps objects in the same order in every frame.
layout(local_size_x = 128) in;

layout(set = 0, binding = 0, std430) buffer list_block { uint list[]; };
// Each slot's object, with the number of the material that moves it on top; then the batches.
layout(set = 0, binding = 1, std430) readonly buffer order_block { uint order[]; };

layout(push_constant) uniform push_block {
    uint slot_count, batch_count, camera_count;
    uint section_words, counts_at, objects_at, draws_at;
    uint source_at; // where the bits of the list that it is culled from start, or NONE
    uint has_mask, has_visible;
    float displacements[16]; // by moving material
};

const uint NONE = 0xffffffffu;
const uint OBJECT_BITS = 28;
const uint GROUPS_PER_LAYER = 32768; // large counts are spread over Z

uint thread_index()
{
    return (gl_WorkGroupID.z * GROUPS_PER_LAYER + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}

uint object_in(uint slot)
{
    return order[slot] & ((1u << OBJECT_BITS) - 1);
}

uint section()
{
    return gl_WorkGroupID.y * section_words;
}
