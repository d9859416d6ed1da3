/* GLSL leaves pow() of a negative number undefined, but the compilers that these files were written
 * with turn a whole exponent into products. So pow(x, 2.0) and pow(x, 3.0) must work for any x. */
#include "webgl/translate.h"

#include <math.h>

enum {
    LARGEST_EXPONENT = 64
};

/* The exponent, if the call at `name` has a whole number as such, and otherwise 0. */
static int whole_exponent(token *name, token **comma)
{
    if (!is(name, "pow") || !is(name + 1, "("))
        return 0;
    *comma = expression_end(name + 2);
    const char *digits = (*comma)[1].text;
    double value;
    if (!is(*comma, ",") || !is(*comma + 2, ")") || !fx_parse_number(&digits, &value) ||
        digits[strspn(digits, "fF")] || value != floor(value) || value > LARGEST_EXPONENT)
        return 0;
    return (int)value;
}

void translate_powers(translator *tr, token *first, const token *end, const token *function)
{
    tr->has_own_pow |= function && is(function, "pow");
    /* An odd power needs a function of ours, which a constant expression cannot call. */
    const token *constant_end = first;
    for (token *t = first, *comma; t < end && !tr->has_own_pow; t++) {
        if (t >= constant_end && is(t, "["))
            constant_end = t->partner;
        if (t >= constant_end && is_among(t, "const uniform case"))
            for (token *u = t; *u->text && !strchr(";)", *u->text); u = after(u))
                constant_end = after(u);
        int exponent = whole_exponent(t, &comma);
        if (exponent > 0 && exponent % 2 == 0) {
            t->out = "pow(abs";
            comma->out = "),";
        } else if (exponent > 0 && t >= constant_end) {
            t->out = "gobo_odd_power";
        }
    }
}
