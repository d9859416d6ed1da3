#include "base/crash.h"

#include "base/thread.h"
#include "base/win32/system.h"

#include <signal.h>
#include <string.h>

enum {
    REPORT_BYTES = 2048,
    MOST_FRAMES = 62,
    PATH_UNITS = 1024,
};

/* Exception filters belong to the process, so this cannot belong to a renderer. */
static struct {
    gobo_crash_fn report;
    void *volatile user;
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
    bool ends = installed.report(user, cause, NULL, text, sizeof text);
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
    if (ends)
        TerminateProcess(GetCurrentProcess(), 1);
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
    installed.user = (void *)user;
    SetThreadStackGuarantee(&(ULONG){GOBO_CRASH_STACK_BYTES});
    installed.filter_before = SetUnhandledExceptionFilter(on_exception);
    installed.abort_before = signal(SIGABRT, on_abort);
}

void gobo_crash_uninstall(const void *user)
{
    if (user && InterlockedCompareExchangePointer(&installed.user, NULL, (void *)user) == user)
        restore_handlers();
}

/* Inside an exception filter, the stack still has the frames that crashed. */
void gobo_crash_locate(gobo_crash_site *site, void *context)
{
    (void)context;
    void *frames[MOST_FRAMES];
    WORD count = CaptureStackBackTrace(0, MOST_FRAMES, frames, NULL);
    for (WORD i = 0; i < count && !site->owner; i++) {
        HMODULE module;
        wchar_t wide[PATH_UNITS];
        char file[3 * PATH_UNITS];
        if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                    GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                frames[i], &module) ||
            !GetModuleFileNameW(module, wide, PATH_UNITS) ||
            !WideCharToMultiByte(CP_UTF8, 0, wide, -1, file, sizeof file, NULL, NULL))
            continue;
        for (char *slash; (slash = strchr(file, '\\'));)
            *slash = '/';
        site->owner = site->find_owner(site->user, file);
        site->offset = (uintptr_t)frames[i] - (uintptr_t)module;
    }
}

/* A call that hangs is named without its place in the code. */
void gobo_crash_locate_thread(gobo_crash_site *site, uintptr_t thread)
{
    (void)site, (void)thread;
}
