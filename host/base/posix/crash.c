#include "base/crash.h"

#include "base/thread.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__ /* where a program may have replaced _exit */
#define end_at_once gobo_process_exit
#else
#define end_at_once _exit
#endif

enum {
    REPORT_BYTES = 2048,
    LARGE_FRAME_BYTES = 64 << 10,
};

static const struct {
    int number;
    const char *name;
} causes[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},
              {SIGFPE, "SIGFPE"},   {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"}};

#define CAUSE_COUNT (sizeof causes / sizeof *causes)

/* Signal handlers belong to the process, so this cannot belong to a renderer. */
static struct {
    gobo_crash_fn report;
    _Atomic(const void *) user;
    atomic_bool reporting;
    struct sigaction before[CAUSE_COUNT];
    char stack[GOBO_CRASH_STACK_BYTES];
} installed;

static void restore_handlers(void)
{
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        sigaction(causes[i].number, &installed.before[i], NULL);
}

static bool is_stack_overflow(int number, const siginfo_t *info, const ucontext_t *context)
{
#if defined(__linux__) && defined(__x86_64__)
    uintptr_t stack = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__linux__) && defined(__aarch64__)
    uintptr_t stack = context->uc_mcontext.sp;
#else
    uintptr_t stack = 0;
    (void)context;
#endif
    return number == SIGSEGV && info->si_code > 0 && stack &&
           (uintptr_t)info->si_addr + LARGE_FRAME_BYTES - stack < (uintptr_t)2 * LARGE_FRAME_BYTES;
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    /* The threads of a parallel loop crash together, and must not cut the first one's report off.
     */
    while (atomic_exchange(&installed.reporting, true))
        gobo_sleep_ms(1);
    const void *user = atomic_exchange(&installed.user, NULL);
    for (size_t i = 0; user && i < CAUSE_COUNT; i++) {
        if (causes[i].number != number)
            continue;
        char text[REPORT_BYTES];
        bool ends = installed.report(
            user,
            is_stack_overflow(number, info, context) ? "SIGSEGV (stack overflow)" : causes[i].name,
            context, text, sizeof text);
        ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
        (void)ignored;
        if (ends)
            end_at_once(EXIT_FAILURE);
    }
    restore_handlers();
    installed.reporting = false;
    /* A fault happens again on return, with its address intact for a debugger or a sanitizer. */
    if (info->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

void gobo_crash_install(gobo_crash_fn report, const void *user)
{
    gobo_crash_uninstall(installed.user);
    installed.report = report;
    installed.user = user;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = installed.stack, .ss_size = GOBO_CRASH_STACK_BYTES}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < CAUSE_COUNT; i++) /* a crash in the report ends the process */
        sigaddset(&action.sa_mask, causes[i].number);
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        sigaction(causes[i].number, &action, &installed.before[i]);
}

void gobo_crash_uninstall(const void *user)
{
    if (!user || !atomic_compare_exchange_strong(&installed.user, &user, NULL))
        return;
    restore_handlers();
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_sp == installed.stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = GOBO_CRASH_STACK_BYTES}, NULL);
}
