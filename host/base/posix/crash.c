#include "base/crash.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    STACK_BYTES = 64 << 10,
    REPORT_BYTES = 2048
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
    pthread_t thread;
    struct sigaction before[CAUSE_COUNT];
    char stack[STACK_BYTES]; /* for when the crash is the stack running out */
} installed;

static void restore_handlers(void)
{
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        sigaction(causes[i].number, &installed.before[i], NULL);
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    restore_handlers();
    const void *user = atomic_exchange(&installed.user, NULL);
    for (size_t i = 0; user && i < CAUSE_COUNT; i++) {
        if (causes[i].number != number)
            continue;
        char text[REPORT_BYTES];
        installed.report(user, causes[i].name, pthread_equal(pthread_self(), installed.thread),
                         text, sizeof text);
        ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
        (void)ignored;
    }
    /* A fault happens again on return, with its address intact for a debugger or a sanitizer. */
    if (info->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

void gobo_crash_install(gobo_crash_fn report, const void *user)
{
    gobo_crash_uninstall(installed.user);
    installed.report = report;
    installed.thread = pthread_self();
    installed.user = user;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = installed.stack, .ss_size = STACK_BYTES}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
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
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = STACK_BYTES}, NULL);
}
