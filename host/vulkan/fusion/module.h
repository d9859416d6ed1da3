/* A valid compute shader, indexed so that it can be analysed and linked with others. */
#ifndef GOBO_VULKAN_FUSION_MODULE_H
#define GOBO_VULKAN_FUSION_MODULE_H

#include "vulkan/device/spirv.h"

#include <spirv_cross/GLSL.std.450.h>
#include <spirv_cross/spirv.h>

enum {
    GOBO_SPIRV_HEADER_WORDS = 5,
    GOBO_SPIRV_FUSED_VERSION = 0x10500,
};

/* What a word of the code is. */
enum {
    GOBO_WORD_LITERAL,
    GOBO_WORD_OPERAND,
    GOBO_WORD_TYPE,
    GOBO_WORD_RESULT,
};

/* Members that can be absent hold one more than their value, so that zero is none. */
typedef struct gobo_module_id {
    uint32_t at; /* where it is defined, in words */
    uint32_t built_in, spec_id;
    uint8_t binding;
    uint8_t slot; /* of a slot's variable, and of the images that are loaded from it */
    bool used;    /* by a function */
} gobo_module_id;

typedef struct gobo_module {
    const uint32_t *code;
    uint32_t words, bound;
    const uint32_t *constants;
    uint32_t constant_count;
    uint8_t *kinds; /* a GOBO_WORD_* for each word */
    gobo_module_id *ids;
    uint32_t main; /* the id of the entry point */
    /* Its invocations share nothing, and know only their global id. So it can run in work groups
     * of any size, and as a function that is called for any pixel. */
    bool independent;
    /* A bit for each slot that the code does more with than fetch, sample, store and measure. */
    uint32_t opaque_slots;
} gobo_module;

/* False if memory ran out, or if the shader uses something that the linker does not know. The
 * module borrows the code and the constants. */
bool gobo_module_read(gobo_module *module, const gobo_pipeline_desc *desc, gobo_arena *arena);
/* The value of a scalar constant of 32 bits or a boolean one, once it is specialised. */
uint32_t gobo_module_constant(const gobo_module *module, const uint32_t *instruction);

static inline SpvOp gobo_op(const uint32_t *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t gobo_op_words(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static inline const uint32_t *gobo_module_definition(const gobo_module *module, uint32_t id)
{
    return module->code + module->ids[id].at;
}

/* The id that an instruction defines, or 0. */
static inline uint32_t gobo_module_result(const gobo_module *module, const uint32_t *instruction)
{
    const uint8_t *kinds = module->kinds + (instruction - module->code);
    for (uint32_t i = 1; i < 3 && i < gobo_op_words(instruction); i++)
        if (kinds[i] == GOBO_WORD_RESULT)
            return instruction[i];
    return 0;
}

/* ---- footprint.c ---- */

/* Bits that say where an invocation touches a texture. */
enum {
    GOBO_AT_OWN = 1 << 0,     /* at the pixel of its global id */
    GOBO_AT_FLIPPED = 1 << 1, /* in the same column, as far from the bottom as it is from the top */
    GOBO_AT_OTHER = 1 << 2,
};

/* A bit for each boolean value that an instruction can have. */
enum {
    GOBO_CAN_BE_FALSE = 1 << 0,
    GOBO_CAN_BE_TRUE = 1 << 1,
};

enum {
    GOBO_NEW_ALPHA = 1 << GOBO_SLOTS
};

typedef struct gobo_footprint {
    uint8_t reads[GOBO_SLOTS], writes[GOBO_SLOTS];
    /* A bit for each slot whose texel's alpha it writes unchanged, and GOBO_NEW_ALPHA. */
    uint32_t alphas;
    uint8_t *truths; /* by id; 0 for all but tests that the analysis came across */
} gobo_footprint;

/* Follows an invocation that lies within a picture. `same_size` has a bit for each slot whose
 * texture has that picture's size, and `whole` says that their content fills them. False if the
 * code is too long or too unusual to follow. */
bool gobo_footprint_find(const gobo_module *module, uint32_t same_size, bool whole,
                         gobo_footprint *footprint, gobo_arena *arena);

#endif
