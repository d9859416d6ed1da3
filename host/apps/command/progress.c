#include "command/progress.h"

#include "command/messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICK_MS = 20,
    STATUS_MS = 100,
    PATIENCE_MS = 1000,
    UNATTENDED_PATIENCE_MS = 10000,
    LOG_PAUSE_MS = 5000,
};

/* A process has one standard error, and so one of these. A thread of its own shows the text, since
 * the others can be inside a driver for a long time. */
static struct {
    gobo_thread *thread; /* it ends with the process: waiting for it would slow every run */
    gobo_lock *lock;     /* guards the rest */
    char text[160];      /* empty: at rest */
    double patience_ms, busy_since, shown_at;
    bool is_terminal, on_screen;
} status;

static void show(void)
{
    double now = gobo_clock_ms(), waited = now - status.busy_since;
    if (waited < status.patience_ms ||
        now - status.shown_at < (status.is_terminal ? STATUS_MS : LOG_PAUSE_MS))
        return;
    status.shown_at = now;
    status.on_screen = status.is_terminal;
    gobo_error line;
    gobo_error_format(&line, "[%u s] %s", (unsigned)(waited / 1000), status.text);
    if (status.is_terminal)
        gobo_print_status("%s", line.message);
    else
        gobo_print_log(NULL, GOBO_LOG_INFO, line.message);
}

static void keep_showing(void *unused)
{
    (void)unused;
    gobo_lock_take(status.lock);
    for (;;) {
        if (!*status.text) {
            gobo_lock_wait(status.lock);
            continue;
        }
        show();
        gobo_lock_give(status.lock);
        gobo_sleep_ms(TICK_MS);
        gobo_lock_take(status.lock);
    }
}

void gobo_progress_open(const gobo_options *options)
{
    const char *wanted = getenv("GOBO_PROGRESS");
    bool is_terminal = gobo_console_is_terminal(stderr);
    if (status.lock || options->quiet || (!is_terminal && wanted && strcmp(wanted, "0") == 0) ||
        !(status.lock = gobo_lock_create()))
        return;
    status.is_terminal = is_terminal;
    bool attended = status.is_terminal || options->watch ||
                    options->command & (GOBO_COMMAND_VIEW | GOBO_COMMAND_INSTALL);
    status.patience_ms = attended ? PATIENCE_MS : UNATTENDED_PATIENCE_MS;
    status.thread = gobo_thread_start(keep_showing, NULL);
}

void gobo_progress_say(const char *format, ...)
{
    if (!status.lock)
        return;
    gobo_lock_take(status.lock);
    if (!*status.text) {
        status.busy_since = gobo_clock_ms();
        gobo_lock_wake(status.lock);
    }
    va_list args;
    va_start(args, format);
    vsnprintf(status.text, sizeof status.text, format, args);
    va_end(args);
    gobo_lock_give(status.lock);
}

void gobo_progress_rest(void)
{
    if (!status.lock)
        return;
    gobo_lock_take(status.lock);
    if (status.on_screen)
        gobo_print_status("%s", "");
    status.on_screen = false;
    *status.text = 0;
    gobo_lock_give(status.lock);
}

/* The first step pays for compiling shaders, so the rate is taken from its end. */
void gobo_progress_step(gobo_progress *progress, const char *what, int32_t number)
{
    double now = gobo_clock_ms();
    if (++progress->done == 1)
        progress->start_ms = now;
    if (now - progress->start_ms < STATUS_MS) {
        gobo_progress_say("%s %d, and compiling what it needs", what, number);
        return;
    }
    double step_ms = (now - progress->start_ms) / (double)(progress->done - 1);
    if (!progress->total) {
        gobo_progress_say("%s %d   %.1f %s/s", what, number, 1000 / step_ms, progress->unit);
        return;
    }
    uint64_t total = GOBO_MAX(progress->total, progress->done);
    unsigned long left = (unsigned long)(step_ms * (double)(total - progress->done) / 1000 + 0.5);
    gobo_progress_say("%s %d   %3.0f%%   %.1f %s/s   %lu:%02lu:%02lu left", what, number,
                      100.0 * (double)progress->done / (double)total, 1000 / step_ms,
                      progress->unit, left / 3600, left / 60 % 60, left % 60);
}
