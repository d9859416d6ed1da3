#include "plugin/value.h"

#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Far from zero a float is too coarse for a position, so the three members that follow its three
 * components hold what rounding took from each. */
enum {
    POSITION_RESTS = 3 * sizeof(float)
};

static bool check_range(const gobo_param *param, double number, gobo_error *error)
{
    bool whole = param->type == GOBO_PARAM_INT;
    double min = whole ? INT32_MIN : -(double)FLT_MAX, max = whole ? INT32_MAX : (double)FLT_MAX;
    if (param->min != param->max) {
        min = fmax(min, param->min);
        max = fmin(max, param->max);
    }
    /* A table may give its limits as floats, which lie a hair off what the user types. */
    if (whole
            ? number >= min && number <= max
            : fabs(number) <= FLT_MAX && (float)number >= (float)min && (float)number <= (float)max)
        return true;
    gobo_number_text low = whole ? gobo_double_text(min) : gobo_float_text((float)min);
    gobo_number_text high = whole ? gobo_double_text(max) : gobo_float_text((float)max);
    return gobo_error_as(error, BAD_VALUE, "%s: expected %s to %s, found %s", param->name, low.text,
                         high.text, gobo_double_text(number).text);
}

static bool parse_scalar(const gobo_param *param, const char *text, gobo_value *value,
                         gobo_error *error)
{
    bool whole = param->type == GOBO_PARAM_INT;
    double number;
    if (!gobo_numbers_read(text, &number, 1) || (whole && number != floor(number)))
        return gobo_error_as(error, BAD_VALUE, "%s: expected a %snumber, found '%s'", param->name,
                             whole ? "whole " : "", text);
    if (!check_range(param, number, error))
        return false;
    if (whole)
        value->i = (int32_t)number;
    else
        value->v[0] = (float)number;
    return true;
}

static void set_component(const gobo_param *param, gobo_value *value, uint32_t i, double number)
{
    value->v[i] = (float)number;
    float rest = (float)(number - value->v[i]);
    if (gobo_param_is_position(param))
        memcpy((char *)value + POSITION_RESTS + i * sizeof rest, &rest, sizeof rest);
}

static bool parse_vector(const gobo_param *param, const char *text, gobo_value *value,
                         gobo_error *error)
{
    bool color = param->type == GOBO_PARAM_COLOR;
    uint32_t components = param->components ? GOBO_MIN(param->components, 4) : 3;
    uint32_t needed = color ? 3 : components;
    double numbers[4];
    uint32_t count = gobo_numbers_read(text, numbers, 4);
    bool opaque_alpha = color && count == 4 && numbers[3] == 1;
    if (count != 1 && count != needed && count != components && !opaque_alpha)
        return gobo_error_as(error, BAD_VALUE,
                             "%s: expected %s%u numbers between commas, found '%s'", param->name,
                             needed < components ? "3 or " : "", components, text);
    if (color)
        value->v[3] = 1;
    for (uint32_t i = 0; i < GOBO_MAX(needed, GOBO_MIN(count, components)); i++) {
        double number = numbers[count == 1 ? 0 : i];
        if (!check_range(param, number, error))
            return false;
        set_component(param, value, i, number);
    }
    return true;
}

gobo_value gobo_value_place(const gobo_value *position, const double origin[3])
{
    gobo_value placed = {.text = ""};
    float rests[3];
    memcpy(rests, (const char *)position + POSITION_RESTS, sizeof rests);
    for (int i = 0; i < 3; i++)
        placed.v[i] = (float)(position->v[i] - origin[i] + rests[i]);
    return placed;
}

static bool parse_bool(const gobo_param *param, const char *text, gobo_value *value,
                       gobo_error *error)
{
    static const char *const words[] = {"false", "true", "0", "1", "off", "on", "no", "yes"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (gobo_text_equal(text, words[i])) {
            value->i = (int32_t)(i % 2);
            return true;
        }
    }
    return gobo_error_as(error, BAD_VALUE, "%s: expected true or false, found '%s'", param->name,
                         text);
}

