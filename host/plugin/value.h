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

/* Finds `text` among `choices`, which end with NULL. The message lists them. */
bool gobo_choice_parse(const char *const *choices, const char *text, int32_t *index,
                       gobo_error *error);

#endif
