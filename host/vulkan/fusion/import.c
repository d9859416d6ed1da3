/* Copies a pass's shader into the fused one, under new ids. Its `main` becomes a function, its
 * inputs become private, its push constants and sizes move into the fusion's block, and the
 * textures that have no memory become the stages' variables. */
#include "vulkan/fusion/linker.h"

#include <stdlib.h>

typedef struct importer {
    gobo_linker *linker;
    const gobo_fused_pass *pass;
    const gobo_module *module;
    uint32_t *ids;     /* the new for each old; 0 until it is first met */
    uint32_t *members; /* by variable: one more than its index in the block, or 0 */
    gobo_words words;  /* the instruction at hand, with new ids */
} importer;

static uint32_t new_id(importer *im, uint32_t id)
{
    return im->ids[id] ? im->ids[id] : (im->ids[id] = im->linker->bound++);
}

/* The stage that stands for a variable or for an image loaded from it, or NULL. */
static const gobo_stage *stage_of(const importer *im, uint32_t id)
{
    uint32_t slot = im->module->ids[id].slot;
    return slot ? im->pass->stages[slot - 1] : NULL;
}

static bool moves_to_block(const gobo_module *module, uint32_t id)
{
    const uint32_t *in = gobo_module_definition(module, id);
    return module->ids[id].used && gobo_op(in) == SpvOpVariable &&
           (in[3] == SpvStorageClassPushConstant ||
            module->ids[id].binding == GOBO_BINDING_RECTS + 1);
}

static bool is_dropped(const importer *im, uint32_t id)
{
    const uint32_t *in = gobo_module_definition(im->module, id);
    return stage_of(im, id) || (gobo_op(in) == SpvOpVariable && in[3] != SpvStorageClassFunction &&
                                (!im->module->ids[id].used || in[3] == SpvStorageClassInput ||
                                 moves_to_block(im->module, id)));
}

static uint32_t pointee_of(const gobo_module *module, uint32_t variable)
{
    return gobo_module_definition(module, gobo_module_definition(module, variable)[1])[3];
}

/* A pointer to one member of the block, in place of the variable that was moved there. */
static uint32_t point_into_block(importer *im, uint32_t variable)
{
    gobo_linker *l = im->linker;
    uint32_t type = new_id(im, gobo_module_definition(im->module, variable)[1]);
    uint32_t index = gobo_linker_uint(l, im->members[variable] - 1);
    return gobo_compute(l, SpvOpAccessChain, type, l->block, index);
}

/* Returns the instruction with new ids, and with 0 for its own unless `defines`. NULL if memory
 * ran out. */
static uint32_t *translate(importer *im, const uint32_t *in, bool defines)
{
    const uint8_t *kinds = im->module->kinds + (in - im->module->code);
    im->words.count = 0;
    gobo_linker_append(im->linker, &im->words, in, gobo_op_words(in));
    for (uint32_t i = 1; i < gobo_op_words(in) && !im->linker->failed; i++)
        if (kinds[i])
            im->words.items[i] = kinds[i] == GOBO_WORD_RESULT && !defines ? 0
                                 : im->members[in[i]] ? point_into_block(im, in[i])
                                                      : new_id(im, in[i]);
    return im->linker->failed ? NULL : im->words.items;
}

static uint32_t *copy(importer *im, gobo_section section, const uint32_t *in)
{
    gobo_words *to = &im->linker->sections[section];
    const uint32_t *words = translate(im, in, true);
    gobo_linker_append(im->linker, to, words, im->words.count);
    return im->linker->failed ? NULL : to->items + to->count - im->words.count;
}

static bool is_moved_type(const gobo_module *module, uint32_t type)
{
    for (uint32_t id = 0; id < module->bound; id++)
        if (moves_to_block(module, id) && pointee_of(module, id) == type)
            return true;
    return false;
}

static void decorate(importer *im, const uint32_t *in)
{
    bool plain = gobo_op(in) == SpvOpDecorate;
    if (is_dropped(im, in[1]) ||
        (plain && (in[2] == SpvDecorationBuiltIn || in[2] == SpvDecorationSpecId ||
                   (in[2] == SpvDecorationBlock && is_moved_type(im->module, in[1])))))
        return;
    uint32_t *out = copy(im, GOBO_SECTION_DECORATIONS, in);
    if (out && plain && in[2] == SpvDecorationBinding)
        out[3] = in[3] < GOBO_BINDINGS ? im->pass->bindings[in[3]] : GOBO_NO_BINDING;
}

