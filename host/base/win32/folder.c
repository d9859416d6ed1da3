#include "base/folder.h"

#include "base/win32/system.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PATH = 32768,
    NS_PER_TICK = 100,
};

#define TICKS_TO_1970 116444736000000000u

static int64_t nanoseconds(int64_t ticks)
{
    return (int64_t)(((uint64_t)ticks - TICKS_TO_1970) * NS_PER_TICK);
}

/* In a way that hinders no writer. */
static HANDLE open_to_ask(const char *path)
{
    return gobo_win32_open(path, FILE_READ_ATTRIBUTES, GOBO_SHARE_ALL, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS);
}

gobo_stamp gobo_stamp_of(const char *path)
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return (gobo_stamp){0};
    gobo_stamp stamp = {.kind = GOBO_STAMP_OTHER};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO dates;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts) &&
        GetFileInformationByHandleEx(file, FileBasicInfo, &dates, sizeof dates)) {
        bool folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        /* FAT keeps no time of change. */
        int64_t changed = GOBO_MAX(dates.ChangeTime.QuadPart, 0);
        stamp = (gobo_stamp){.kind = folder ? GOBO_STAMP_FOLDER : GOBO_STAMP_FILE,
                             .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                             .identity = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                             .written_ns = nanoseconds(dates.LastWriteTime.QuadPart),
                             .changed_ns =
                                 nanoseconds(changed ? changed : dates.LastWriteTime.QuadPart)};
    }
    CloseHandle(file);
    return stamp;
}

double gobo_stamp_age_ms(const gobo_stamp *stamp)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int64_t ticks = (int64_t)((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
    return (double)(nanoseconds(ticks) - stamp->changed_ns) * 1e-6;
}

bool gobo_file_is_being_written(const char *path)
{
    HANDLE file =
        gobo_win32_open(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, OPEN_EXISTING, 0);
    gobo_win32_close(file);
    return file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool gobo_folder_list(const char *path, gobo_arena *arena, gobo_paths *names, gobo_error *error)
{
    gobo_arena work = {0};
    const wchar_t *pattern = gobo_win32_wide_path(&work, gobo_arena_print(&work, "%s/*", path));
    WIN32_FIND_DATAW entry;
    HANDLE search = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    DWORD cause = GetLastError();
    gobo_arena_free(&work);
    if (search == INVALID_HANDLE_VALUE) /* a drive's root can be wholly empty */
        return cause == ERROR_FILE_NOT_FOUND ||
               gobo_win32_fail(error, cause, "cannot read the folder %s", path);
    uint32_t first = names->count;
    bool ok = true;
    do {
        if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0)
            continue;
        const char *name = gobo_win32_narrow(arena, entry.cFileName);
        ok = name && GOBO_PUSH(*names, name);
    } while (ok && FindNextFileW(search, &entry));
    FindClose(search);
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof *names->items, compare_names);
    return ok || gobo_error_memory(error);
}

bool gobo_folder_make(const char *path, gobo_error *error)
{
    gobo_arena arena = {0};
    const wchar_t *wide = gobo_win32_wide_path(&arena, path);
    bool ok = (wide && CreateDirectoryW(wide, NULL)) ||
              gobo_win32_fail(error, GetLastError(), "cannot make the folder %s", path);
    gobo_arena_free(&arena);
    return ok;
}

bool gobo_path_rename(const char *from, const char *to, gobo_error *error)
{
    gobo_arena arena = {0};
    const wchar_t *source = gobo_win32_wide_path(&arena, from);
    const wchar_t *target = source ? gobo_win32_wide_path(&arena, to) : NULL;
    bool ok = (target && MoveFileExW(source, target, 0)) ||
              gobo_win32_fail(error, GetLastError(), "cannot move %s to %s", from, to);
    gobo_arena_free(&arena);
    return ok;
}

void gobo_path_remove(const char *path)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    const wchar_t *wide = gobo_win32_wide_path(&arena, path);
    DWORD kind = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_DIRECTORY)) {
        if (!(kind & FILE_ATTRIBUTE_REPARSE_POINT))
            gobo_folder_list(path, &arena, &names, NULL);
        for (uint32_t i = 0; i < names.count; i++)
            gobo_path_remove(gobo_arena_print(&arena, "%s/%s", path, names.items[i]));
        RemoveDirectoryW(wide);
    } else if (wide) {
        DeleteFileW(wide);
    }
    free(names.items);
    gobo_arena_free(&arena);
}

/* With links resolved; NULL if the path leads nowhere. */
static const wchar_t *final_path(gobo_arena *arena, const char *path)
{
    HANDLE file = open_to_ask(path);
    DWORD count = file != INVALID_HANDLE_VALUE ? GetFinalPathNameByHandleW(file, NULL, 0, 0) : 0;
    wchar_t *found = count ? GOBO_NEW(arena, wchar_t, count + 1) : NULL;
    DWORD length = found ? GetFinalPathNameByHandleW(file, found, count + 1, 0) : 0;
    gobo_win32_close(file);
    return length && length <= count ? found : NULL;
}

const char *gobo_path_resolve(gobo_arena *arena, const char *path)
{
    gobo_arena work = {0};
    const wchar_t *found = final_path(&work, path);
    const char *text = found ? gobo_win32_narrow_path(arena, found) : NULL;
    gobo_arena_free(&work);
    return text;
}

const char *gobo_path_absolute(gobo_arena *arena, const char *path)
{
    gobo_arena work = {0};
    const wchar_t *found = final_path(&work, path);
    const char *text =
        gobo_win32_narrow_path(arena, found ? found : gobo_win32_wide_path(&work, path));
    gobo_arena_free(&work);
    return text ? text : gobo_arena_print(arena, "%s", path);
}

const char *gobo_path_installed(gobo_arena *arena, const char *relative)
{
    static const wchar_t landmark = 0;
    HMODULE module;
    gobo_arena work = {0};
    wchar_t *file = GOBO_NEW(&work, wchar_t, LONGEST_PATH);
    bool found = file &&
                 GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                        GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                    &landmark, &module) &&
                 GetModuleFileNameW(module, file, LONGEST_PATH);
    char *root = found ? gobo_win32_narrow_path(&work, file) : NULL;
    for (int level = 0; root && level < 2; level++) {
        char *slash = strrchr(root, '/');
        if (slash)
            *slash = 0;
    }
    const char *path = root ? gobo_arena_print(arena, "%s/%s", root, relative) : NULL;
    gobo_arena_free(&work);
    return path;
}

const char *gobo_data_home(gobo_arena *arena)
{
    return gobo_environment(arena, "APPDATA");
}

const char *gobo_environment(gobo_arena *arena, const char *name)
{
    gobo_arena work = {0};
    const wchar_t *key = gobo_win32_widen(&work, name);
    DWORD count = key ? GetEnvironmentVariableW(key, NULL, 0) : 0;
    wchar_t *value = count ? GOBO_NEW(&work, wchar_t, count) : NULL;
    const char *text = value && GetEnvironmentVariableW(key, value, count) && value[0]
                           ? gobo_win32_narrow(arena, value)
                           : NULL;
    gobo_arena_free(&work);
    return text;
}
