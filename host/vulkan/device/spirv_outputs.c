/* Fits a fragment shader's outputs to the targets of a pass. */
#include "vulkan/device/spirv.h"
#include "vulkan/device/spirv_codes.h"

#include <string.h>

enum {
    BOUND_WORD = 3,
    POINTER_WORDS = 4,
    LISTS_PRIVATE_VERSION = 0x10400, /* from here on, an entry point lists private variables too */
};

typedef struct id_plan {
    uint32_t location; /* one more than its value, so that zero is none */
    uint32_t twin;     /* of a pointer type to an output: the same, but private */
    bool moved, dropped;
} id_plan;

typedef struct rewrite {
    const uint8_t *locations;
    uint32_t kept, version;
    uint32_t bound, twins;
    id_plan *ids; /* and one more, for operands that are missing or out of range */
} rewrite;

static uint32_t operand(const uint32_t *instruction, uint32_t index)
{
    return index < *instruction >> 16 ? instruction[index] : UINT32_MAX;
}

static id_plan *plan_of(const rewrite *r, const uint32_t *instruction, uint32_t index)
{
    r->ids[r->bound] = (id_plan){0};
    return &r->ids[GOBO_MIN(operand(instruction, index), r->bound)];
}

static bool derives_pointer(uint32_t op)
{
    return op == OP_ACCESS_CHAIN || op == OP_IN_BOUNDS_ACCESS_CHAIN || op == OP_COPY_OBJECT;
}

static bool is_output_pointer(const uint32_t *instruction)
{
    return *instruction == (POINTER_WORDS << 16 | OP_TYPE_POINTER) && instruction[2] == OUTPUT;
}

static bool is_location(const uint32_t *instruction)
{
    return (*instruction & 0xffff) == OP_DECORATE && operand(instruction, 2) == LOCATION &&
           operand(instruction, 3) < GOBO_COLOR_TARGETS;
}

static void plan(rewrite *r, const uint32_t *instruction)
{
    uint32_t op = *instruction & 0xffff;
    if (is_location(instruction)) {
        plan_of(r, instruction, 1)->location = instruction[3] + 1;
    } else if (is_output_pointer(instruction)) {
        uint32_t twin = r->bound + r->twins++;
        plan_of(r, instruction, 1)->twin = twin;
    } else if (op == OP_VARIABLE && operand(instruction, 3) == OUTPUT) {
        id_plan *variable = plan_of(r, instruction, 2);
        variable->moved = variable->location != 0;
        variable->dropped = variable->moved && r->locations[variable->location - 1] >= r->kept;
    } else if (derives_pointer(op) && plan_of(r, instruction, 3)->dropped) {
        plan_of(r, instruction, 2)->dropped = true;
    }
}

/* Returns the entry point's new length. Its variables follow its name, which ends in a zero. */
static uint32_t unlist_dropped(const rewrite *r, const uint32_t *entry, uint32_t *copy)
{
    uint32_t length = *entry >> 16, from = 3;
    while (from < length && entry[from++] >> 24)
        continue;
    uint32_t to = GOBO_MIN(from, length);
    for (; from < length; from++)
        if (!plan_of(r, entry, from)->dropped)
            copy[to++] = entry[from];
    copy[0] = to << 16 | OP_ENTRY_POINT;
    return to;
}

/* Returns how many words it has written. */
static uint32_t emit(const rewrite *r, const uint32_t *instruction, uint32_t *out)
{
    uint32_t op = *instruction & 0xffff, length = *instruction >> 16;
    if (op == OP_DECORATE && plan_of(r, instruction, 1)->dropped)
        return 0;
    memcpy(out, instruction, length * sizeof *out);
    if (op == OP_ENTRY_POINT && r->version < LISTS_PRIVATE_VERSION)
        return unlist_dropped(r, instruction, out);
    if (is_output_pointer(instruction)) {
        const uint32_t twin[] = {*out, plan_of(r, instruction, 1)->twin, PRIVATE, out[3]};
        memcpy(out + length, twin, sizeof twin);
        return length + POINTER_WORDS;
    }
    if (is_location(instruction) && plan_of(r, instruction, 1)->moved)
        out[3] = r->locations[out[3]];
    if ((op == OP_VARIABLE || derives_pointer(op)) && length > 3 &&
        plan_of(r, instruction, 2)->dropped) {
        out[1] = plan_of(r, instruction, 1)->twin;
        out[3] = op == OP_VARIABLE ? PRIVATE : out[3];
    }
    return length;
}

bool gobo_spirv_move_outputs(gobo_shader *shader, const uint8_t locations[GOBO_COLOR_TARGETS],
                             uint32_t kept, gobo_arena *arena)
{
    const uint32_t *code = shader->code, *end = code + shader->bytes / 4;
    rewrite r = {locations, kept, .version = code[1], .bound = code[BOUND_WORD]};
    r.ids = GOBO_NEW(arena, id_plan, r.bound + 1);
    if (!r.ids)
        return false;
    for (const uint32_t *at = code + HEADER_WORDS; at < end; at += *at >> 16)
        plan(&r, at);

    uint32_t *out = GOBO_NEW(arena, uint32_t, shader->bytes / 4 + r.twins * POINTER_WORDS);
    if (!out)
        return false;
    memcpy(out, code, HEADER_WORDS * sizeof *out);
    out[BOUND_WORD] += r.twins;
    uint32_t words = HEADER_WORDS;
    for (const uint32_t *at = code + HEADER_WORDS; at < end; at += *at >> 16)
        words += emit(&r, at, out + words);
    shader->code = out;
    shader->bytes = words * 4;
    return true;
}
