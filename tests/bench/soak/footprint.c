#include "footprint.h"

#include <gobo/system.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MIB (1024.0 * 1024)

static long field_of(const char *status, const char *name)
{
    const char *line = status ? strstr(status, name) : NULL;
    return line ? strtol(line + strlen(name), NULL, 10) : 0;
}

static double resident_bytes(void)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    double bytes = 0;
    gobo_folder_list("/proc", &arena, &names, NULL);
    for (uint32_t i = 0; i < names.count; i++) {
        long id = strtol(names.items[i], NULL, 10);
        const char *path = id ? gobo_arena_print(&arena, "/proc/%ld/status", id) : NULL;
        char *status = path ? gobo_file_read(path, 1 << 20, &(size_t){0}, NULL) : NULL;
        if (id == getpid() || id == getppid() || field_of(status, "\nPPid:") == getpid())
            bytes += 1024.0 * (double)field_of(status, "\nVmRSS:");
        free(status);
    }
    free(names.items);
    gobo_arena_free(&arena);
    return bytes;
}

static double bytes_below(const char *path)
{
    gobo_stamp stamp = gobo_stamp_of(path);
    gobo_arena arena = {0};
    gobo_paths names = {0};
    double bytes = (double)stamp.size;
    if (stamp.kind == GOBO_STAMP_FOLDER)
        gobo_folder_list(path, &arena, &names, NULL);
    for (uint32_t i = 0; i < names.count; i++)
        bytes += bytes_below(gobo_arena_print(&arena, "%s/%s", path, names.items[i]));
    free(names.items);
    gobo_arena_free(&arena);
    return bytes;
}

void footprint_measure(footprint *peak, const char *folder)
{
    footprint now = {resident_bytes() / MIB, bytes_below(folder) / MIB};
    peak->memory = GOBO_MAX(peak->memory, now.memory);
    peak->files = GOBO_MAX(peak->files, now.files);
}
