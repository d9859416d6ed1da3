/* Names the plugin that crashes, exits or hangs. */
#include "base/crash.h"
#include "base/thread.h"
#include "plugin/module.h"

#include <gobo/testing.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static _Thread_local bool is_render_thread, is_failing_thread;

/* ---- Saying where. The printf family is not safe in a signal handler ---- */

/* `parts` ends with NULL. */
static void append(char *text, size_t capacity, const char *const *parts)
{
    size_t used = strlen(text);
    for (; *parts; parts++)
        for (const char *c = *parts; *c && used + 1 < capacity; c++)
            text[used++] = *c;
    text[used] = 0;
}

#define APPEND(...) append(text, capacity, (const char *const[]){__VA_ARGS__, NULL})

static void append_call(const gobo_call *call, char *text, size_t capacity)
{
    const gobo_library *library = call->library;
    if (!library)
        APPEND("in the host");
    else if (!library->plugin.name)
        APPEND("in the plugin ", library->path);
    else
        APPEND("in the plugin '", library->plugin.name, "' (", library->path, ")");
    if (call->task)
        APPEND(", task '", call->task, "'");
    if (call->pass)
        APPEND(", pass '", call->pass, "'");
    else if (call->during)
        APPEND(", during `", call->during, "`");
    else if (call->task)
        APPEND(", during a frame");
}

static bool append_current_call(gobo_caller *caller, char *text, size_t capacity)
{
    caller->readers++;
    const gobo_call *call = caller->call;
    if (call)
        append_call(call, text, capacity);
    caller->readers--;
    return call != NULL;
}

static void append_place(gobo_calls *calls, bool on_render_thread, char *text, size_t capacity)
{
    if (!(on_render_thread && append_current_call(&calls->frame, text, capacity)) &&
        !append_current_call(&calls->build, text, capacity) &&
        !append_current_call(&calls->load, text, capacity))
        APPEND("outside any call to a plugin");
}

/* ---- Crashes ---- */

static void report_crash(const void *calls, const char *cause, bool on_render_thread, char *text,
                         size_t capacity)
{
    text[0] = 0;
    APPEND("gobo: ", cause, " ");
    append_place((gobo_calls *)calls, on_render_thread, text, capacity);
    APPEND("\n");
}

void gobo_guard_crashes(gobo_calls *calls)
{
    gobo_crash_install(report_crash, calls);
}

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

/* Further exit handlers would take the driver apart under its own threads. */
static _Noreturn void fail(const gobo_error *why)
{
    if (guard.desc.on_failure)
        guard.desc.on_failure(guard.desc.user, why);
    else
        fprintf(stderr, "gobo: %s\n", why->message);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}

void gobo_report_exit(const char *call, const char *file)
{
    if (is_failing_thread || (!guard.calls && !guard.failing))
        return;
    begin_failing();
    char place[sizeof(gobo_error)] = "";
    gobo_calls *calls = guard.calls;
    if (calls)
        append_place(calls, is_render_thread, place, sizeof place);
    gobo_error why;
    gobo_error_write(&why, GOBO_ERROR_PLUGIN_MISUSE, "%s was called %s", call, place);
    /* The call may come from a provider, or from a thread that a plugin has started. */
    if (file && !strstr(place, gobo_file_name_of(file)))
        gobo_error_write(&why, GOBO_ERROR_PLUGIN_MISUSE, "%s, by code in %s", why.message, file);
    fail(&why);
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
static void tick(timer *self)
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
        char place[sizeof(gobo_error)] = "";
        append_call(call, place, sizeof place);
        gobo_error why;
        gobo_error_write(&why, GOBO_ERROR_TIMEOUT, "a call hung for %g s %s", seconds, place);
        fail(&why);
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
        tick(&self->timers[i]);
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
    is_render_thread = true;
    gobo_alone(hand_over, &(handover){calls, desc});
    if (!guard.watchdog)
        guard.watchdog = gobo_thread_start(watch, NULL);
    if (!guard.watchdog)
        gobo_guard_forget(calls);
    return guard.watchdog ||
           gobo_error_as(error, MEMORY, "cannot watch for hangs: out of memory or threads");
}
