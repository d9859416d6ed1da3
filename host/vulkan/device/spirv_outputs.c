/* Fits a fragment shader's outputs to the targets of a pass, with the parser of SPIRV-Tools. */
#include "vulkan/device/spirv.h"

/* The header defines this constant, and spirv.c includes it too. */
#define kDefaultMaxIdBound gobo_spirv_outputs_id_bound
#include <spirv-tools/libspirv.h>
#include <spirv_cross/spirv.h>

#include <string.h>

enum {
    HEADER_WORDS = 5,
    VERSION_WORD = 1,
    BOUND_WORD = 3,
    POINTER_WORDS = 4,
    LISTS_PRIVATE_VERSION = 0x10400, /* from here on, an entry point lists private variables too */
};

typedef struct id_plan {
    uint32_t private_type; /* of a pointer type to an output: the same type, but private */
    uint8_t location;      /* one more than its value, so that zero is none */
    bool moved, dropped;
} id_plan;

typedef struct rewrite {
    const uint8_t *locations;
    uint32_t kept, version, bound;
    bool drops;
    id_plan *ids;
    uint32_t *out;
    uint32_t words_read, words_written;
} rewrite;

static bool is_output_pointer(const spv_parsed_instruction_t *in)
{
    return in->opcode == SpvOpTypePointer && in->words[2] == SpvStorageClassOutput;
}

static bool is_location(const spv_parsed_instruction_t *in)
{
    return in->opcode == SpvOpDecorate && in->words[2] == SpvDecorationLocation &&
           in->words[3] < GOBO_COLOR_TARGETS;
}

/* Reads the declarations, which end at the first function. */
static spv_result_t plan(void *user, const spv_parsed_instruction_t *in)
{
    rewrite *r = user;
    id_plan *result = &r->ids[in->result_id];
    if (is_location(in)) {
        r->ids[in->words[1]].location = (uint8_t)(in->words[3] + 1);
    } else if (is_output_pointer(in)) {
        result->private_type = r->bound++;
    } else if (in->opcode == SpvOpVariable && in->words[3] == SpvStorageClassOutput) {
        result->moved = result->location != 0;
        result->dropped = result->moved && r->locations[result->location - 1] >= r->kept;
        r->drops |= result->dropped;
    }
    return in->opcode == SpvOpFunction ? SPV_REQUESTED_TERMINATION : SPV_SUCCESS;
}

/* Returns the entry point's new length. Its variables follow its model, function and name. */
static uint32_t unlist_dropped(const rewrite *r, const spv_parsed_instruction_t *in, uint32_t *out)
{
    uint32_t length = in->operands[2].offset + in->operands[2].num_words;
    for (uint32_t from = length; from < in->num_words; from++)
        if (!r->ids[in->words[from]].dropped)
            out[length++] = in->words[from];
    out[0] = length << SpvWordCountShift | SpvOpEntryPoint;
    return length;
}

static spv_result_t emit(void *user, const spv_parsed_instruction_t *in)
{
    rewrite *r = user;
    SpvOp op = (SpvOp)in->opcode;
    if (op == SpvOpFunction && !r->drops)
        return SPV_REQUESTED_TERMINATION;
    uint32_t *out = r->out + r->words_written, length = in->num_words;
    id_plan *result = &r->ids[in->result_id];
    memcpy(out, in->words, length * sizeof *out);
    if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject)
        result->dropped = r->ids[out[3]].dropped;

    if (op == SpvOpEntryPoint && r->version < LISTS_PRIVATE_VERSION) {
        length = unlist_dropped(r, in, out);
    } else if (op == SpvOpDecorate && r->ids[out[1]].dropped) {
        length = 0;
    } else if (is_location(in) && r->ids[out[1]].moved) {
        out[3] = r->locations[out[3]];
    } else if (is_output_pointer(in)) {
        const uint32_t twin[] = {out[0], result->private_type, SpvStorageClassPrivate, out[3]};
        memcpy(out + length, twin, sizeof twin);
        length += POINTER_WORDS;
    } else if (result->dropped) {
        out[1] = r->ids[in->type_id].private_type;
        out[3] = op == SpvOpVariable ? SpvStorageClassPrivate : out[3];
    }
    r->words_read += in->num_words;
    r->words_written += length;
    return SPV_SUCCESS;
}

bool gobo_spirv_move_outputs(gobo_shader *shader, const uint8_t locations[GOBO_COLOR_TARGETS],
                             uint32_t kept, gobo_arena *arena)
{
    const uint32_t *code = shader->code, words = shader->bytes / 4, bound = code[BOUND_WORD];
    rewrite r = {locations,
                 kept,
                 code[VERSION_WORD],
                 bound,
                 .ids = GOBO_NEW(arena, id_plan, bound),
                 .words_read = HEADER_WORDS,
                 .words_written = HEADER_WORDS};
    if (!r.ids)
        return false;
    spv_context tools = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spvBinaryParse(tools, &r, code, words, NULL, plan, NULL);
    r.out = GOBO_NEW(arena, uint32_t, words + (r.bound - bound) * POINTER_WORDS);
    if (r.out)
        spvBinaryParse(tools, &r, code, words, NULL, emit, NULL);
    spvContextDestroy(tools);
    if (!r.out)
        return false;
    uint32_t rest = words - r.words_read;
    memcpy(r.out, code, HEADER_WORDS * sizeof *code);
    memcpy(r.out + r.words_written, code + r.words_read, rest * sizeof *code);
    r.out[BOUND_WORD] = r.bound;
    shader->code = r.out;
    shader->bytes = (r.words_written + rest) * 4;
    return true;
}
