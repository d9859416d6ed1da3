#include "base/file.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/win32/system.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_TRANSFER = 1 << 30,
    /* A viewer or a virus scanner that has the old file open blocks its replacement for a moment.
     */
    REPLACE_ATTEMPTS = 50,
    REPLACE_PAUSE_MS = 10,
};

static char *read_all(HANDLE file, const char *path, size_t limit, size_t *size, gobo_error *error)
{
    LARGE_INTEGER length;
    bool sized = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &length);
    uint64_t expected = sized ? (uint64_t)length.QuadPart : 0;
    char *bytes = NULL;
    size_t used = 0, capacity = 0;
    for (DWORD got = 1; got; used += got) {
        if (used > limit || expected > limit) {
            gobo_error_as(error, LIMIT, "%s: larger than the limit of %zu MiB", path, limit >> 20);
            free(bytes);
            return NULL;
        }
        if (used + 1 >= capacity) {
            capacity = capacity ? capacity * 2 : (size_t)expected + 4096;
            char *grown = realloc(bytes, capacity);
            if (!grown) {
                gobo_error_as(error, MEMORY, "%s: out of memory", path);
                free(bytes);
                return NULL;
            }
            bytes = grown;
        }
        DWORD room = (DWORD)GOBO_MIN(capacity - used - 1, LARGEST_TRANSFER);
        if (!ReadFile(file, bytes + used, room, &got, NULL) &&
            GetLastError() != ERROR_BROKEN_PIPE) {
            gobo_win32_fail(error, GetLastError(), "cannot read %s", path);
            free(bytes);
            return NULL;
        }
    }
    bytes[used] = 0;
    *size = used;
    return bytes;
}

void *gobo_file_read(const char *path, size_t limit, size_t *size, gobo_error *error)
{
    HANDLE file = gobo_win32_open(path, GENERIC_READ, GOBO_SHARE_ALL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        gobo_win32_fail(error, GetLastError(), "cannot read %s", path);
        return NULL;
    }
    char *bytes = read_all(file, path, limit, size, error);
    CloseHandle(file);
    return bytes;
}

/* These return 0 or the cause. */
static DWORD write_and_close(HANDLE file, const char *bytes, size_t size)
{
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError();
    DWORD cause = 0;
    for (DWORD put = 0; size && !cause; bytes += put, size -= put)
        if (!WriteFile(file, bytes, (DWORD)GOBO_MIN(size, LARGEST_TRANSFER), &put, NULL))
            cause = GetLastError();
    return !CloseHandle(file) && !cause ? GetLastError() : cause;
}

static DWORD move_over(const wchar_t *from, const wchar_t *to)
{
    for (int attempt = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); attempt++) {
        DWORD cause = GetLastError();
        if ((cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION) ||
            attempt == REPLACE_ATTEMPTS)
            return cause;
        Sleep(REPLACE_PAUSE_MS);
    }
    return 0;
}

static DWORD replace(gobo_arena *arena, const char *path, const void *bytes, size_t size)
{
    const char *target = gobo_path_absolute(arena, path);
    const wchar_t *final = gobo_win32_wide_path(arena, target), *temporary = NULL;
    if (!final)
        return GetLastError();
    int folder = (int)(gobo_file_name_of(target) - target);
    HANDLE file = INVALID_HANDLE_VALUE;
    for (unsigned attempt = 0; file == INVALID_HANDLE_VALUE; attempt++) {
        temporary =
            gobo_win32_wide_path(arena, gobo_arena_print(arena, "%.*s.gobo-%lu-%u.part", folder,
                                                         target, GetCurrentProcessId(), attempt));
        if (temporary)
            file = CreateFileW(temporary, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        if (file == INVALID_HANDLE_VALUE && GetLastError() != ERROR_FILE_EXISTS)
            return GetLastError();
    }
    DWORD cause = write_and_close(file, bytes, size);
    if (!cause)
        cause = move_over(temporary, final);
    if (cause)
        DeleteFileW(temporary);
    return cause;
}

/* Windows ignores the case of names. */
const char *gobo_path_key(gobo_arena *arena, const char *path)
{
    const char *full = gobo_path_absolute(arena, path);
    const char *name = full ? gobo_file_name_of(full) : NULL;
    const char *folder = full ? gobo_arena_print(arena, "%.*s.", (int)(name - full), full) : NULL;
    folder = folder ? gobo_path_absolute(arena, folder) : NULL;
    wchar_t *wide =
        gobo_win32_widen(arena, folder ? gobo_arena_print(arena, "%s/%s", folder, name) : NULL);
    return wide ? gobo_win32_narrow(arena, CharUpperW(wide)) : NULL;
}

bool gobo_file_write(const char *path, const void *bytes, size_t size, gobo_error *error)
{
    gobo_arena arena = {0};
    const wchar_t *full = gobo_win32_wide_path(&arena, path);
    DWORD cause;
    if (!full)
        cause = GetLastError();
    else if (wcsncmp(full, L"\\\\.\\", wcslen(L"\\\\.\\")) == 0) /* NUL, or a pipe */
        cause = write_and_close(
            CreateFileW(full, GENERIC_WRITE, GOBO_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL), bytes,
            size);
    else
        cause = replace(&arena, path, bytes, size);
    gobo_arena_free(&arena);
    return !cause || gobo_win32_fail(error, cause, "cannot write %s", path);
}

gobo_appender *gobo_appender_open(const char *path)
{
    HANDLE file = gobo_win32_open(path, FILE_APPEND_DATA, GOBO_SHARE_ALL, OPEN_EXISTING, 0);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

bool gobo_appender_write(gobo_appender *appender, const void *bytes, size_t size)
{
    DWORD put = 0;
    return WriteFile(appender, bytes, (DWORD)size, &put, NULL) && put == size;
}

void gobo_appender_close(gobo_appender *appender)
{
    gobo_win32_close(appender);
}
