/* Finds where a shader reads and writes its textures, by running it on linear forms in place of
 * numbers. Each call is followed, and each block that can be reached is visited once, in order.
 * Whatever is not understood is unknown, which can only keep a pass from being fused. */
#include "vulkan/fusion/form.h"

#include <stdlib.h>
#include <string.h>

enum {
    LANES = 4,
    MOST_STEPS = 1 << 20,
    MOST_DEPTH = 64,
};

/* What a pointer selects of its variable, if not one lane. */
enum {
    WHOLE = LANES,
    SOME_PART
};

typedef struct value {
    gobo_form lanes[LANES]; /* of a variable: what it holds */
    uint32_t variable;      /* of a pointer to a function's or a private one */
    uint8_t part;           /* of a pointer */
    bool stored, loaded;    /* of a variable */
    /* Of a variable: it changes after it was read, in a loop or a call. It then stays unknown, and
     * the analysis starts again. */
    bool varies;
    uint32_t call; /* the one that a variable belongs to, or that can reach a block */
    uint32_t seen; /* of a block: the latest call that has come to it */
    uint32_t next; /* of a block: the only one that it can go on to, or 0 */
} value;

typedef struct analysis {
    const gobo_module *module;
    gobo_footprint *found;
    uint32_t same_size;
    bool whole, again, failed;
    value *values;
    uint32_t calls, steps, depth;
} analysis;

/* The state of one call. */
typedef struct call {
    uint32_t serial, block;
    uint32_t branch_end, loop_end; /* the merge blocks of the outermost constructs, or 0 */
    value result;
} call;

static const uint32_t *definition(const analysis *a, uint32_t id)
{
    return gobo_module_definition(a->module, id);
}

static const uint32_t *scalar_of(const analysis *a, uint32_t type)
{
    const uint32_t *in = definition(a, type);
    return gobo_op(in) == SpvOpTypeVector ? definition(a, in[2]) : in;
}

/* Zero unless it is a scalar or a vector, of booleans or of numbers of 32 bits. */
static uint32_t lanes_of(const analysis *a, uint32_t type)
{
    const uint32_t *in = definition(a, type), *scalar = scalar_of(a, type);
    bool number = gobo_op(scalar) == SpvOpTypeInt || gobo_op(scalar) == SpvOpTypeFloat;
    if (number ? scalar[2] != 32 : gobo_op(scalar) != SpvOpTypeBool)
        return 0;
    return in == scalar ? 1 : GOBO_MIN(in[3], LANES);
}

static uint32_t width_of(const analysis *a, uint32_t id)
{
    return lanes_of(a, definition(a, id)[1]);
}

/* A scalar stands for every lane. */
static gobo_form lane_of(const analysis *a, uint32_t id, uint32_t lane)
{
    return a->values[id].lanes[width_of(a, id) == 1 ? 0 : lane];
}

/* The value of an integer from 0 to below `limit`, or else `limit`. */
static uint32_t index_of(const analysis *a, uint32_t id, uint32_t limit)
{
    gobo_form form = a->values[id].lanes[0];
    return gobo_form_is_constant(form) && form.constant >= 0 && form.constant < (float)limit
               ? (uint32_t)form.constant
               : limit;
}

/* Keeps what the two agree on. True if `into` changed. */
static bool join(value *into, const value *other)
{
    bool changed = false;
    for (uint32_t i = 0; i < LANES; i++) {
        if (!into->stored) {
            into->lanes[i] = other->lanes[i];
        } else if (into->lanes[i].state && !gobo_form_equal(into->lanes[i], other->lanes[i])) {
            into->lanes[i] = (gobo_form){0};
            changed = true;
        }
    }
    into->stored = true;
    return changed;
}

