/* Saying which plugin crashed, exited or hung. Signal and exit handlers belong to the process, so
 * one renderer at a time can have these reports: the latest to ask. Ask on the render thread. */
#ifndef GOBO_CRASH_H
#define GOBO_CRASH_H

#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now until the renderer is destroyed, a crash first names the plugin, task and pass on
 * standard error, and then takes its usual course. On Linux it runs addr2line for the source line.
 */
GOBO_API void gobo_renderer_report_crashes(gobo_renderer *renderer);

/* Flags of a guard. */
enum {
    /* A plugin's crash ends the process with status 1 once it is reported, and with no call of
     * `on_failure`. A debugger still stops at the crash. */
    GOBO_GUARD_FAIL_ON_CRASH = 1 << 0,
};

typedef struct gobo_guard_desc {
    uint32_t size;
    /* How long one call to a plugin may take. `open`, `create` and `init` get three times as long,
     * counted from their latest `read_file` or `alloc`. Waits for the GPU do not count, nor does
     * time for which the process is stopped. 0: 10. INFINITY: no limit. */
    float hang_seconds;
    /* Reports `why` and removes unfinished files. It runs on any thread, while the render thread
     * may be running or stuck, so it must not use the renderer. NULL: `why` goes to stderr. */
    void (*on_failure)(void *user, const gobo_error *why);
    void *user;
    uint32_t flags;
    uint32_t reserved;
} gobo_guard_desc;

/* Reports crashes as above. Also, until the renderer is destroyed, a call to exit or quick_exit, or
 * a plugin that hangs, calls `on_failure` and ends the process with status 1. The program's own
 * calls to exit count too, so destroy the renderer first. `desc` may be NULL. */
GOBO_API bool gobo_renderer_guard(gobo_renderer *renderer, const gobo_guard_desc *desc,
                                  gobo_error *error);

/* For a program that replaces the C library's _exit and _Exit, which run no handlers. If a renderer
 * is guarded, this fails the run as above, and otherwise it returns. `call` is such as "_exit",
 * and `file` is the library that made it, or NULL. */
GOBO_API void gobo_report_exit(const char *call, const char *file);

#ifdef __cplusplus
}
#endif
#endif
