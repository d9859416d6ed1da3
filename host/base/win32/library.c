#include "base/library.h"

#include "base/file.h"
#include "base/path.h"
#include "base/win32/system.h"

#include <fenv.h>
#include <stdlib.h>

/* The copy needs nothing beside it, since loading searches the original's folder. */
const char *gobo_library_copy(const char *original, const void *bytes, size_t size,
                              const gobo_library_facts *facts, const char *folder,
                              gobo_arena *arena, gobo_error *error)
{
    (void)facts;
    const char *copy = gobo_arena_print(arena, "%s/%s", folder, gobo_file_name_of(original));
    if (!copy)
        (void)gobo_error_memory(error);
    return copy && gobo_file_write(copy, bytes, size, error) ? copy : NULL;
}

/* DLLs that it needs come from `folder`, the program's or the system's: never from the working
 * directory. Returns 0 or the cause. */
static DWORD load(const wchar_t *path, const wchar_t *folder, HMODULE *library)
{
    /* A library built for fast maths can make the thread that loads it flush denormals. */
    fenv_t arithmetic;
    fegetenv(&arithmetic);
    DWORD dialogs = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &dialogs);
    DLL_DIRECTORY_COOKIE searched = AddDllDirectory(folder);
    *library = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    DWORD cause = *library ? 0 : GetLastError();
    if (searched)
        RemoveDllDirectory(searched);
    SetThreadErrorMode(dialogs, NULL);
    fesetenv(&arithmetic);
    return cause;
}

gobo_plugin_entry_fn gobo_library_load(const char *path, const char *original, gobo_error *error)
{
    gobo_arena arena = {0};
    char *home = gobo_folder_of(original);
    const wchar_t *folder = gobo_win32_wide_path(&arena, home);
    const wchar_t *file = folder ? gobo_win32_wide_path(&arena, path) : NULL;
    HMODULE library = NULL;
    DWORD cause = file ? load(file, folder, &library) : GetLastError();
    free(home);
    gobo_arena_free(&arena);
    if (!library) {
        gobo_win32_fail(error, cause, "%s",
                        cause == ERROR_MOD_NOT_FOUND ? "a DLL that it needs is not beside it"
                                                     : "cannot load it");
        return NULL;
    }
    FARPROC entry = GetProcAddress(library, GOBO_ENTRY_NAME);
    if (!entry)
        gobo_error_as(error, PLUGIN_REFUSED,
                      "not a plugin: the library does not export " GOBO_ENTRY_NAME);
    return (gobo_plugin_entry_fn)(void (*)(void))entry;
}

bool gobo_library_is_loaded(const char *path)
{
    gobo_arena arena = {0};
    const wchar_t *file = gobo_win32_wide_path(&arena, path);
    bool loaded = file && GetModuleHandleW(file);
    gobo_arena_free(&arena);
    return loaded;
}
