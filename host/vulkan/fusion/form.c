#include "vulkan/fusion/form.h"

#include <math.h>

static const gobo_form unknown = {0};
static const double most_constant = 1 << 20, most_inset = 1.0 / 256;

gobo_form gobo_form_constant(double value)
{
    return fabs(value) <= most_constant ? (gobo_form){GOBO_FORM_KNOWN, .constant = (float)value}
                                        : unknown;
}

static bool is_known(gobo_form a)
{
    return a.state == GOBO_FORM_KNOWN;
}

bool gobo_form_is_constant(gobo_form form)
{
    return is_known(form) && form.pixel == 0 && form.size == 0 && !form.per;
}

static bool is(gobo_form a, float value)
{
    return gobo_form_is_constant(a) && a.constant == value;
}

static bool is_size(gobo_form a)
{
    return is_known(a) && a.pixel == 0 && a.size != 0 && a.constant == 0 && !a.per;
}

bool gobo_form_equal(gobo_form a, gobo_form b)
{
    return is_known(a) && is_known(b) && a.pixel == b.pixel && a.size == b.size &&
           a.constant == b.constant && a.per == b.per &&
           (a.axis == b.axis || gobo_form_is_constant(a));
}

static gobo_form checked(gobo_form a)
{
    return fabsf(a.pixel) + fabsf(a.size) + fabsf(a.constant) <= most_constant ? a : unknown;
}

static gobo_form scaled(gobo_form a, float by)
{
    if (a.state == GOBO_FORM_STEP && fabsf(by) <= most_inset)
        return (gobo_form){GOBO_FORM_INSET};
    if (!is_known(a))
        return a.state == GOBO_FORM_INSET && fabsf(by) <= 1 ? a : unknown;
    return checked((gobo_form){a.state, a.axis, a.per, a.pixel * by, a.size * by, a.constant * by});
}

/* A constant, written with the axis and the divisor of another form. */
static gobo_form like(gobo_form a, gobo_form other)
{
    if (!gobo_form_is_constant(a))
        return a;
    if (other.per == GOBO_PER_CONTENT)
        return (gobo_form){a.state, other.axis, other.per, .size = a.constant};
    a.axis = other.axis;
    return a;
}

static gobo_form add(gobo_form a, gobo_form b)
{
    const gobo_form edge = {GOBO_FORM_KNOWN, a.axis, .size = 1, .constant = -0.5f};
    if (b.state == GOBO_FORM_INSET && gobo_form_equal(a, edge))
        return a;
    a = like(a, b);
    b = like(b, a);
    if (!is_known(a) || !is_known(b) || a.axis != b.axis || a.per != b.per)
        return unknown;
    return checked((gobo_form){a.state, a.axis, a.per, a.pixel + b.pixel, a.size + b.size,
                               a.constant + b.constant});
}

static gobo_form subtract(gobo_form a, gobo_form b)
{
    return add(a, scaled(b, -1));
}

static gobo_form multiply_by(gobo_form a, gobo_form b)
{
    if (gobo_form_is_constant(b))
        return scaled(a, b.constant);
    if (!is_known(a) || !is_known(b) || a.axis != b.axis)
        return unknown;
    if (is_size(b) && a.per == GOBO_PER_CONTENT) {
        a.per = GOBO_PER_ONE;
        return scaled(a, b.size);
    }
    if (a.per || b.pixel != 0 || b.size != 0)
        return unknown;
    a.per = b.per;
    return scaled(a, b.constant);
}

static gobo_form multiply(gobo_form a, gobo_form b)
{
    gobo_form product = multiply_by(a, b);
    return product.state ? product : multiply_by(b, a);
}

static gobo_form divide(gobo_form a, gobo_form b)
{
    if (is_size(b))
        return multiply(a, (gobo_form){b.state, b.axis, GOBO_PER_CONTENT, .constant = 1 / b.size});
    return gobo_form_is_constant(b) && b.constant != 0 ? scaled(a, 1 / b.constant) : unknown;
}

/* Whether a form is at least 0, or with `strictly` above it, for every pixel of every picture. */
static bool is_positive(gobo_form a, bool strictly)
{
    float least = a.size + a.constant; /* in a picture of one pixel */
    return is_known(a) && a.size >= 0 && a.pixel + a.size >= 0 &&
           (strictly ? least > 0 : least >= 0);
}

static gobo_form less(gobo_form a, gobo_form b)
{
    return is_positive(subtract(b, a), true)    ? gobo_form_constant(1)
           : is_positive(subtract(a, b), false) ? gobo_form_constant(0)
                                                : unknown;
}

