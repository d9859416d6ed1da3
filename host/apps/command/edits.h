/* The options that edit the graph. */
#ifndef GOBO_APPS_COMMAND_EDITS_H
#define GOBO_APPS_COMMAND_EDITS_H

#include "command/options.h"

#include <gobo/edit.h>

/* Applies --add, --wire, --set, --enable, --disable and --show, in that order. */
bool gobo_edits_apply(gobo_renderer *renderer, const gobo_options *options, gobo_error *error);

#endif
