/* Finding the task type that opens a file. */
#ifndef GOBO_GRAPH_OPENER_H
#define GOBO_GRAPH_OPENER_H

#include "plugin/calls.h"

#include <gobo/ext/opener.h>

typedef struct gobo_opening {
    const gobo_type *type;
    const char *param;
    gobo_error installed; /* the path of the installed effect that was meant, or empty */
    char stage[sizeof((gobo_candidate *)0)->stage]; /* empty: the type's usual one */
    bool has_priority;
    int32_t priority;
} gobo_opening;

/* Where `path` leads to nothing that a type opens, it can be the name of an installed effect. */
bool gobo_opener_find(const gobo_catalog *catalog, gobo_caller *caller, const char *path,
                      gobo_opening *opening, gobo_error *error);

#endif
