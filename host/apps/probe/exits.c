/* Catches a plugin's ways to end the process. The command has this file too. Neither program calls
 * exit(0) itself, so that is never a success. */
#include <gobo/crash.h>
#include <gobo/system.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef __linux__

/* These take the place of the C library's. Exit handlers would miss _exit and _Exit, and would run
 * only after those that a driver added later had taken it apart under its own threads. */

static _Noreturn void end(const char *function, int status, const void *caller)
{
    /* A plugin may fork, and its child may then exit. */
    if (!gobo_process_is_fork()) {
        char call[32];
        snprintf(call, sizeof call, "%s(%d)", function, status);
        const char *file = gobo_library_at(caller);
        gobo_report_exit(call, file);
        /* No renderer is guarded, as while plugins are first loaded. */
        if (status % 256 == 0) {
            fprintf(stderr, "gobo: %s was called by %s\n", call, file ? file : "a plugin");
            status = EXIT_FAILURE;
        }
    }
    gobo_process_exit(status);
}

GOBO_API void exit(int status)
{
    fflush(stdout);
    end("exit", status, __builtin_return_address(0));
}

GOBO_API void quick_exit(int status)
{
    end("quick_exit", status, __builtin_return_address(0));
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the C library's */
GOBO_API void _exit(int status);

/* NOLINTNEXTLINE(bugprone-reserved-identifier): likewise */
void _exit(int status)
{
    end("_exit", status, __builtin_return_address(0));
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): likewise */
GOBO_API void _Exit(int status)
{
    end("_Exit", status, __builtin_return_address(0));
}

#elif defined(__GNUC__)

static void report(void)
{
    gobo_report_exit("exit", NULL);
}

/* Windows runs libgobo's own handler only once it has ended every other thread. */
__attribute__((constructor)) static void add_handler(void)
{
    atexit(report);
}
#endif
