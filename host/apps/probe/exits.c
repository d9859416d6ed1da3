/* Takes the place of the C library's ways to end the process, for plugins that call them. Exit
 * handlers alone would miss _exit and _Exit, and would run only after those that a driver added
 * later had taken it apart under its own threads. The command has this file too. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syscall */
#endif
#include <gobo/crash.h>

#ifdef __linux__
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t program;

__attribute__((constructor)) static void note_program(void)
{
    program = getpid();
}

static _Noreturn void end(const char *function, int status)
{
    /* A plugin may fork, and its child may then exit. */
    if (getpid() == program) {
        char call[32];
        snprintf(call, sizeof call, "%s(%d)", function, status);
        gobo_report_exit(call);
    }
    for (;;)
        syscall(SYS_exit_group, status);
}

GOBO_API void exit(int status)
{
    fflush(stdout);
    end("exit", status);
}

GOBO_API void quick_exit(int status)
{
    end("quick_exit", status);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the C library's */
GOBO_API void _exit(int status)
{
    end("_exit", status);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): likewise */
GOBO_API void _Exit(int status)
{
    end("_Exit", status);
}
#endif
