/* A session in which effect files run one at a time on a small picture, to describe or check them.
 */
#ifndef GOBO_APPS_COMMAND_EFFECT_BENCH_H
#define GOBO_APPS_COMMAND_EFFECT_BENCH_H

#include "command/session.h"

typedef struct gobo_effect_bench {
    gobo_options options;
    gobo_session session;
    gobo_error task; /* its name */
} gobo_effect_bench;

/* Without --input, the picture is a test pattern. Close `session` even if this fails. */
bool gobo_effect_bench_open(gobo_effect_bench *bench, const gobo_options *options,
                            gobo_error *error);
/* Builds a graph that holds just that effect. Returns its task's name, which lasts until the next
 * call, or NULL. */
const char *gobo_effect_bench_load(gobo_effect_bench *bench, const char *path, gobo_error *error);

#endif
