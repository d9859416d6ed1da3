#include "vulkan/fusion/module.h"

/* The header defines this constant, and other files include it too. */
#define kDefaultMaxIdBound gobo_module_id_bound
#include <spirv-tools/libspirv.h>

#include <string.h>

enum {
    VERSION_WORD = 1,
    BOUND_WORD = 3,
    MOST_IDS = 1 << 17,
};

typedef struct reader {
    gobo_module *module;
    uint32_t at;
    bool in_functions;
} reader;

/* Those that let no invocation learn of another. */
static bool is_plain_capability(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityShader:
    case SpvCapabilityMatrix:
    case SpvCapabilityFloat16:
    case SpvCapabilityFloat64:
    case SpvCapabilityInt8:
    case SpvCapabilityInt16:
    case SpvCapabilityInt64:
    case SpvCapabilityImageQuery:
    case SpvCapabilityImageGatherExtended:
    case SpvCapabilitySampledCubeArray:
    case SpvCapabilityStorageImageExtendedFormats:
    case SpvCapabilityStorageImageWriteWithoutFormat: return true;
    default: return false;
    }
}

static bool note_decoration(gobo_module *module, const uint32_t *in)
{
    gobo_module_id *id = &module->ids[in[1]];
    switch (in[2]) {
    case SpvDecorationBuiltIn: id->built_in = in[3] + 1; return true;
    case SpvDecorationSpecId: id->spec_id = in[3] + 1; return true;
    case SpvDecorationBinding:
        id->binding = (uint8_t)(GOBO_MIN(in[3], GOBO_BINDINGS) + 1);
        return true;
    case SpvDecorationDescriptorSet: return in[3] == 0;
    default: return in[2] != SpvDecorationBufferBlock;
    }
}

/* False for what the linker does not know. */
static bool note_declaration(gobo_module *module, const uint32_t *in)
{
    switch (gobo_op(in)) {
    case SpvOpCapability: module->independent &= is_plain_capability(in[1]); return true;
    case SpvOpExtInstImport: return strcmp((const char *)&in[2], "GLSL.std.450") == 0;
    case SpvOpMemoryModel:
        return in[1] == SpvAddressingModelLogical && in[2] == SpvMemoryModelGLSL450;
    case SpvOpEntryPoint: return !module->main && (module->main = in[2]);
    case SpvOpExecutionMode: return in[2] == SpvExecutionModeLocalSize;
    case SpvOpExecutionModeId:
    case SpvOpDecorationGroup: return false;
    case SpvOpDecorate: return note_decoration(module, in);
    case SpvOpVariable: {
        gobo_module_id *id = &module->ids[in[2]];
        if (in[3] == SpvStorageClassUniformConstant && id->binding <= GOBO_SLOTS)
            id->slot = id->binding;
        /* A second call would not start from the initial value. */
        module->independent &= gobo_op_words(in) == 4;
        return true;
    }
    default: return true;
    }
}

static void note_use(gobo_module *module, const uint32_t *in, uint32_t word)
{
    gobo_module_id *id = &module->ids[in[word]];
    const uint32_t *definition = gobo_module_definition(module, in[word]);
    id->used = true;
    if ((id->built_in && id->built_in - 1 != SpvBuiltInGlobalInvocationId) ||
        (id->at && gobo_op(definition) == SpvOpVariable &&
         definition[3] == SpvStorageClassWorkgroup))
        module->independent = false;
    if (!id->slot)
        return;
    switch (gobo_op(in)) {
    case SpvOpLoad:
    case SpvOpImage: module->ids[in[2]].slot = id->slot; break;
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageWrite:
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: break;
    default: module->opaque_slots |= 1u << (id->slot - 1);
    }
}

static uint8_t kind_of(spv_operand_type_t type)
{
    switch (type) {
    case SPV_OPERAND_TYPE_ID:
    case SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID:
    case SPV_OPERAND_TYPE_SCOPE_ID: return GOBO_WORD_OPERAND;
    case SPV_OPERAND_TYPE_TYPE_ID: return GOBO_WORD_TYPE;
    case SPV_OPERAND_TYPE_RESULT_ID: return GOBO_WORD_RESULT;
    default: return GOBO_WORD_LITERAL;
    }
}

static spv_result_t note_instruction(void *user, const spv_parsed_instruction_t *parsed)
{
    reader *r = user;
    gobo_module *module = r->module;
    const uint32_t *in = module->code + r->at;
    if (parsed->result_id)
        module->ids[parsed->result_id].at = r->at;
    r->in_functions |= parsed->opcode == SpvOpFunction;
    module->independent &= parsed->opcode != SpvOpControlBarrier;
    for (uint32_t i = 0; i < parsed->num_operands; i++) {
        uint32_t word = parsed->operands[i].offset;
        module->kinds[r->at + word] = kind_of(parsed->operands[i].type);
        if (r->in_functions && module->kinds[r->at + word] == GOBO_WORD_OPERAND)
            note_use(module, in, word);
    }
    r->at += parsed->num_words;
    return r->in_functions || note_declaration(module, in) ? SPV_SUCCESS : SPV_UNSUPPORTED;
}

bool gobo_module_read(gobo_module *module, const gobo_pipeline_desc *desc, gobo_arena *arena)
{
    const uint32_t *code = desc->compute->code;
    *module = (gobo_module){code,
                            desc->compute->bytes / 4,
                            code[BOUND_WORD],
                            desc->constants,
                            desc->constant_count,
                            .independent = true};
    if (code[VERSION_WORD] > GOBO_SPIRV_FUSED_VERSION || module->bound > MOST_IDS ||
        !(module->kinds = GOBO_NEW(arena, uint8_t, module->words)) ||
        !(module->ids = GOBO_NEW(arena, gobo_module_id, module->bound)))
        return false;
    spv_context tools = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_result_t result = spvBinaryParse(tools, &(reader){module, GOBO_SPIRV_HEADER_WORDS}, code,
                                         module->words, NULL, note_instruction, NULL);
    spvContextDestroy(tools);
    return result == SPV_SUCCESS;
}

uint32_t gobo_module_constant(const gobo_module *module, const uint32_t *instruction)
{
    SpvOp op = gobo_op(instruction);
    uint32_t spec_id = module->ids[instruction[2]].spec_id;
    bool boolean = op != SpvOpConstant && op != SpvOpSpecConstant;
    if (spec_id && spec_id <= module->constant_count)
        return boolean ? module->constants[spec_id - 1] != 0 : module->constants[spec_id - 1];
    return boolean ? op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue : instruction[3];
}
