// A culled list, as cull.c lays it out. Each view has a section of words: a bit per slot, the
// number of bits set before each word of those, the objects that are left, and the draws.
// Counting, unlike appending, keeps objects in the same order in every frame.
layout(local_size_x = 128) in;
#include "kernel.glsl"

layout(set = 0, binding = 0, std430) buffer list_block { uint list[]; };
layout(set = 0, binding = 1, std430) readonly buffer slot_block { uint slots[]; };

layout(push_constant) uniform push_block {
    uint slot_count, batch_count, camera_count;
    uint section_words, counts_at, objects_at, draws_at;
    uint source_at; // where the bits of the list that it is culled from start, or NONE
};

const uint NONE = 0xffffffffu;

uint section()
{
    return gl_WorkGroupID.y * section_words;
}