static void declare_input(importer *im, const uint32_t *in)
{
    gobo_linker *l = im->linker;
    uint32_t built_in = im->module->ids[in[2]].built_in - 1;
    uint32_t type = new_id(im, pointee_of(im->module, in[2]));
    if (built_in == SpvBuiltInGlobalInvocationId) {
        im->ids[in[2]] = l->invocation;
        return;
    }
    uint32_t input = gobo_linker_variable(l, SpvStorageClassInput, type, 0);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, input, SpvDecorationBuiltIn, built_in);
    im->ids[in[2]] = gobo_linker_variable(l, SpvStorageClassPrivate, type, 0);
    gobo_linker_append(l, &l->inputs, GOBO_WORDS(type, input, im->ids[in[2]]));
}

static void declare_variable(importer *im, const uint32_t *in)
{
    gobo_linker *l = im->linker;
    if (moves_to_block(im->module, in[2])) {
        gobo_emit(l, DECORATIONS, SpvOpMemberDecorate, l->block_type, l->members.count,
                  SpvDecorationOffset,
                  in[3] == SpvStorageClassPushConstant ? im->pass->push_at : im->pass->rects_at);
        gobo_linker_append(l, &l->members, GOBO_WORDS(new_id(im, pointee_of(im->module, in[2]))));
        im->members[in[2]] = l->members.count;
    } else if (in[3] == SpvStorageClassInput && im->module->ids[in[2]].used) {
        declare_input(im, in);
    } else if (!is_dropped(im, in[2])) {
        copy(im, GOBO_SECTION_GLOBALS, in);
        gobo_linker_append(l, &l->variables, GOBO_WORDS(new_id(im, in[2])));
    }
}

/* A type may exist only once, unless it is one that can have decorations. */
static void declare_type(importer *im, const uint32_t *in)
{
    SpvOp op = gobo_op(in);
    if (op == SpvOpTypeStruct || op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray ||
        im->ids[in[1]]) {
        copy(im, GOBO_SECTION_GLOBALS, in);
        return;
    }
    uint32_t *words = translate(im, in, false);
    if (words && op == SpvOpTypePointer)
        words[2] = in[2] == SpvStorageClassPushConstant ? SpvStorageClassUniform
                   : in[2] == SpvStorageClassInput      ? SpvStorageClassPrivate
                                                        : in[2];
    if (words)
        im->ids[in[1]] = gobo_linker_share(im->linker, words, im->words.count);
}

static void specialise(importer *im, const uint32_t *in)
{
    uint32_t *out = copy(im, GOBO_SECTION_GLOBALS, in);
    uint32_t value = gobo_module_constant(im->module, in);
    SpvOp op = gobo_op(in) == SpvOpSpecConstant ? SpvOpConstant
               : value                          ? SpvOpConstantTrue
                                                : SpvOpConstantFalse;
    if (out)
        out[0] = gobo_op_words(in) << SpvWordCountShift | op;
    if (out && op == SpvOpConstant)
        out[3] = value;
}

static void declare(importer *im, const uint32_t *in)
{
    SpvOp op = gobo_op(in);
    switch (op) {
    case SpvOpCapability: copy(im, GOBO_SECTION_CAPABILITIES, in); break;
    case SpvOpExtension: copy(im, GOBO_SECTION_EXTENSIONS, in); break;
    case SpvOpExtInstImport: im->ids[in[1]] = im->linker->glsl; break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpMemberDecorate: decorate(im, in); break;
    case SpvOpVariable: declare_variable(im, in); break;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: specialise(im, in); break;
    default: /* what has no id is debug information, or about the entry point */
        if (gobo_module_result(im->module, in) && op != SpvOpString) {
            if (gobo_module_result(im->module, in) == in[1])
                declare_type(im, in);
            else
                copy(im, GOBO_SECTION_GLOBALS, in);
        }
    }
}

static void write_texel(importer *im, const uint32_t *in, uint32_t color)
{
    gobo_linker *l = im->linker;
    gobo_do(l, SpvOpStore, color, new_id(im, in[3]));
    if (!gobo_fused_scatters(im->pass))
        return;
    uint32_t pixel = gobo_compute(l, SpvOpBitcast, l->uvec2, new_id(im, in[2]));
    gobo_do(l, SpvOpStore, l->pixel, pixel);
    gobo_compute(l, SpvOpFunctionCall, l->void_type, l->stages);
}

