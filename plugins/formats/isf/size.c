#include "size.h"

#include "common/text.h"

#include <math.h>

enum {
    MOST_DEPTH = 64,
    LONGEST_NAME = 255,
};

typedef struct parser {
    const char *at;
    const isf_variables *variables;
    const char *problem;
    int depth;
} parser;

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double); /* it is applied again for each further argument */
} functions[] = {
    {"floor", floor},    {"ceil", ceil},      {"round", round},    {"trunc", trunc},
    {"abs", fabs},       {"sqrt", sqrt},      {"exp", exp},        {"ln", log},
    {"log", log10},      {"log2", log2},      {"sin", sin},        {"cos", cos},
    {"tan", tan},        {"min", NULL, fmin}, {"max", NULL, fmax}, {"pow", NULL, pow},
    {"mod", NULL, fmod},
};

static double refuse(parser *p, const char *problem)
{
    p->problem = p->problem ? p->problem : problem;
    p->at = "";
    return 0;
}

static double sum(parser *p);

static double closed(parser *p, double value)
{
    return fx_take(&p->at, ")") ? value : refuse(p, "expected )");
}

static double variable(parser *p)
{
    char name[LONGEST_NAME + 1];
    size_t length = strspn(p->at, FX_WORD_LETTERS);
    snprintf(name, sizeof name, "%.*s", (int)length, p->at);
    p->at += length;
    double value = 0;
    if (!p->variables->find(p->variables->user, name, &value))
        return refuse(p,
                      "after $, expected WIDTH, HEIGHT or the name of an input that is a number");
    return value;
}

static double call(parser *p, uint32_t function)
{
    double value = fx_take(&p->at, "(") ? sum(p) : refuse(p, "expected ( after a function");
    if (functions[function].of_one)
        return closed(p, functions[function].of_one(value));
    while (fx_take(&p->at, ","))
        value = functions[function].of_two(value, sum(p));
    return closed(p, value);
}

static double operand(parser *p)
{
    double number;
    if (fx_take(&p->at, "("))
        return closed(p, sum(p));
    if (fx_take(&p->at, "$"))
        return variable(p);
    if (fx_take(&p->at, "pi"))
        return acos(-1);
    for (uint32_t i = 0; i < GOBO_COUNT(functions); i++)
        if (fx_take(&p->at, functions[i].name))
            return call(p, i);
    if (fx_parse_number(&p->at, &number))
        return number;
    return refuse(p, "expected a number, a $variable or a function such as floor, min or max");
}

static double power(parser *p)
{
    if (p->depth == MOST_DEPTH)
        return refuse(p, "it is nested more than 64 deep");
    p->depth++;
    double value = fx_take(&p->at, "-") ? -power(p) : fx_take(&p->at, "+") ? power(p) : operand(p);
    if (fx_take(&p->at, "**") || fx_take(&p->at, "^"))
        value = pow(value, power(p));
    p->depth--;
    return value;
}

static double product(parser *p)
{
    for (double value = power(p);;) {
        if (fx_take(&p->at, "*"))
            value *= power(p);
        else if (fx_take(&p->at, "/"))
            value /= power(p);
        else if (fx_take(&p->at, "%"))
            value = fmod(value, power(p));
        else
            return value;
    }
}

static double sum(parser *p)
{
    for (double value = product(p);;) {
        if (fx_take(&p->at, "+"))
            value += product(p);
        else if (fx_take(&p->at, "-"))
            value -= product(p);
        else
            return value;
    }
}

const char *isf_evaluate(const char *expression, const isf_variables *variables, double *value)
{
    parser p = {expression, variables};
    *value = sum(&p);
    if (*fx_skip_blanks(p.at))
        refuse(&p, "expected an operator");
    return p.problem;
}
