/* A file holds an entry and then its hash. It is renamed into place whole, so nothing is locked. */
#include "base/cache.h"

#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ENTRY_BYTES = 1 << 30,
    DISK_BLOCK_BYTES = 4096,
    TRIMS_PER_FILLING = 16,
};

const char *gobo_cache_folder(gobo_arena *arena)
{
    return gobo_personal_folder(arena, "XDG_CACHE_HOME", ".cache");
}

void *gobo_cache_read(const char *path, size_t *size)
{
    uint64_t hash;
    char *entry = gobo_file_read(path, MOST_ENTRY_BYTES + sizeof hash, size, NULL);
    if (entry && *size >= sizeof hash) {
        *size -= sizeof hash;
        memcpy(&hash, entry + *size, sizeof hash);
        entry[*size] = 0;
        if (hash == gobo_hash(GOBO_HASH_SEED, entry, *size))
            return entry;
    }
    free(entry);
    *size = 0;
    return NULL;
}

typedef struct cache_file {
    const char *path;
    gobo_stamp stamp;
} cache_file;

static int newest_first(const void *left, const void *right)
{
    const cache_file *a = left, *b = right;
    return (a->stamp.written_ns < b->stamp.written_ns) -
           (a->stamp.written_ns > b->stamp.written_ns);
}

static void trim(const char *folder, uint64_t most_bytes)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    cache_file *files = gobo_folder_list(folder, &arena, &names, NULL)
                            ? GOBO_NEW(&arena, cache_file, names.count)
                            : NULL;
    for (uint32_t i = 0; files && i < names.count; i++)
        if ((files[i].path = gobo_arena_print(&arena, "%s/%s", folder, names.items[i])))
            files[i].stamp = gobo_stamp_of(files[i].path);
    if (files)
        qsort(files, names.count, sizeof *files, newest_first);
    for (uint64_t i = 0, bytes = 0; files && i < names.count; i++)
        if (files[i].stamp.kind == GOBO_STAMP_FILE &&
            (bytes += gobo_align(files[i].stamp.size, DISK_BLOCK_BYTES)) > most_bytes)
            gobo_path_remove(files[i].path);
    free(names.items);
    gobo_arena_free(&arena);
}

void gobo_cache_write(const char *path, const void *bytes, size_t size, uint64_t most_bytes)
{
    char *folder = gobo_folder_of(path);
    char *entry = folder && size <= MOST_ENTRY_BYTES ? malloc(size + sizeof(uint64_t)) : NULL;
    if (entry) {
        uint64_t hash = gobo_hash(GOBO_HASH_SEED, bytes, size);
        if (size)
            memcpy(entry, bytes, size);
        memcpy(entry + size, &hash, sizeof hash);
        gobo_folder_make_for(path, NULL);
        gobo_file_write(path, entry, size + sizeof hash, NULL);
        /* Listing a full folder is slow, and no process knows what the others have written. So each
         * entry draws a lot, with a chance in proportion to the room that it takes. */
        uint64_t lot = gobo_hash(hash, path, strlen(path)) % (most_bytes / TRIMS_PER_FILLING + 1);
        if (lot < gobo_align(size + sizeof hash, DISK_BLOCK_BYTES))
            trim(folder, most_bytes);
    }
    free(entry);
    free(folder);
}
