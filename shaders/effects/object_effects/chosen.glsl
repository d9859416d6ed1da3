// The objects that chosen_bind has bound to CHOSEN_SLOT.
layout(set = 0, binding = CHOSEN_SLOT, std430) readonly buffer Chosen {
    uint chosen_bits[];
};

bool is_chosen(uint object)
{
    return object / 32u < uint(chosen_bits.length()) && (chosen_bits[object / 32u] >> (object % 32u) & 1u) != 0u;
}
