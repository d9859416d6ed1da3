/* What is known of one number in a shader, as a linear form in the invocation's position. */
#ifndef GOBO_VULKAN_FUSION_FORM_H
#define GOBO_VULKAN_FUSION_FORM_H

#include "vulkan/fusion/module.h"

enum {
    GOBO_FORM_UNKNOWN,
    GOBO_FORM_KNOWN,
    GOBO_FORM_STEP,  /* 0 or 1 */
    GOBO_FORM_INSET, /* the tiny share of a texel by which gobo_rect_uv keeps off the edge */
    GOBO_FORM_ALPHA, /* that of a texel of the slot `axis`, as it was fetched */
};

/* What a form is divided by. */
enum {
    GOBO_PER_ONE,
    GOBO_PER_CONTENT,   /* the picture's size: the form is a UV over the content */
    GOBO_PER_ALLOCATED, /* the texture's size, where that can be larger */
};

/* (pixel x P + size x S + constant) / per, where P is the invocation's coordinate along `axis`, and
 * S is the picture's size, so that 0 <= P < S. Booleans are the constants 0 and 1. */
typedef struct gobo_form {
    uint8_t state, axis, per;
    float pixel, size, constant;
} gobo_form;

/* Unknown if it is too large for floats to count exactly. */
gobo_form gobo_form_constant(double value);
bool gobo_form_is_constant(gobo_form form);
/* Whether both are known, and the same. */
bool gobo_form_equal(gobo_form a, gobo_form b);
/* One lane of the result of an instruction, and of one of GLSL's extended instructions. */
gobo_form gobo_form_apply(SpvOp op, const gobo_form operands[3]);
gobo_form gobo_form_apply_glsl(uint32_t instruction, const gobo_form operands[3]);

#endif
