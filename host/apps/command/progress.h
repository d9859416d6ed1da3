/* The status line of a long run. */
#ifndef GOBO_APPS_COMMAND_PROGRESS_H
#define GOBO_APPS_COMMAND_PROGRESS_H

#include <stdint.h>

typedef struct gobo_progress {
    const char *unit;     /* such as "frames" */
    uint64_t done, total; /* a total of 0 is unknown. The caller can change it at any time */
    double start_ms, shown_ms;
} gobo_progress;

/* Counts one as done, which is shown as `what` and `number`. */
void gobo_progress_step(gobo_progress *progress, const char *what, int32_t number);

#endif