static gobo_form negated(gobo_form a)
{
    return gobo_form_is_constant(a) ? gobo_form_constant(a.constant == 0) : unknown;
}

static gobo_form both(gobo_form a, gobo_form b)
{
    return is(a, 0) || is(b, 1) ? a : is(b, 0) || is(a, 1) ? b : unknown;
}

static gobo_form either(gobo_form a, gobo_form b)
{
    return negated(both(negated(a), negated(b)));
}

static gobo_form differ(gobo_form a, gobo_form b)
{
    return either(less(a, b), less(b, a));
}

static gobo_form extreme(gobo_form a, gobo_form b, bool larger)
{
    if (is_positive(subtract(a, b), false))
        return larger ? a : b;
    return is_positive(subtract(b, a), false) ? larger ? b : a : unknown;
}

/* Rounding down and towards zero agree, as do signed and unsigned numbers, only from 0 up. */
static gobo_form from_zero_up(gobo_form a)
{
    return is_positive(a, false) ? a : unknown;
}

static gobo_form floored(gobo_form a)
{
    if (!is_known(a) || a.per || a.pixel != floorf(a.pixel) || a.size != floorf(a.size))
        return unknown;
    a.constant = floorf(a.constant);
    return a;
}

static gobo_form masked(gobo_form a, gobo_form b)
{
    return gobo_form_is_constant(a) && gobo_form_is_constant(b)
               ? gobo_form_constant((int32_t)a.constant & (int32_t)b.constant)
               : unknown;
}

gobo_form gobo_form_apply(SpvOp op, const gobo_form operands[3])
{
    gobo_form a = operands[0], b = operands[1];
    if (op == SpvOpUGreaterThan || op == SpvOpUGreaterThanEqual || op == SpvOpULessThan ||
        op == SpvOpULessThanEqual) {
        a = from_zero_up(a);
        b = from_zero_up(b);
    }
    switch (op) {
    case SpvOpCopyObject:
    case SpvOpConvertSToF: return a;
    case SpvOpConvertUToF: return from_zero_up(a);
    case SpvOpConvertFToS:
    case SpvOpConvertFToU: return floored(from_zero_up(a));
    case SpvOpSNegate:
    case SpvOpFNegate: return scaled(a, -1);
    case SpvOpIAdd:
    case SpvOpFAdd: return add(a, b);
    case SpvOpISub:
    case SpvOpFSub: return subtract(a, b);
    case SpvOpIMul:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar: return multiply(a, b);
    case SpvOpFDiv: return divide(a, b);
    case SpvOpBitwiseAnd: return masked(a, b);
    case SpvOpSLessThan:
    case SpvOpULessThan:
    case SpvOpFOrdLessThan: return less(a, b);
    case SpvOpSGreaterThan:
    case SpvOpUGreaterThan:
    case SpvOpFOrdGreaterThan: return less(b, a);
    case SpvOpSGreaterThanEqual:
    case SpvOpUGreaterThanEqual:
    case SpvOpFOrdGreaterThanEqual: return negated(less(a, b));
    case SpvOpSLessThanEqual:
    case SpvOpULessThanEqual:
    case SpvOpFOrdLessThanEqual: return negated(less(b, a));
    case SpvOpIEqual:
    case SpvOpFOrdEqual:
    case SpvOpLogicalEqual: return negated(differ(a, b));
    case SpvOpINotEqual:
    case SpvOpFUnordNotEqual:
    case SpvOpLogicalNotEqual: return differ(a, b);
    case SpvOpLogicalNot: return negated(a);
    case SpvOpLogicalAnd: return both(a, b);
    case SpvOpLogicalOr: return either(a, b);
    case SpvOpSelect: return is(a, 1) ? b : is(a, 0) ? operands[2] : unknown;
    default: return unknown;
    }
}

gobo_form gobo_form_apply_glsl(uint32_t instruction, const gobo_form operands[3])
{
    gobo_form a = operands[0], b = operands[1], c = operands[2];
    switch (instruction) {
    case GLSLstd450SMin:
    case GLSLstd450FMin: return extreme(a, b, false);
    case GLSLstd450SMax:
    case GLSLstd450FMax: return extreme(a, b, true);
    case GLSLstd450SClamp:
    case GLSLstd450FClamp: return extreme(extreme(a, b, true), c, false);
    case GLSLstd450Floor: return floored(a);
    case GLSLstd450Step: return (gobo_form){GOBO_FORM_STEP};
    case GLSLstd450Fma: return add(c, multiply(a, b));
    default: return unknown;
    }
}