static void store(analysis *a, const call *c, const value *pointer, const value *stored)
{
    if (!pointer->variable)
        return;
    value *variable = &a->values[pointer->variable], next = {0};
    if (pointer->part == WHOLE) {
        next = *stored;
    } else if (pointer->part < LANES) {
        next = *variable;
        next.lanes[pointer->part] = stored->lanes[0];
    }
    bool own = variable->call == c->serial;
    variable->stored &= !own || c->branch_end || c->loop_end; /* else it is surely replaced */
    if (join(variable, &next) && variable->loaded && (!own || c->loop_end) && !variable->varies)
        a->again = variable->varies = true;
}

static value load(analysis *a, const value *pointer)
{
    value *source = pointer->variable ? &a->values[pointer->variable] : NULL, result = {0};
    const gobo_form *lanes = source ? source->lanes : pointer->lanes;
    if (source)
        source->loaded = true;
    if (pointer->part == SOME_PART || (source && source->varies))
        return result;
    if (pointer->part == WHOLE)
        memcpy(result.lanes, lanes, sizeof result.lanes);
    else
        result.lanes[0] = lanes[pointer->part];
    return result;
}

static bool has_picture_size(const analysis *a, uint32_t slot)
{
    return slot < GOBO_SLOTS && a->same_size >> slot & 1;
}

static gobo_form size_along(uint8_t axis)
{
    return (gobo_form){GOBO_FORM_KNOWN, axis, .size = 1};
}

static uint8_t per_texture(const analysis *a)
{
    return a->whole ? GOBO_PER_CONTENT : GOBO_PER_ALLOCATED;
}

/* A pointer to something that never changes holds what it points to in its own lanes. */
static value select_part(const analysis *a, const uint32_t *in)
{
    value pointer = a->values[in[3]];
    const uint32_t *index = &in[4], *end = in + gobo_op_words(in);
    if (a->module->ids[in[3]].binding == GOBO_BINDING_RECTS + 1 && end - index >= 2 &&
        has_picture_size(a, index_of(a, index[1], GOBO_SLOTS))) {
        for (uint8_t axis = 0; axis < 2; axis++) {
            pointer.lanes[axis] = size_along(axis);
            pointer.lanes[2 + axis] =
                (gobo_form){GOBO_FORM_KNOWN, axis, per_texture(a), .constant = 1};
        }
        index += 2;
    }
    for (; index < end; index++) {
        uint32_t lane = pointer.part == WHOLE ? index_of(a, *index, LANES) : LANES;
        pointer.part = (uint8_t)(lane < LANES ? lane : SOME_PART);
    }
    if (!lanes_of(a, definition(a, in[1])[3]))
        pointer.part = SOME_PART;
    return pointer;
}

static void declare_variable(analysis *a, const call *c, const uint32_t *in)
{
    value *variable = &a->values[in[2]];
    *variable = (value){.part = WHOLE, .varies = variable->varies, .call = c->serial};
    bool changes = in[3] == SpvStorageClassFunction || in[3] == SpvStorageClassPrivate;
    if (changes && lanes_of(a, definition(a, in[1])[3]))
        variable->variable = in[2];
    variable->stored = gobo_op_words(in) > 4; /* an initial value counts as unknown */
    if (a->module->ids[in[2]].built_in != SpvBuiltInGlobalInvocationId + 1)
        return;
    for (uint8_t axis = 0; axis < 2; axis++)
        variable->lanes[axis] = (gobo_form){GOBO_FORM_KNOWN, axis, .pixel = 1};
    variable->lanes[2] = gobo_form_constant(0);
}

