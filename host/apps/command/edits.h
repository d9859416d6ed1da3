/* The options that edit the graph. */
#ifndef GOBO_APPS_COMMAND_EDITS_H
#define GOBO_APPS_COMMAND_EDITS_H

#include "command/options.h"

#include <gobo/edit.h>

/* Applies --add, the options for the sun, sky and ground, --wire, --set, --key, --enable, --disable
 * and --show, in that order. */
bool gobo_edits_apply(gobo_renderer *renderer, const gobo_options *options, gobo_error *error);

/* The parts of TASK.PARAM@SECONDS[:EASE]=VALUE. */
typedef struct gobo_key_option {
    char task[1024]; /* also holds the parameter's name */
    gobo_key key;
} gobo_key_option;

/* False if `text` does not have that form. The value points into it. */
bool gobo_key_option_parse(const char *text, gobo_key_option *parsed);

#endif