/* An instruction whose first operand is an image that a stage stands for. */
static void use_stage(importer *im, const uint32_t *in, const gobo_stage *stage)
{
    gobo_linker *l = im->linker;
    uint32_t color = l->colors[stage - l->fusion->stages];
    switch (gobo_op(in)) {
    case SpvOpImageWrite: write_texel(im, in, color); break;
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
        gobo_do(l, SpvOpLoad, new_id(im, in[1]), new_id(im, in[2]), color);
        break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: {
        uint32_t size = gobo_linker_setting(l, GOBO_SETTING_ALLOCATED_SIZE);
        gobo_do(l, SpvOpBitcast, new_id(im, in[1]), new_id(im, in[2]), size);
        break;
    }
    default: break; /* it only loads the image */
    }
}

/* Spares the clamps and conversions by which a shader comes to its own pixel. */
static void fetch_own_texel(importer *im, const uint32_t *in)
{
    gobo_linker *l = im->linker;
    uint32_t pixel = gobo_compute(l, SpvOpLoad, l->uvec3, l->invocation);
    pixel = gobo_compute(l, SpvOpVectorShuffle, l->uvec2, pixel, pixel, 0, 1);
    uint32_t *out = copy(im, GOBO_SECTION_FUNCTIONS, in);
    if (out)
        out[4] = pixel;
}

static bool fetches_own_texel(const importer *im, const uint32_t *in)
{
    uint32_t slot = gobo_op(in) == SpvOpImageFetch ? im->module->ids[in[3]].slot : 0;
    if (!slot-- || gobo_fused_leads(im->pass) || im->pass->footprint.reads[slot] != GOBO_AT_OWN)
        return false;
    const uint32_t *coordinate = gobo_module_definition(im->module, in[4]);
    const uint32_t *type = gobo_module_definition(im->module, coordinate[1]);
    return gobo_op(type) == SpvOpTypeVector && type[3] == 2;
}

static void copy_code(importer *im, const uint32_t *in)
{
    gobo_linker *l = im->linker;
    const uint8_t *kinds = im->module->kinds + (in - im->module->code);
    uint32_t image = gobo_op(in) == SpvOpImageWrite ? 1 : 3;
    uint32_t result = gobo_module_result(im->module, in);
    /* The analysis holds within the picture, and only a pass that leads runs outside it too. */
    uint32_t truth = gobo_fused_leads(im->pass) ? 0 : im->pass->footprint.truths[result];
    if (image < gobo_op_words(in) && kinds[image] == GOBO_WORD_OPERAND && stage_of(im, in[image])) {
        use_stage(im, in, stage_of(im, in[image]));
    } else if (fetches_own_texel(im, in)) {
        fetch_own_texel(im, in);
    } else if (truth == GOBO_CAN_BE_FALSE || truth == GOBO_CAN_BE_TRUE) {
        SpvOp op = truth == GOBO_CAN_BE_TRUE ? SpvOpConstantTrue : SpvOpConstantFalse;
        uint32_t constant = gobo_share(l, op, l->bool_type, 0);
        gobo_do(l, SpvOpCopyObject, l->bool_type, new_id(im, result), constant);
    } else if (gobo_op(in) != SpvOpLine && gobo_op(in) != SpvOpNoLine) {
        copy(im, GOBO_SECTION_FUNCTIONS, in);
    }
}

uint32_t gobo_linker_import(gobo_linker *linker, const gobo_fused_pass *pass, gobo_arena *arena)
{
    const gobo_module *module = &pass->module;
    importer im = {linker, pass, module, GOBO_NEW(arena, uint32_t, module->bound),
                   GOBO_NEW(arena, uint32_t, module->bound)};
    if (!im.ids || !im.members) {
        linker->failed = true;
        return 0;
    }
    const uint32_t *in = module->code + GOBO_SPIRV_HEADER_WORDS;
    for (; gobo_op(in) != SpvOpFunction; in += gobo_op_words(in))
        declare(&im, in);
    for (; in < module->code + module->words; in += gobo_op_words(in))
        copy_code(&im, in);
    free(im.words.items);
    return new_id(&im, module->main);
}
