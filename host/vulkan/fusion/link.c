/* The fused shader's own code. In GLSL it would read:
 *
 *   void stages() {
 *       if (pixel lies within the picture) {
 *           for each stage, first to last:
 *               color = the texture's clear value;
 *               if (its bit of `running`) main pass(); else copy();
 *               color = what the texture would have kept of color;
 *           imageStore(result, pixel, color);
 *       }
 *   }
 *   void main() { pixel = gl_GlobalInvocationID.xy; stages(); }
 *
 * A pass that leads is called by main() instead, for every invocation. If it scatters, each of its
 * stores calls stages(). Without such a pass, an invocation can take several pixels through each
 * stage in turn. */
#include "vulkan/fusion/linker.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define glsl(l, type, instruction, ...)                                                            \
    gobo_compute(l, SpvOpExtInst, type, (l)->glsl, GLSLstd450##instruction, __VA_ARGS__)

static uint32_t vector_of(gobo_linker *l, uint32_t type, uint32_t lanes)
{
    return gobo_share(l, SpvOpTypeVector, 0, type, lanes);
}

static uint32_t constant_color(gobo_linker *l, const float color[4])
{
    uint32_t lanes[4];
    memcpy(lanes, color, sizeof lanes);
    for (int i = 0; i < 4; i++)
        lanes[i] = gobo_share(l, SpvOpConstant, l->float_type, 0, lanes[i]);
    return gobo_share(l, SpvOpConstantComposite, l->vec4, 0, lanes[0], lanes[1], lanes[2],
                      lanes[3]);
}

/* Vulkan leaves open how a store rounds to half floats. Direct3D has it round towards zero, so GPUs
 * do. Only the precision of half floats is imitated, and not their range. */
static uint32_t round_to_halves(gobo_linker *l, uint32_t color)
{
    const uint32_t lost_bits = 13;
    uint32_t uvec4 = vector_of(l, l->uint_type, 4);
    uint32_t mask = gobo_linker_uint(l, UINT32_MAX << lost_bits);
    mask = gobo_share(l, SpvOpConstantComposite, uvec4, 0, mask, mask, mask, mask);
    uint32_t bits = gobo_compute(l, SpvOpBitcast, uvec4, color);
    bits = gobo_compute(l, SpvOpBitwiseAnd, uvec4, bits, mask);
    return gobo_compute(l, SpvOpBitcast, l->vec4, bits);
}

/* A later pass can magnify a rounding error without bound, as a threshold does. So a stage keeps
 * of its colour just what its texture would. */
static uint32_t round_color(gobo_linker *l, uint32_t color, gobo_format texture)
{
    const gobo_format_facts *format = &gobo_formats[texture];
    uint32_t bits = 8u * format->bytes / format->channels, lanes = format->channels;
    if (bits == 16)
        color = round_to_halves(l, color);
    if (lanes == 4)
        return color;
    uint32_t absent = constant_color(l, (float[4]){0, 0, 0, 1});
    return gobo_compute(l, SpvOpVectorShuffle, l->vec4, color, absent, 0, lanes > 1 ? 1 : 5, 6, 7);
}

typedef struct branch {
    uint32_t otherwise, end;
} branch;

static branch begin_if(gobo_linker *l, uint32_t condition)
{
    uint32_t then = l->bound;
    branch b = {then + 1, then + 2};
    l->bound += 3;
    gobo_do(l, SpvOpSelectionMerge, b.end, SpvSelectionControlMaskNone);
    gobo_do(l, SpvOpBranchConditional, condition, then, b.otherwise);
    gobo_do(l, SpvOpLabel, then);
    return b;
}

static void begin_else(gobo_linker *l, branch b)
{
    gobo_do(l, SpvOpBranch, b.end);
    gobo_do(l, SpvOpLabel, b.otherwise);
}

static void end_if(gobo_linker *l, branch b)
{
    gobo_do(l, SpvOpBranch, b.end);
    gobo_do(l, SpvOpLabel, b.end);
}

static branch begin_if_running(gobo_linker *l, uint32_t index)
{
    uint32_t running = gobo_linker_setting(l, GOBO_SETTING_RUNNING);
    uint32_t bit = gobo_linker_uint(l, 1u << index), zero = gobo_linker_uint(l, 0);
    running = gobo_compute(l, SpvOpBitwiseAnd, l->uint_type, running, bit);
    return begin_if(l, gobo_compute(l, SpvOpINotEqual, l->bool_type, running, zero));
}

static void begin_function(gobo_linker *l, uint32_t id)
{
    uint32_t type = gobo_share(l, SpvOpTypeFunction, 0, l->void_type);
    gobo_do(l, SpvOpFunction, l->void_type, id, SpvFunctionControlMaskNone, type);
    gobo_do(l, SpvOpLabel, l->bound++);
}

static void end_function(gobo_linker *l)
{
    gobo_do(l, SpvOpReturn);
    gobo_do(l, SpvOpFunctionEnd);
}

/* One of an invocation's pixels. */
typedef struct row {
    uint32_t pixels[2];                /* as the first stage counts rows, and the other way up */
    uint32_t colors[GOBO_MOST_STAGES]; /* private */
} row;

/* An invocation at the picture's lower edge does its last row more than once. */
static void begin_row(gobo_linker *l, row *r, uint32_t index, uint32_t pixel, uint32_t size)
{
    uint32_t one = gobo_linker_uint(l, 1), offset = gobo_linker_uint(l, index);
    uint32_t y = gobo_compute(l, SpvOpCompositeExtract, l->uint_type, pixel, 1);
    uint32_t last = gobo_compute(l, SpvOpCompositeExtract, l->uint_type, size, 1);
    last = gobo_compute(l, SpvOpISub, l->uint_type, last, one);
    if (index) {
        y = gobo_compute(l, SpvOpIAdd, l->uint_type, y, offset);
        y = glsl(l, l->uint_type, UMin, y, last);
    }
    r->pixels[0] = gobo_compute(l, SpvOpCompositeInsert, l->uvec2, y, pixel, 1);
    y = gobo_compute(l, SpvOpISub, l->uint_type, last, y);
    r->pixels[1] = gobo_compute(l, SpvOpCompositeInsert, l->uvec2, y, pixel, 1);
    for (uint32_t i = 0; i < l->fusion->stage_count; i++)
        r->colors[i] = gobo_linker_variable(l, SpvStorageClassPrivate, l->vec4, 0);
}

static uint32_t pixel_in(const gobo_fusion *fusion, const row *r, uint32_t stage)
{
    return r
        ->pixels[fusion->stages[stage].flipped != fusion->stages[fusion->stage_count - 1].flipped];
}

/* Whether the alpha that a pass writes is one that it fetched from a texture of that format. */
static bool keeps_alpha(const gobo_fused_pass *pass, gobo_format format)
{
    uint32_t kept = 0;
    for (uint32_t slot = 0; slot < GOBO_SLOTS; slot++)
        if (pass->stages[slot] && pass->stages[slot]->texture->format == format)
            kept |= 1u << slot;
    return !(pass->footprint.alphas & ~kept) &&
           pass->slots[pass->result_slot]->flags & GOBO_USE_OVERWRITE;
}

/* Gives one pixel its colour in a stage: from a pass whose function is `main`, or if the pass is
 * NULL, from nothing. A pass that leads has run already. */
static void write_pass(gobo_linker *l, const row *r, uint32_t index, const gobo_fused_pass *pass,
                       uint32_t main)
{
    const gobo_stage *stages = l->fusion->stages, *stage = &stages[index];
    if (!pass || !gobo_fused_leads(pass))
        gobo_do(l, SpvOpStore, l->colors[index], constant_color(l, stage->texture->clear));
    if (pass && !gobo_fused_leads(pass)) {
        for (uint32_t slot = 0; slot < GOBO_SLOTS; slot++) {
            if (!pass->stages[slot] || pass->stages[slot] == stage)
                continue;
            ptrdiff_t earlier = pass->stages[slot] - stages;
            uint32_t color = gobo_compute(l, SpvOpLoad, l->vec4, r->colors[earlier]);
            gobo_do(l, SpvOpStore, l->colors[earlier], color);
        }
        uint32_t invocation = gobo_compute(l, SpvOpCompositeConstruct, l->uvec3,
                                           pixel_in(l->fusion, r, index), gobo_linker_uint(l, 0));
        gobo_do(l, SpvOpStore, l->invocation, invocation);
        gobo_compute(l, SpvOpFunctionCall, l->void_type, main);
    }
    uint32_t color = gobo_compute(l, SpvOpLoad, l->vec4, l->colors[index]);
    bool same_alpha = pass && keeps_alpha(pass, stage->texture->format);
    if (index > 0 && !(same_alpha && pass == stage->copy)) {
        uint32_t rounded = round_color(l, color, stage->texture->format);
        color = gobo_compute(l, SpvOpVectorShuffle, l->vec4, rounded, color, 0, 1, 2,
                             same_alpha ? 7 : 3);
    }
    gobo_do(l, SpvOpStore, r->colors[index], color);
}

/* `mains` are the functions of the stage's main pass and of its copy. */
static void write_stage(gobo_linker *l, const row *rows, uint32_t index, const uint32_t mains[2])
{
    const gobo_stage *stage = &l->fusion->stages[index];
    bool always = index == 0 && !stage->copy; /* or else there is no dispatch */
    branch running = always ? (branch){0} : begin_if_running(l, index);
    for (uint32_t i = 0; i < l->fusion->rows; i++)
        write_pass(l, &rows[i], index, stage->main, mains[0]);
    if (always)
        return;
    begin_else(l, running);
    for (uint32_t i = 0; i < l->fusion->rows; i++)
        write_pass(l, &rows[i], index, stage->copy, mains[1]);
    end_if(l, running);
}

static void write_result(gobo_linker *l, const row *rows)
{
    const uint32_t storage = 2;
    uint32_t type = gobo_share(l, SpvOpTypeImage, 0, l->float_type, SpvDim2D, 0, 0, 0, storage,
                               SpvImageFormatUnknown);
    uint32_t image = gobo_linker_variable(l, SpvStorageClassUniformConstant, type, 0);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, image, SpvDecorationDescriptorSet, 0);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, image, SpvDecorationBinding, GOBO_RESULT_BINDING);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, image, SpvDecorationNonReadable);
    image = gobo_compute(l, SpvOpLoad, type, image);
    for (uint32_t i = 0; i < l->fusion->rows; i++) {
        uint32_t color = gobo_compute(l, SpvOpLoad, l->vec4, rows[i].colors[0]);
        gobo_do(l, SpvOpImageWrite, image, pixel_in(l->fusion, &rows[i], 0), color);
    }
}