/* `rest` is the mask of image operands, if the instruction has one. */
static uint8_t locate(const analysis *a, const uint32_t *in, uint32_t coordinate, uint32_t rest)
{
    bool sampled = gobo_op(in) == SpvOpImageSampleExplicitLod;
    const gobo_form *at = a->values[coordinate].lanes;
    gobo_form x = {GOBO_FORM_KNOWN, 0, sampled ? per_texture(a) : GOBO_PER_ONE, .pixel = 1,
                   .constant = sampled ? 0.5f : 0};
    gobo_form y = {x.state, 1, x.per, 1, 0, x.constant};
    gobo_form flipped = {x.state, 1, x.per, -1, 1, x.constant - 1};
    if ((rest < gobo_op_words(in) && in[rest] & ~(uint32_t)SpvImageOperandsLodMask) ||
        !gobo_form_equal(at[0], x))
        return GOBO_AT_OTHER;
    return gobo_form_equal(at[1], y)         ? GOBO_AT_OWN
           : gobo_form_equal(at[1], flipped) ? GOBO_AT_FLIPPED
                                             : GOBO_AT_OTHER;
}

static gobo_form read_constant(const analysis *a, const uint32_t *in)
{
    uint32_t bits = gobo_module_constant(a->module, in);
    float number;
    memcpy(&number, &bits, sizeof number);
    return gobo_form_constant(gobo_op(definition(a, in[1])) == SpvOpTypeFloat ? (double)number
                                                                              : (int32_t)bits);
}

static value construct(const analysis *a, const uint32_t *parts, uint32_t count)
{
    value result = {0};
    for (uint32_t i = 0, lane = 0; i < count; i++)
        for (uint32_t j = 0; j < width_of(a, parts[i]) && lane < LANES; j++)
            result.lanes[lane++] = a->values[parts[i]].lanes[j];
    return result;
}

/* An instruction with no effect but its result, a scalar or a vector. */
static value evaluate(const analysis *a, SpvOp op, uint32_t type, const uint32_t *operands,
                      uint32_t count, const uint8_t *kinds)
{
    value result = {0};
    uint32_t lanes = lanes_of(a, type), glsl = 0;
    const value *first = count && kinds[0] ? &a->values[operands[0]] : &result;
    switch (op) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return construct(a, operands, count);
    case SpvOpCompositeExtract:
        if (width_of(a, operands[0]))
            result.lanes[0] = first->lanes[operands[1] % LANES];
        return result;
    case SpvOpCompositeInsert:
        memcpy(result.lanes, a->values[operands[1]].lanes, sizeof result.lanes);
        result.lanes[operands[2] % LANES] = first->lanes[0];
        return result;
    case SpvOpVectorShuffle:
        for (uint32_t i = 0, split = width_of(a, operands[0]); i < lanes; i++) {
            uint32_t from = operands[2 + i];
            if (from < split + width_of(a, operands[1]))
                result.lanes[i] =
                    from < split ? first->lanes[from] : a->values[operands[1]].lanes[from - split];
        }
        return result;
    case SpvOpAll:
    case SpvOpAny:
        result.lanes[0] = first->lanes[0];
        for (uint32_t i = 1; i < width_of(a, operands[0]); i++)
            result.lanes[0] = gobo_form_apply(op == SpvOpAll ? SpvOpLogicalAnd : SpvOpLogicalOr,
                                              (gobo_form[3]){result.lanes[0], first->lanes[i]});
        return result;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
        if (a->whole && has_picture_size(a, a->module->ids[operands[0]].slot - 1u))
            return (value){{size_along(0), size_along(1)}};
        return result;
    case SpvOpBitcast:
        if (gobo_op(scalar_of(a, type)) == SpvOpTypeInt &&
            gobo_op(scalar_of(a, definition(a, operands[0])[1])) == SpvOpTypeInt)
            op = SpvOpCopyObject;
        break;
    case SpvOpExtInst:
        glsl = operands[1];
        operands += 2;
        kinds += 2;
        count -= 2;
        break;
    default: break;
    }
    for (uint32_t lane = 0; lane < lanes; lane++) {
        gobo_form forms[3] = {0};
        for (uint32_t i = 0; i < count && i < 3 && kinds[i]; i++)
            forms[i] = lane_of(a, operands[i], lane);
        result.lanes[lane] = glsl ? gobo_form_apply_glsl(glsl, forms) : gobo_form_apply(op, forms);
    }
    return result;
}

