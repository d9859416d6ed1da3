/* The files of --stats and --trace. */
#ifndef GOBO_APPS_COMMAND_MEASURE_H
#define GOBO_APPS_COMMAND_MEASURE_H

#include "command/session.h"

/* Does nothing without --stats. */
bool gobo_stats_write(gobo_session *session, gobo_error *error);

/* Events in Chrome's trace format, which Perfetto opens. Zero is empty. */
typedef struct gobo_trace {
    GOBO_ARRAY(char) text;
    double start_ms;
    bool full;
} gobo_trace;

/* Renders a frame. With --trace it then waits for it, and records its timings. */
bool gobo_trace_render(gobo_trace *trace, const gobo_session *session, const gobo_frame_desc *frame,
                       gobo_error *error);
/* Writes what was recorded, if anything, and frees it. */
bool gobo_trace_finish(gobo_trace *trace, gobo_session *session, gobo_error *error);

#endif
