/* Names the plugin that crashes, exits or hangs. */
#include "base/crash.h"
#include "base/thread.h"
#include "plugin/module.h"

#include <gobo/testing.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    TICK_MS = 20,
    USUAL_HANG_SECONDS = 10,
    SETUP_FACTOR = 3,
};

/* Exit handlers belong to the process, so this cannot belong to a renderer. */
static struct {
    _Atomic(gobo_calls *) calls;
    gobo_guard_desc desc;
    gobo_thread *watchdog;
    atomic_bool failing;
    bool has_handlers;
} guard;

static _Thread_local bool is_failing_thread;

/* ---- Ending the process ---- */

static _Noreturn void wait_for_the_end(void)
{
    for (;;)
        gobo_sleep_ms(TICK_MS);
}

/* Only the first thread to fail goes on, so that no other can end the process with status 0. */
static void begin_failing(void)
{
    if (atomic_exchange(&guard.failing, true))
        wait_for_the_end();
    is_failing_thread = true;
}

static void pass_on(const gobo_calls *calls, const gobo_failure *failure)
{
    if (calls && calls->report)
        gobo_appender_write(calls->report, failure, sizeof *failure);
}

/* Further exit handlers would take the driver apart under its own threads. */
static _Noreturn void fail(const gobo_calls *calls, gobo_failure *failure, uint32_t code)
{
    gobo_error_write(&failure->why, code, "%s", failure->why.message);
    pass_on(calls, failure);
    if (guard.desc.on_failure)
        guard.desc.on_failure(guard.desc.user, &failure->why);
    else
        fprintf(stderr, "gobo: %s\n", failure->why.message);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}

/* ---- Crashes ---- */

static bool report_crash(const void *user, const char *cause, void *context, char *text,
                         size_t capacity)
{
    gobo_calls *calls = (gobo_calls *)user;
    bool may_end =
        calls->report || (calls == guard.calls && guard.desc.flags & GOBO_GUARD_FAIL_ON_CRASH);
    if (may_end && !is_failing_thread)
        begin_failing();
    gobo_failure failure = {GOBO_FAILURE_CRASH};
    GOBO_APPEND(failure.why.message, cause);
    gobo_failure_place(&failure, calls, gobo_thread_self(), context, NULL);
    pass_on(calls, &failure);
    text[0] = 0;
    gobo_text_append(text, capacity,
                     (const char *const[]){"gobo: ", failure.why.message, "\n", NULL});
    return may_end && (*failure.called.path || *failure.code.path);
}

void gobo_guard_crashes(gobo_calls *calls)
{
    gobo_crash_install(report_crash, calls);
}

/* ---- Exits ---- */

void gobo_report_exit(const char *call, const char *file)
{
    if (is_failing_thread || (!guard.calls && !guard.failing))
        return;
    begin_failing();
    gobo_failure failure = {GOBO_FAILURE_EXIT};
    GOBO_APPEND(failure.why.message, call, " was called");
    gobo_calls *calls = guard.calls;
    if (calls)
        gobo_failure_place(&failure, calls, gobo_thread_self(), NULL, file);
    fail(calls, &failure, GOBO_ERROR_PLUGIN_MISUSE);
}

static void on_exit_call(void)
{
    gobo_report_exit("exit", NULL);
}

#ifdef __linux__
static void on_quick_exit_call(void)
{
    gobo_report_exit("quick_exit", NULL);
}
#endif

static bool add_exit_handlers(void)
{
#ifdef __linux__
    if (at_quick_exit(on_quick_exit_call) != 0)
        return false;
#endif
    return atexit(on_exit_call) == 0;
}

/* ---- Hangs ---- */

typedef struct timer {
    gobo_caller *caller;
    unsigned progress;
    uint64_t ticks; /* since that last changed */
} timer;

/* Time is counted in ticks, since the clock runs on while a debugger has stopped the process. */
static void tick(gobo_calls *calls, timer *self)
{
    gobo_caller *caller = self->caller;
    caller->readers++;
    const gobo_call *call = caller->call;
    unsigned progress = caller->progress;
    self->ticks = call && call->library && progress == self->progress ? self->ticks + 1 : 0;
    self->progress = progress;
    double seconds = (double)guard.desc.hang_seconds * (call && call->is_setup ? SETUP_FACTOR : 1);
    if (call && (double)self->ticks * TICK_MS > seconds * 1000) {
        begin_failing();
        gobo_failure failure = {GOBO_FAILURE_CRASH};
        gobo_error_format(&failure.why, "a call hung for %g s", seconds);
        gobo_failure_place(&failure, calls, call->thread, NULL, NULL);
        fail(calls, &failure, GOBO_ERROR_TIMEOUT);
    }
    caller->readers--;
}

typedef struct watchdog {
    gobo_calls *calls;
    timer timers[3];
} watchdog;

/* It runs alone, since a renderer from which the guard has passed can be destroyed at once. */
static void look(void *user)
{
    watchdog *self = user;
    gobo_calls *calls = guard.calls;
    if (calls != self->calls)
        *self = calls ? (watchdog){calls, {{&calls->frame}, {&calls->build}, {&calls->load}}}
                      : (watchdog){0};
    for (size_t i = 0; calls && i < sizeof self->timers / sizeof *self->timers; i++)
        tick(calls, &self->timers[i]);
}

static void watch(void *user)
{
    (void)user;
    for (watchdog self = {0}; guard.calls; gobo_sleep_ms(TICK_MS))
        gobo_alone(look, &self);
}

/* ---- Starting and stopping ---- */

void gobo_guard_forget(const gobo_calls *calls)
{
    gobo_crash_uninstall(calls);
    gobo_calls *expected = (gobo_calls *)calls;
    if (!calls || !atomic_compare_exchange_strong(&guard.calls, &expected, NULL))
        return;
    gobo_thread_join(guard.watchdog);
    guard.watchdog = NULL;
    if (guard.failing)
        wait_for_the_end();
}

typedef struct handover {
    gobo_calls *calls;
    gobo_guard_desc desc;
} handover;

static void hand_over(void *user)
{
    const handover *next = user;
    guard.desc = next->desc;
    guard.calls = next->calls;
}

/* The watchdog goes on from one renderer to the next, so a program can guard each in its turn. */
bool gobo_plugins_guard(gobo_plugins *plugins, const gobo_guard_desc *theirs, gobo_error *error)
{
    gobo_guard_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!(desc.hang_seconds >= 0))
        return gobo_error_as(error, BAD_VALUE, "expected a hang limit of 0 s or more, found %g",
                             desc.hang_seconds);
    if (desc.hang_seconds == 0)
        desc.hang_seconds = USUAL_HANG_SECONDS;
    if (!guard.has_handlers && !(guard.has_handlers = add_exit_handlers()))
        return gobo_error_memory(error);

    gobo_calls *calls = &((gobo_modules *)plugins)->calls;
    gobo_guard_crashes(calls);
    gobo_alone(hand_over, &(handover){calls, desc});
    if (!guard.watchdog)
        guard.watchdog = gobo_thread_start(watch, NULL);
    if (!guard.watchdog)
        gobo_guard_forget(calls);
    return guard.watchdog ||
           gobo_error_as(error, MEMORY, "cannot watch for hangs: out of memory or threads");
}