/* Any instruction that has no case of its own. It may write through the pointers that it gets. */
static void compute(analysis *a, const uint32_t *in)
{
    const uint8_t *kinds = a->module->kinds + (in - a->module->code);
    uint32_t words = gobo_op_words(in), first = gobo_op(in) == SpvOpSpecConstantOp ? 4 : 3;
    for (uint32_t i = 1; i < words; i++) {
        uint32_t variable = kinds[i] == GOBO_WORD_OPERAND ? a->values[in[i]].variable : 0;
        if (variable && !a->values[variable].varies)
            a->again = a->values[variable].varies = true;
    }
    if (words < 3 || kinds[1] != GOBO_WORD_TYPE)
        return;
    value *result = &a->values[in[2]];
    *result = (value){.part = SOME_PART};
    if (!lanes_of(a, in[1]))
        return;
    *result = evaluate(a, first == 4 ? (SpvOp)in[3] : gobo_op(in), in[1], in + first, words - first,
                       kinds + first);
    if (first == 4 || gobo_op(definition(a, in[1])) != SpvOpTypeBool)
        return;
    uint32_t truth = index_of(a, in[2], 2);
    a->found->truths[in[2]] |= truth < 2 ? 1u << truth : GOBO_CAN_BE_FALSE | GOBO_CAN_BE_TRUE;
}

static void reach(analysis *a, const call *c, uint32_t block)
{
    /* Only a loop may branch back. */
    a->failed |= a->values[block].seen == c->serial && !c->loop_end;
    a->failed |= a->values[block].seen == c->serial && a->values[block].call != c->serial;
    a->values[block].call = c->serial;
}

static void branch(analysis *a, const call *c, const uint32_t *in)
{
    const uint8_t *kinds = a->module->kinds + (in - a->module->code);
    uint32_t truth = gobo_op(in) == SpvOpBranchConditional ? index_of(a, in[1], 2) : 2;
    a->values[c->block].next = truth < 2 ? in[3 - truth] : 0;
    for (uint32_t i = gobo_op(in) == SpvOpBranch ? 1 : 2; i < gobo_op_words(in); i++)
        if (kinds[i] && (truth == 2 || i == 3 - truth))
            reach(a, c, in[i]);
}

static value merge(const analysis *a, const call *c, const uint32_t *in)
{
    value result = {.part = SOME_PART};
    for (uint32_t i = 3; i < gobo_op_words(in); i += 2) {
        const value *from = &a->values[in[i + 1]];
        if (from->seen != c->serial || in[i + 1] == c->block)
            join(&result, &(value){0});
        else if (from->call == c->serial && (!from->next || from->next == c->block))
            join(&result, &a->values[in[i]]);
    }
    return result;
}

static void read_texel(analysis *a, const uint32_t *in, uint8_t slot)
{
    a->found->reads[slot] |= locate(a, in, in[4], 5);
    if (gobo_op(in) == SpvOpImageFetch)
        a->values[in[2]].lanes[3] = (gobo_form){GOBO_FORM_ALPHA, slot};
}

static void write_texel(analysis *a, const uint32_t *in, uint8_t slot)
{
    gobo_form alpha = a->values[in[3]].lanes[3];
    a->found->writes[slot] |= locate(a, in, in[2], 4);
    a->found->alphas |= alpha.state == GOBO_FORM_ALPHA ? 1u << alpha.axis : GOBO_NEW_ALPHA;
}

