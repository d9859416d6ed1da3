/* Which plugin each thread is calling, so that a crash, an exit or a hang can be put down to it. */
#ifndef GOBO_PLUGIN_CALLS_H
#define GOBO_PLUGIN_CALLS_H

#include "base/file.h"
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
    uintptr_t thread;
} gobo_call;

/* One thread at a time makes calls through it. Any thread can read it. */
typedef struct gobo_caller {
    _Atomic(const gobo_call *) call; /* the innermost, or NULL */
    atomic_uint progress;            /* changes unless a call is stuck */
    atomic_uint readers;             /* threads that are reading `call`'s strings */
} gobo_caller;

/* A library's file that this process has loaded, or has begun to. */
typedef struct gobo_code {
    const char *path;           /* the very pointer that its gobo_library has */
    const char *file;           /* that the system has loaded */
    _Atomic(const char *) name; /* the plugin's; NULL until that is known */
    uint64_t hash;
    uint32_t number; /* how many came before it */
    bool is_bundled; /* it is the install's, and was there at the start */
    const struct gobo_code *earlier;
} gobo_code;

typedef struct gobo_calls {
    gobo_caller frame; /* between and in frames, on the render thread */
    gobo_caller build; /* while a build is made or destroyed */
    gobo_caller load;  /* a library's constructors and entry */
    _Atomic(const gobo_code *) newest_code;
    gobo_appender *report; /* takes a gobo_failure, if another process is to follow; or NULL */
} gobo_calls;

/* Starts the current call's time limit again. */
static inline void gobo_call_progress(gobo_caller *caller)
{
    unsigned progress = atomic_load_explicit(&caller->progress, memory_order_relaxed);
    atomic_store_explicit(&caller->progress, progress + 1, memory_order_relaxed);
}

static inline void gobo_call_enter(gobo_caller *caller, gobo_call *call)
{
    call->thread = gobo_thread_self();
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

/* ---- blame.c, all of which is safe inside a crash ---- */

typedef struct gobo_blame {
    uint64_t hash;   /* of the version */
    char path[2048]; /* empty: no library */
} gobo_blame;

/* Why a process ended. It is plain bytes, to be written to a file. */
typedef struct gobo_failure {
    enum {
        GOBO_FAILURE_NONE,
        GOBO_FAILURE_CRASH, /* or a hang, or a lost device */
        GOBO_FAILURE_EXIT,
    } kind;
    gobo_blame called, code; /* the library that was called, and the one whose code was running */
    char task[512];
    gobo_error why;
} gobo_failure;

/* Fills in who is to blame for what `thread` is doing, and goes on with failure->why to say where
 * that is. `context` is a crash's, and `file` that of the library that made an exit. Each may be
 * NULL. */
void gobo_failure_place(gobo_failure *failure, gobo_calls *calls, uintptr_t thread, void *context,
                        const char *file);
/* NULL for the host's own code, and for types that are linked in. */
const gobo_code *gobo_code_of(const gobo_calls *calls, const gobo_library *library);
void gobo_blame_code(gobo_blame *blame, const gobo_code *code); /* `blame` starts as zeros */

/* Appends as much as fits. `parts` ends with NULL. */
void gobo_text_append(char *text, size_t capacity, const char *const *parts);
#define GOBO_APPEND(array, ...)                                                                    \
    gobo_text_append(array, sizeof(array), (const char *const[]){__VA_ARGS__, NULL})

/* ---- guard.c ---- */

/* Reports crashes in these calls, in place of any others. Call it on the render thread,
 * which thereby gets a stack to report on. */
void gobo_guard_crashes(gobo_calls *calls);
/* Ends all reports about these calls. */
void gobo_guard_forget(const gobo_calls *calls);

#endif