/* A pass that scatters finds its global id as it left it. */
static void write_stages(gobo_linker *l, const uint32_t *mains)
{
    row rows[GOBO_MOST_ROWS] = {0};
    begin_function(l, l->stages);
    uint32_t invocation = gobo_compute(l, SpvOpLoad, l->uvec3, l->invocation);
    uint32_t pixel = gobo_compute(l, SpvOpLoad, l->uvec2, l->pixel);
    uint32_t size = gobo_linker_setting(l, GOBO_SETTING_SIZE);
    uint32_t inside = gobo_compute(l, SpvOpULessThan, vector_of(l, l->bool_type, 2), pixel, size);
    branch within = begin_if(l, gobo_compute(l, SpvOpAll, l->bool_type, inside));
    for (uint32_t i = 0; i < l->fusion->rows; i++)
        begin_row(l, &rows[i], i, pixel, size);
    for (uint32_t i = l->fusion->stage_count; i-- > 0;)
        write_stage(l, rows, i, &mains[(size_t)2 * i]);
    write_result(l, rows);
    begin_else(l, within);
    end_if(l, within);
    gobo_do(l, SpvOpStore, l->invocation, invocation);
    end_function(l);
}

static uint32_t write_main(gobo_linker *l, const uint32_t *mains)
{
    uint32_t index = l->fusion->stage_count - 1, main = l->bound++;
    const gobo_fused_pass *first = l->fusion->stages[index].main;
    uint32_t input = gobo_linker_variable(l, SpvStorageClassInput, l->uvec3, 0);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, input, SpvDecorationBuiltIn,
              SpvBuiltInGlobalInvocationId);
    begin_function(l, main);
    input = gobo_compute(l, SpvOpLoad, l->uvec3, input);
    uint32_t pixel = gobo_compute(l, SpvOpVectorShuffle, l->uvec2, input, input, 0, 1);
    uint32_t step = gobo_share(l, SpvOpConstantComposite, l->uvec2, 0, gobo_linker_uint(l, 1),
                               gobo_linker_uint(l, l->fusion->rows));
    pixel = gobo_compute(l, SpvOpIMul, l->uvec2, pixel, step);
    gobo_do(l, SpvOpStore, l->invocation, input);
    gobo_do(l, SpvOpStore, l->pixel, pixel);
    for (uint32_t i = 0; i < l->inputs.count; i += 3) {
        uint32_t value = gobo_compute(l, SpvOpLoad, l->inputs.items[i], l->inputs.items[i + 1]);
        gobo_do(l, SpvOpStore, l->inputs.items[i + 2], value);
    }
    if (gobo_fused_leads(first)) {
        branch running = begin_if_running(l, index);
        gobo_compute(l, SpvOpFunctionCall, l->void_type, mains[(size_t)2 * index]);
        begin_else(l, running);
        if (gobo_fused_scatters(first))
            gobo_compute(l, SpvOpFunctionCall, l->void_type, l->stages);
        end_if(l, running);
    }
    if (!gobo_fused_scatters(first))
        gobo_compute(l, SpvOpFunctionCall, l->void_type, l->stages);
    end_function(l);
    return main;
}

