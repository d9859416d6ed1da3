/* WebGL starts every variable and `out` parameter at zero, and a function that reaches its end
 * returns zero. Many shaders rely on it. GL_EXT_null_initializer's `= {}` is the zero of any type,
 * so types need no understanding here. */
#include "webgl/translate.h"

#include <stdlib.h>

/* Words that another word can follow, in a statement that declares no variable without a value. */
static const char not_types[] = "return else do case const precision invariant precise";

/* `= {}` takes effect once in each call of a function. So in a block, which may be a loop's,
 * `float x;` becomes `float zero = {}, x = zero;`. */
static void zero_variable(translator *tr, token *name, token *end, bool repeats)
{
    if (!repeats) {
        edit(tr, end, " = {}%s", end->out);
        return;
    }
    uint32_t number = tr->names++;
    edit(tr, name, "gobo_zero%u%s = {}, %s", number, join(tr, name + 1, end), name->out);
    edit(tr, end, " = gobo_zero%u%s", number, end->out);
}

/* Returns the last token of the declaration at `t`, or `t` itself if there is none. */
static token *zero_declaration(translator *tr, token *t, bool repeats)
{
    if (!is_word(t) || is_among(t, not_types))
        return t;
    token *last = t, *name = after_sizes(t + 1);
    if (is(t, "struct")) {
        last = t[1 + is_word(t + 1)].partner;
        last = last > t ? last : t;
        name = last + 1;
    }
    for (; is_word(name); name = last + 1) {
        last = after_sizes(name + 1);
        bool is_unsized = is(name + 1, "[") && is(name + 2, "]");
        if (is(last, "="))
            last = expression_end(last);
        else if ((is(last, ",") || is(last, ";")) && !is_unsized)
            zero_variable(tr, name, last, repeats);
        if (!is(last, ","))
            return last - 1;
    }
    return last;
}

static void zero_locals(translator *tr, token *body)
{
    uint32_t depth = 0;
    for (token *t = body + 1; t < body->partner; t++) {
        bool in_for = is(t - 1, "(") && is(t - 2, "for");
        if (is(t, "{") || is(t, "}"))
            depth += is(t, "{") ? 1 : -1u;
        else if (in_for || strchr("{};:", *t[-1].text))
            t = zero_declaration(tr, t, in_for || depth > 0);
    }
}

static void zero_outputs(translator *tr, token *function, token *body)
{
    fx_text zeros = {0};
    for (token *t = function + 1; t == function + 1 || is(t, ",");) {
        token *first = t + 1;
        t = expression_end(first);
        token *name = is(first, "out") && is_word(first + 1) ? after_sizes(first + 2) : t;
        if (name < t)
            fx_text_add(&zeros, "{%s gobo_zero%s = {}; %s = gobo_zero; }",
                        join(tr, first + 1, name), join(tr, name + 1, t), name->out);
    }
    if (zeros.failed)
        fail_at(tr, body, GOBO_ERROR_MEMORY, "out of memory");
    else if (zeros.length)
        edit(tr, body, "{%s", zeros.bytes);
    free(zeros.bytes);
}

void translate_zeros(translator *tr, token *first, token *end, token *function)
{
    if (!function) {
        zero_declaration(tr, first, false);
        return;
    }
    token *body = after(function + 1);
    if (!is(body, "{") || body->partner != end - 1)
        return;
    zero_outputs(tr, function, body);
    zero_locals(tr, body);
    if (!is(function - 1, "void"))
        edit(tr, end - 1, "%s gobo_zero = {}; return gobo_zero; }",
             join(tr, first + is(first, "const"), function));
}
