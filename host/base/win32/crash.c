#include "base/crash.h"

#include "base/win32/system.h"

#include <signal.h>
#include <string.h>

enum {
    STACK_BYTES = 64 << 10,
    REPORT_BYTES = 2048
};

/* Exception filters belong to the process, so this cannot belong to a renderer. */
static struct {
    gobo_crash_fn report;
    void *volatile user;
    DWORD thread;
    LPTOP_LEVEL_EXCEPTION_FILTER filter_before;
    void (*abort_before)(int);
} installed;

static void restore_handlers(void)
{
    SetUnhandledExceptionFilter(installed.filter_before);
    signal(SIGABRT, installed.abort_before);
}

static void report_once(const char *cause)
{
    restore_handlers();
    const void *user = InterlockedExchangePointer(&installed.user, NULL);
    if (!user)
        return;
    char text[REPORT_BYTES];
    installed.report(user, cause, GetCurrentThreadId() == installed.thread, text, sizeof text);
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    const char *name = gobo_win32_exception_name(exception->ExceptionRecord->ExceptionCode);
    report_once(name ? name : "unhandled exception");
    return installed.filter_before ? installed.filter_before(exception) : EXCEPTION_CONTINUE_SEARCH;
}

static void on_abort(int number)
{
    report_once("SIGABRT");
    raise(number);
}

void gobo_crash_install(gobo_crash_fn report, const void *user)
{
    gobo_crash_uninstall(installed.user);
    installed.report = report;
    installed.thread = GetCurrentThreadId();
    installed.user = (void *)user;
    SetThreadStackGuarantee(
        &(ULONG){STACK_BYTES}); /* for when the crash is the stack running out */
    installed.filter_before = SetUnhandledExceptionFilter(on_exception);
    installed.abort_before = signal(SIGABRT, on_abort);
}

void gobo_crash_uninstall(const void *user)
{
    if (user && InterlockedCompareExchangePointer(&installed.user, NULL, (void *)user) == user)
        restore_handlers();
}