static void declare_settings(gobo_linker *l)
{
    static const uint32_t offsets[] = {offsetof(gobo_fusion_settings, size),
                                       offsetof(gobo_fusion_settings, allocated_size),
                                       offsetof(gobo_fusion_settings, running)};
    uint32_t type = l->bound++;
    gobo_emit(l, GLOBALS, SpvOpTypeStruct, type, l->uvec2, l->uvec2, l->uint_type);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, type, SpvDecorationBlock);
    for (uint32_t i = 0; i <= GOBO_SETTING_RUNNING; i++)
        gobo_emit(l, DECORATIONS, SpvOpMemberDecorate, type, i, SpvDecorationOffset, offsets[i]);
    l->settings = gobo_linker_variable(l, SpvStorageClassPushConstant, type, 0);
}

static void begin(gobo_linker *l)
{
    gobo_emit(l, CAPABILITIES, SpvOpCapability, SpvCapabilityStorageImageWriteWithoutFormat);
    l->glsl = l->bound++;
    l->block = l->bound++;
    l->block_type = l->bound++;
    l->stages = l->bound++;
    l->void_type = gobo_share(l, SpvOpTypeVoid, 0);
    l->bool_type = gobo_share(l, SpvOpTypeBool, 0);
    l->uint_type = gobo_share(l, SpvOpTypeInt, 0, 32, 0);
    l->float_type = gobo_share(l, SpvOpTypeFloat, 0, 32);
    l->uvec2 = vector_of(l, l->uint_type, 2);
    l->uvec3 = vector_of(l, l->uint_type, 3);
    l->vec4 = vector_of(l, l->float_type, 4);
    l->invocation = gobo_linker_variable(l, SpvStorageClassPrivate, l->uvec3, 0);
    l->pixel = gobo_linker_variable(l, SpvStorageClassPrivate, l->uvec2, 0);
    for (uint32_t i = 0; i < l->fusion->stage_count; i++)
        l->colors[i] = gobo_linker_variable(l, SpvStorageClassPrivate, l->vec4,
                                            constant_color(l, l->fusion->stages[i].texture->clear));
    declare_settings(l);
}

