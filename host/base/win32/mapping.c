#include "base/mapping.h"

#include "base/win32/system.h"

static gobo_mapping map(HANDLE file, uint64_t size, DWORD protection, DWORD access)
{
    HANDLE section =
        CreateFileMappingW(file, NULL, protection, (DWORD)(size >> 32), (DWORD)size, NULL);
    void *bytes = section ? MapViewOfFile(section, access, 0, 0, 0) : NULL;
    gobo_win32_close(section);
    return (gobo_mapping){bytes, bytes ? (size_t)size : 0};
}

gobo_mapping gobo_map_memory(size_t size)
{
    return map(INVALID_HANDLE_VALUE, size, PAGE_READWRITE, FILE_MAP_WRITE);
}

gobo_mapping gobo_map_file(const char *path)
{
    HANDLE file = gobo_win32_open(path, GENERIC_READ, GOBO_SHARE_ALL, OPEN_EXISTING, 0);
    LARGE_INTEGER size;
    gobo_mapping mapping = {0};
    if (file != INVALID_HANDLE_VALUE && GetFileSizeEx(file, &size))
        mapping = map(file, (uint64_t)size.QuadPart, PAGE_READONLY, FILE_MAP_READ);
    gobo_win32_close(file);
    return mapping;
}

void gobo_unmap(gobo_mapping *mapping)
{
    if (mapping->bytes)
        UnmapViewOfFile(mapping->bytes);
    *mapping = (gobo_mapping){0};
}
