/* The expressions of WIDTH, HEIGHT and WHEN. */
#include "script.h"

#include <math.h>

enum {
    MOST_DEPTH = 32
};

static float apply(char sign, float a, float b)
{
    switch (sign) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return fmodf(a, b);
    case '>': return (float)(a > b);
    case '<': return (float)(a < b);
    default: return (float)(fabsf(a - b) <= 1e-6F * fmaxf(fabsf(a), fabsf(b)));
    }
}

evaluation evaluate(const char *expression, word_lookup lookup, void *user, float *result)
{
    float stack[MOST_DEPTH];
    uint32_t depth = 0;
    for (const char *word = fx_skip_blanks(expression); *word;) {
        size_t length = strcspn(word, FX_BLANKS);
        const char *end = word;
        double number;
        if (length == 1 && *word == '!') {
            if (depth < 1)
                return MALFORMED;
            stack[depth - 1] = (float)(stack[depth - 1] == 0);
        } else if (length == 1 && strchr("+-*/%><=", *word)) {
            if (depth < 2)
                return MALFORMED;
            depth--;
            stack[depth - 1] = apply(*word, stack[depth - 1], stack[depth]);
        } else if (depth == MOST_DEPTH) {
            return MALFORMED;
        } else if (fx_parse_number(&end, &number) && end == word + length) {
            stack[depth++] = (float)number;
        } else if (!lookup(user, word, length, &stack[depth++])) {
            return UNKNOWN_WORD;
        }
        word = fx_skip_blanks(word + length);
    }
    if (depth != 1)
        return MALFORMED;
    *result = stack[0];
    return EVALUATED;
}
