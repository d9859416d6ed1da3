#include "command/progress.h"

#include "command/messages.h"

enum {
    STATUS_MS = 100
};

/* The first step pays for compiling shaders, so the rate is taken from its end. */
void gobo_progress_step(gobo_progress *progress, const char *what, int32_t number)
{
    double now = gobo_clock_ms();
    if (++progress->done == 1)
        progress->start_ms = progress->shown_ms = now;
    if (now - progress->shown_ms < STATUS_MS)
        return;
    progress->shown_ms = now;
    double step_ms = (now - progress->start_ms) / (double)(progress->done - 1);
    if (!progress->total) {
        gobo_print_status("%s %d   %.1f %s/s", what, number, 1000 / step_ms, progress->unit);
        return;
    }
    uint64_t total = GOBO_MAX(progress->total, progress->done);
    unsigned long left = (unsigned long)(step_ms * (double)(total - progress->done) / 1000 + 0.5);
    gobo_print_status("%s %d   %3.0f%%   %.1f %s/s   %lu:%02lu:%02lu left", what, number,
                      100.0 * (double)progress->done / (double)total, 1000 / step_ms,
                      progress->unit, left / 3600, left / 60 % 60, left % 60);
}