bool gobo_choice_parse(const char *const *choices, const char *text, int32_t *index,
                       gobo_error *error)
{
    gobo_suggestion nearest = {.wanted = text};
    for (int32_t i = 0; choices && choices[i]; i++) {
        if (gobo_text_equal(text, choices[i])) {
            *index = i;
            return true;
        }
        gobo_suggestion_offer(&nearest, choices[i]);
    }
    gobo_error list = {""};
    for (size_t i = 0; choices && choices[i]; i++)
        gobo_error_format(&list, "%s%s%s", list.message,
                          !i               ? ""
                          : choices[i + 1] ? ", "
                                           : " or ",
                          choices[i]);
    return gobo_error_as(error, BAD_VALUE, "expected %s, found '%s'%s", list.message, text,
                         gobo_suggestion_hint(&nearest));
}

static bool parse_enum(const gobo_param *param, const char *text, gobo_value *value,
                       gobo_error *error)
{
    if (gobo_choice_parse(param->choices, text, &value->i, error))
        return true;
    for (value->i = 0; param->aliases && param->aliases[value->i] && param->choices[value->i];
         value->i++)
        if (gobo_text_equal(text, param->aliases[value->i]))
            return true;
    return gobo_error_prefix(error, "%s: ", param->name);
}

static bool parse(const gobo_param *param, const char *text, gobo_value *value, gobo_error *error)
{
    *value = (gobo_value){.text = ""};
    text = text ? text : param->initial;
    if (!text)
        return true;
    switch (param->type) {
    case GOBO_PARAM_FLOAT:
    case GOBO_PARAM_INT: return parse_scalar(param, text, value, error);
    case GOBO_PARAM_BOOL: return parse_bool(param, text, value, error);
    case GOBO_PARAM_VECTOR:
    case GOBO_PARAM_COLOR: return parse_vector(param, text, value, error);
    case GOBO_PARAM_ENUM: return parse_enum(param, text, value, error);
    case GOBO_PARAM_STRING:
    case GOBO_PARAM_FILE: value->text = text; return true;
    default:
        return gobo_error_as(error, UNSUPPORTED, "%s: its type (%u) needs a newer Gobo",
                             param->name, param->type);
    }
}

static void fill_other_member(const gobo_param *param, gobo_value *value)
{
    if (param->type == GOBO_PARAM_INT || param->type == GOBO_PARAM_BOOL ||
        param->type == GOBO_PARAM_ENUM)
        value->v[0] = (float)value->i;
    else if (param->type == GOBO_PARAM_FLOAT && value->v[0] > -0x1p31f && value->v[0] < 0x1p31f)
        value->i = (int32_t)value->v[0];
}

bool gobo_value_parse(const gobo_param *param, const char *text, gobo_value *value,
                      gobo_error *error)
{
    if (!parse(param, text, value, error))
        return false;
    fill_other_member(param, value);
    return true;
}

bool gobo_value_equal(const gobo_value *a, const gobo_value *b)
{
    return a->v[0] == b->v[0] && a->v[1] == b->v[1] && a->v[2] == b->v[2] && a->v[3] == b->v[3] &&
           a->i == b->i && strcmp(a->text, b->text) == 0;
}

void gobo_value_to_numbers(const gobo_param *param, const gobo_value *value, double numbers[4])
{
    for (int i = 0; i < 4; i++)
        numbers[i] = value->v[i];
    if (param->type == GOBO_PARAM_INT)
        numbers[0] = value->i;
    if (!gobo_param_is_position(param))
        return;
    float rests[3];
    memcpy(rests, (const char *)value + POSITION_RESTS, sizeof rests);
    for (int i = 0; i < 3; i++)
        numbers[i] += rests[i];
    numbers[3] = 0;
}

gobo_value gobo_value_from_numbers(const gobo_param *param, const double numbers[4])
{
    gobo_value value = {.text = ""};
    for (uint32_t i = 0; i < (gobo_param_is_position(param) ? 3 : 4); i++)
        set_component(param, &value, i, numbers[i]);
    if (param->type == GOBO_PARAM_INT)
        value.i = (int32_t)round(numbers[0]);
    fill_other_member(param, &value);
    return value;
}
