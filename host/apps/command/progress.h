/* What the command is busy with, which is shown once that has taken a second. */
#ifndef GOBO_APPS_COMMAND_PROGRESS_H
#define GOBO_APPS_COMMAND_PROGRESS_H

#include "command/options.h"

/* A terminal gets a status line. Anything else gets a line every few seconds, which start later in
 * a run that nobody waits for. GOBO_PROGRESS=0 leaves those out, and --quiet both. */
void gobo_progress_open(const gobo_options *options);

/* Any thread: says what is being done. The clock runs from the first call after a rest. */
void gobo_progress_say(const char *format, ...) GOBO_PRINTF(1, 2);
void gobo_progress_rest(void);

typedef struct gobo_progress {
    const char *unit;     /* such as "frames" */
    uint64_t done, total; /* a total of 0 is unknown. The caller can change it at any time */
    double start_ms;
} gobo_progress;

/* Counts one as done, which is shown as `what` and `number`. */
void gobo_progress_step(gobo_progress *progress, const char *what, int32_t number);

#endif
