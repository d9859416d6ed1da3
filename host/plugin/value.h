/* Parameter values, to and from text. Independent of the C locale. */
#ifndef GOBO_PLUGIN_VALUE_H
#define GOBO_PLUGIN_VALUE_H

#include "base/error.h"

/* Checks type and range. NULL is the parameter's default; a NULL default is zero, or "". A text
 * value points at `text`, and any other's `text` is "". The message starts with the parameter's
 * name, and says what was expected and found. Allocates nothing. */
bool gobo_value_parse(const gobo_param *param, const char *text, gobo_value *value,
                      gobo_error *error);

static inline bool gobo_param_is_position(const gobo_param *param)
{
    return param->type == GOBO_PARAM_VECTOR && param->flags & GOBO_PARAM_POSITION &&
           param->components == 3;
}

/* What a task sees of such a parameter's value: the point, measured from `origin`. */
gobo_value gobo_value_place(const gobo_value *position, const double origin[3]);

bool gobo_value_equal(const gobo_value *a, const gobo_value *b);

/* Whether there are values between any two of the parameter's. */
static inline bool gobo_param_is_numbers(const gobo_param *param)
{
    return param->type == GOBO_PARAM_FLOAT || param->type == GOBO_PARAM_INT ||
           param->type == GOBO_PARAM_VECTOR || param->type == GOBO_PARAM_COLOR;
}

/* For such a parameter. An integer is rounded, and nothing is checked. */
void gobo_value_to_numbers(const gobo_param *param, const gobo_value *value, double numbers[4]);
gobo_value gobo_value_from_numbers(const gobo_param *param, const double numbers[4]);

/* Finds `text` among `choices`, which end with NULL. The message lists them. */
bool gobo_choice_parse(const char *const *choices, const char *text, int32_t *index,
                       gobo_error *error);

#endif