/* Emits an instruction that ends with a list. */
static void emit_list(gobo_linker *l, gobo_section section, const uint32_t *words, uint32_t count,
                      const gobo_words *list)
{
    gobo_words all = {0};
    gobo_linker_append(l, &all, words, count);
    gobo_linker_append(l, &all, list->items, list->count);
    gobo_linker_emit(l, section, all.items, all.count);
    free(all.items);
}

static void declare_block(gobo_linker *l)
{
    if (!l->members.count)
        return;
    emit_list(l, GOBO_SECTION_GLOBALS, GOBO_WORDS(SpvOpTypeStruct, l->block_type), &l->members);
    uint32_t pointer = gobo_linker_pointer(l, SpvStorageClassUniform, l->block_type);
    gobo_emit(l, GLOBALS, SpvOpVariable, pointer, l->block, SpvStorageClassUniform);
    gobo_linker_append(l, &l->variables, &l->block, 1);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, l->block_type, SpvDecorationBlock);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, l->block, SpvDecorationDescriptorSet, 0);
    gobo_emit(l, DECORATIONS, SpvOpDecorate, l->block, SpvDecorationBinding, GOBO_BLOCK_BINDING);
}

static void write_head(gobo_linker *l, uint32_t main)
{
    const uint32_t *group = l->fusion->group;
    uint32_t set[4] = {0}, name[2] = {0};
    memcpy(set, "GLSL.std.450", sizeof "GLSL.std.450");
    memcpy(name, "main", sizeof "main");
    gobo_emit(l, HEAD, SpvOpExtInstImport, l->glsl, set[0], set[1], set[2], set[3]);
    gobo_emit(l, HEAD, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    emit_list(l, GOBO_SECTION_HEAD,
              GOBO_WORDS(SpvOpEntryPoint, SpvExecutionModelGLCompute, main, name[0], name[1]),
              &l->variables);
    gobo_emit(l, HEAD, SpvOpExecutionMode, main, SpvExecutionModeLocalSize, group[0], group[1],
              group[2]);
}

bool gobo_fusion_link(const gobo_fusion *fusion, gobo_arena *arena, gobo_shader *shader)
{
    gobo_linker l = {fusion, .bound = 1};
    uint32_t mains[2 * GOBO_MOST_STAGES] = {0};
    begin(&l);
    for (uint32_t i = 2 * fusion->stage_count; i-- > 0;)
        if (gobo_fusion_pass(fusion, i))
            mains[i] = gobo_linker_import(&l, gobo_fusion_pass(fusion, i), arena);
    declare_block(&l);
    write_stages(&l, mains);
    write_head(&l, write_main(&l, mains));

    gobo_words all = {0};
    gobo_linker_append(&l, &all,
                       GOBO_WORDS(SpvMagicNumber, GOBO_SPIRV_FUSED_VERSION, 0, l.bound, 0));
    for (uint32_t i = 0; i < GOBO_SECTIONS; i++) {
        gobo_linker_append(&l, &all, l.sections[i].items, l.sections[i].count);
        free(l.sections[i].items);
    }
    uint32_t *code = l.failed ? NULL : GOBO_NEW(arena, uint32_t, all.count);
    if (code)
        *shader = (gobo_shader){sizeof *shader, all.count * 4,
                                memcpy(code, all.items, all.count * sizeof *code)};
    void *arrays[] = {all.items, l.shared.items, l.variables.items, l.inputs.items,
                      l.members.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    return code != NULL;
}
