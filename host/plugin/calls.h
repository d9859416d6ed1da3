/* Which plugin each thread is calling, so that a crash, an exit or a hang can be put down to it. */
#ifndef GOBO_PLUGIN_CALLS_H
#define GOBO_PLUGIN_CALLS_H

#include "base/thread.h"
#include "plugin/catalog.h"
#include "plugin/exceptions.h"

#include <stdatomic.h>

/* It and its strings stay unchanged from gobo_call_enter until gobo_call_leave returns. */
typedef struct gobo_call {
    const gobo_library *library; /* NULL: the host's own code */
    const char *task, *pass;     /* each may be NULL */
    const char *during;          /* the function, such as "record"; NULL in a frame */
    bool is_setup;               /* it may take longer than other calls */
    const struct gobo_call *outer;
} gobo_call;

/* One thread at a time makes calls through it. Any thread can read it. */
typedef struct gobo_caller {
    _Atomic(const gobo_call *) call; /* the innermost, or NULL */
    atomic_uint progress;            /* changes unless a call is stuck */
    atomic_uint readers;             /* threads that are reading `call`'s strings */
} gobo_caller;

typedef struct gobo_calls {
    gobo_caller frame; /* between and in frames, on the render thread */
    gobo_caller build; /* while a build is made or destroyed */
    gobo_caller load;  /* a library's constructors and entry */
} gobo_calls;

/* Starts the current call's time limit again. */
static inline void gobo_call_progress(gobo_caller *caller)
{
    unsigned progress = atomic_load_explicit(&caller->progress, memory_order_relaxed);
    atomic_store_explicit(&caller->progress, progress + 1, memory_order_relaxed);
}

static inline void gobo_call_enter(gobo_caller *caller, gobo_call *call)
{
    call->outer = atomic_load_explicit(&caller->call, memory_order_relaxed);
    gobo_call_progress(caller);
    atomic_store_explicit(&caller->call, call, memory_order_release);
}

/* Does nothing outside a call. A reader that has seen the call finishes before this returns, so
 * the names cannot be freed under it. */
static inline void gobo_call_leave(gobo_caller *caller)
{
    const gobo_call *call = atomic_load_explicit(&caller->call, memory_order_relaxed);
    if (!call)
        return;
    gobo_call_progress(caller);
    caller->call = call->outer;
    while (caller->readers)
        gobo_sleep_ms(1);
}

/* ---- guard.c ---- */

/* Reports crashes in these calls, in place of any others. Call it on the render thread. */
void gobo_guard_crashes(gobo_calls *calls);
/* Ends all reports about these calls. */
void gobo_guard_forget(const gobo_calls *calls);

#endif
