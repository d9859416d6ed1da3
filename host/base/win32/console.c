#include <gobo/system.h>

#include "base/win32/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

/* A console handler has nowhere but a global to write. */
static volatile LONG interrupted;
static HANDLE passed_on;

/* The arguments last as long as the process. */
char **gobo_console_open(int *count, char **arguments)
{
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdout), _O_BINARY);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    if (!wide)
        return NULL;
    int bytes = 0;
    for (int i = 0; i < *count; i++)
        bytes += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
    size_t table = ((size_t)*count + 1) * sizeof *arguments;
    arguments = calloc(1, table + (size_t)bytes);
    for (int i = 0, used = 0; arguments && i < *count; i++) {
        arguments[i] = (char *)arguments + table + used;
        used +=
            WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, arguments[i], bytes - used, NULL, NULL);
    }
    LocalFree(wide);
    return arguments;
}

bool gobo_console_is_terminal(FILE *stream)
{
    DWORD mode;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers */
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
           !InterlockedExchange(&interrupted, 1);
}

HANDLE gobo_win32_interrupt_event(DWORD process)
{
    char name[32];
    snprintf(name, sizeof name, "gobo-interrupt-%lu", process);
    return CreateEventA(NULL, TRUE, FALSE, name);
}

void gobo_console_catch_interrupts(void)
{
    if (!passed_on)
        passed_on = gobo_win32_interrupt_event(GetCurrentProcessId());
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool gobo_console_interrupted(void)
{
    return interrupted || (passed_on && WaitForSingleObject(passed_on, 0) == WAIT_OBJECT_0);
}

bool gobo_console_read(void *bytes, size_t size, size_t *got, gobo_error *error)
{
    _setmode(_fileno(stdin), _O_BINARY);
    *got = fread(bytes, 1, size, stdin);
    return !ferror(stdin) || gobo_error_errno(error, errno, "cannot read standard input");
}