static value run(analysis *a, uint32_t function, const uint32_t *arguments);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the shader's calls, up to MOST_DEPTH */
static void step(analysis *a, call *c, const uint32_t *in)
{
    value *values = a->values;
    const gobo_module_id *ids = a->module->ids;
    switch (gobo_op(in)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        if (lanes_of(a, in[1]))
            values[in[2]].lanes[0] = read_constant(a, in);
        break;
    case SpvOpVariable: declare_variable(a, c, in); break;
    case SpvOpAccessChain: values[in[2]] = select_part(a, in); break;
    case SpvOpLoad: values[in[2]] = load(a, &values[in[3]]); break;
    case SpvOpStore: store(a, c, &values[in[1]], &values[in[2]]); break;
    case SpvOpFunctionCall: values[in[2]] = run(a, in[3], &in[4]); break;
    case SpvOpReturnValue: join(&c->result, &values[in[1]]); break;
    case SpvOpSelectionMerge: c->branch_end = c->branch_end ? c->branch_end : in[1]; break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch: branch(a, c, in); break;
    case SpvOpPhi:
        compute(a, in);
        a->found->truths[in[2]] = 0;
        values[in[2]] = merge(a, c, in);
        break;
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
        if (ids[in[3]].slot)
            read_texel(a, in, ids[in[3]].slot - 1);
        break;
    case SpvOpImageWrite:
        if (ids[in[1]].slot)
            write_texel(a, in, ids[in[1]].slot - 1);
        break;
    default: compute(a, in);
    }
}

/* A loop starts with its header, whose last instruction but one says so. */
static void enter_block(analysis *a, call *c, const uint32_t *label)
{
    c->block = label[1];
    a->values[c->block].seen = c->serial;
    c->branch_end = c->branch_end == label[1] ? 0 : c->branch_end;
    c->loop_end = c->loop_end == label[1] ? 0 : c->loop_end;
    for (const uint32_t *in = label + gobo_op_words(label);
         !c->loop_end && gobo_op(in) != SpvOpLabel && gobo_op(in) != SpvOpFunctionEnd;
         in += gobo_op_words(in))
        c->loop_end = gobo_op(in) == SpvOpLoopMerge ? in[1] : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static value run(analysis *a, uint32_t function, const uint32_t *arguments)
{
    call c = {++a->calls, .result.part = SOME_PART};
    const uint32_t *in = definition(a, function);
    bool first = true, reached = false;
    a->failed |= ++a->depth > MOST_DEPTH;
    for (; gobo_op(in) != SpvOpFunctionEnd && !a->failed; in += gobo_op_words(in)) {
        a->failed = ++a->steps > MOST_STEPS;
        if (gobo_op(in) == SpvOpFunctionParameter && arguments) {
            a->values[in[2]] = a->values[*arguments++];
        } else if (gobo_op(in) == SpvOpLabel) {
            if (first)
                a->values[in[1]].call = c.serial;
            first = false;
            reached = a->values[in[1]].call == c.serial;
            enter_block(a, &c, in);
        } else if (reached) {
            step(a, &c, in);
        }
    }
    a->depth--;
    return c.result;
}

bool gobo_footprint_find(const gobo_module *module, uint32_t same_size, bool whole,
                         gobo_footprint *footprint, gobo_arena *arena)
{
    uint8_t *truths = GOBO_NEW(arena, uint8_t, module->bound);
    analysis a = {module, footprint,     same_size,
                  whole,  .again = true, .values = calloc(module->bound, sizeof(value))};
    a.failed = !truths || !a.values;
    while (a.again && !a.failed) {
        a.again = false;
        *footprint = (gobo_footprint){.truths = memset(truths, 0, module->bound)};
        call outside = {++a.calls};
        for (const uint32_t *in = module->code + GOBO_SPIRV_HEADER_WORDS;
             gobo_op(in) != SpvOpFunction; in += gobo_op_words(in))
            if (gobo_op_words(in) > 2 && module->kinds[in - module->code + 1] == GOBO_WORD_TYPE)
                step(&a, &outside, in);
        run(&a, module->main, NULL);
    }
    free(a.values);
    for (uint32_t slot = 0; slot < GOBO_SLOTS; slot++)
        if (module->opaque_slots >> slot & 1)
            footprint->reads[slot] |= GOBO_AT_OTHER;
    return !a.failed;
}
