#include "base/win32/system.h"

#include <string.h>
#include <wchar.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13, /* a folder's must leave room for an 8.3 name */
    CAUSE_LENGTH = 256,
};

static void *allocate(gobo_arena *arena, size_t count, size_t size)
{
    void *memory = count ? gobo_arena_alloc(arena, count, size) : NULL;
    if (count && !memory)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return memory;
}

wchar_t *gobo_win32_widen(gobo_arena *arena, const char *text)
{
    if (!text) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return NULL;
    }
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = allocate(arena, (size_t)count, sizeof *wide);
    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count) ? wide : NULL;
}

char *gobo_win32_narrow(gobo_arena *arena, const wchar_t *text)
{
    int count = text ? WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL) : 0;
    char *bytes = allocate(arena, (size_t)count, 1);
    return bytes && WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, count, NULL, NULL) ? bytes
                                                                                        : NULL;
}

wchar_t *gobo_win32_wide_path(gobo_arena *arena, const char *path)
{
    const wchar_t *given = gobo_win32_widen(arena, path);
    DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = allocate(arena, count, sizeof *full);
    if (!full || !GetFullPathNameW(given, count, full, NULL))
        return NULL;
    bool shared = full[0] == L'\\' && full[1] == L'\\';
    if (count <= LONGEST_PLAIN_PATH || (shared && (full[2] == L'?' || full[2] == L'.')))
        return full;
    const wchar_t *prefix = shared ? L"\\\\?\\UNC" : L"\\\\?\\", *rest = full + shared;
    size_t start = wcslen(prefix), length = wcslen(rest);
    wchar_t *lifted = allocate(arena, start + length + 1, sizeof *lifted);
    if (lifted) {
        wmemcpy(lifted, prefix, start);
        wmemcpy(lifted + start, rest, length);
    }
    return lifted;
}

char *gobo_win32_narrow_path(gobo_arena *arena, const wchar_t *path)
{
    char *text = gobo_win32_narrow(arena, path);
    if (!text)
        return NULL;
    for (char *c = text; (c = strchr(c, '\\'));)
        *c = '/';
    if (strncmp(text, "//?/UNC/", strlen("//?/UNC/")) == 0) {
        text += strlen("//?/UN");
        text[0] = '/';
    } else if (strncmp(text, "//?/", strlen("//?/")) == 0 && text[4] && text[5] == ':') {
        text += strlen("//?/");
    }
    return text;
}

HANDLE gobo_win32_open(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags)
{
    gobo_arena arena = {0};
    const wchar_t *wide = gobo_win32_wide_path(&arena, path);
    HANDLE file = wide ? CreateFileW(wide, access, sharing, NULL, creation, flags, NULL)
                       : INVALID_HANDLE_VALUE;
    DWORD cause = GetLastError();
    gobo_arena_free(&arena);
    SetLastError(cause);
    return file;
}

void gobo_win32_close(HANDLE handle)
{
    DWORD cause = GetLastError();
    if (handle && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    SetLastError(cause);
}

static uint32_t code_of(DWORD cause)
{
    switch (cause) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return GOBO_ERROR_NOT_FOUND;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return GOBO_ERROR_NOT_ALLOWED;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return GOBO_ERROR_MEMORY;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_DLL_INIT_FAILED:
    case ERROR_MOD_NOT_FOUND:
    case ERROR_PROC_NOT_FOUND: return GOBO_ERROR_PLUGIN_REFUSED;
    default: return GOBO_ERROR_SYSTEM;
    }
}

bool gobo_win32_fail(gobo_error *error, DWORD cause, const char *format, ...)
{
    wchar_t wide[CAUSE_LENGTH];
    char text[CAUSE_LENGTH * 3 + 1];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  cause, 0, wide, CAUSE_LENGTH, NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        length--;
    int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, text, sizeof text, NULL, NULL);

    gobo_error what;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&what, format, args);
    va_end(args);
    if (bytes)
        gobo_error_write(error, code_of(cause), "%s: %.*s", what.message, bytes, text);
    else
        gobo_error_write(error, code_of(cause), "%s: Windows error %lu", what.message, cause);
    return false;
}

const char *gobo_win32_exception_name(DWORD code)
{
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION: return "access violation";
    case EXCEPTION_IN_PAGE_ERROR: return "unreadable page";
    case EXCEPTION_STACK_OVERFLOW: return "stack overflow";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_PRIV_INSTRUCTION: return "illegal instruction";
    case EXCEPTION_INT_DIVIDE_BY_ZERO: return "division by zero";
    case EXCEPTION_BREAKPOINT: return "breakpoint";
    case STATUS_STACK_BUFFER_OVERRUN: /* which is how the Universal CRT's abort ends a process */
        return "aborted";
    default: return NULL;
    }
}
