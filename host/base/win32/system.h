/* Between Gobo's UTF-8 and the UTF-16 and error codes of Windows. */
#ifndef GOBO_BASE_WIN32_SYSTEM_H
#define GOBO_BASE_WIN32_SYSTEM_H

#include "base/error.h"
#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define GOBO_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* These return text in `arena`. They accept NULL, and on failure return it and set the last error.
 */
wchar_t *gobo_win32_widen(gobo_arena *arena, const char *text);
char *gobo_win32_narrow(gobo_arena *arena, const wchar_t *text);
/* Absolute, with backslashes, and in the form that lifts MAX_PATH if it needs to be. */
wchar_t *gobo_win32_wide_path(gobo_arena *arena, const char *path);
/* The reverse: with / and without a \\?\ prefix. */
char *gobo_win32_narrow_path(gobo_arena *arena, const wchar_t *path);

/* CreateFileW, by UTF-8 path. */
HANDLE gobo_win32_open(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags);
/* Accepts NULL and INVALID_HANDLE_VALUE, and keeps the last error. */
void gobo_win32_close(HANDLE handle);

/* Setting this event makes gobo_console_interrupted true in the process with that ID. */
HANDLE gobo_win32_interrupt_event(DWORD process);

/* Sets "<format>: <what Windows calls `cause`>", and is false. */
bool gobo_win32_fail(gobo_error *error, DWORD cause, const char *format, ...) GOBO_PRINTF(3, 4);
/* The name of an exception code, or NULL if it is none that we know. */
const char *gobo_win32_exception_name(DWORD code);

#endif
