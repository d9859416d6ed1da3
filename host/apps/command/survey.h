/* A trial of each plugin and effect below a folder, for `gobo check` and `gobo install`. */
#ifndef GOBO_APPS_COMMAND_SURVEY_H
#define GOBO_APPS_COMMAND_SURVEY_H

#include "command/effect_bench.h"

#include <gobo/check.h>

enum {
    GOBO_DEEPEST_FOLDER = 64
};

typedef struct gobo_tally {
    unsigned counts[GOBO_CHECK_SKIPPED + 1];
    gobo_error first_failure;
    const char *unspoken; /* the start of paths, which is left out of what is printed; or NULL */
} gobo_tally;

/* It starts as zeros but for `options`, whose subject is the folder or file. */
typedef struct gobo_survey {
    const gobo_options *options;
    gobo_effect_bench bench;
    gobo_arena arena;
    gobo_paths found;
    const char *above[GOBO_DEEPEST_FOLDER]; /* the keys of the folders that are being listed */
    gobo_tally sum;
} gobo_survey;

/* Prints a line for each. True whatever the verdicts are, if there was anything to try. */
bool gobo_survey_run(gobo_survey *state, gobo_error *error);
void gobo_survey_close(gobo_survey *state);

bool gobo_name_is_library(const char *path);

#endif
