#include "plugin/lineages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct name {
    char text[2 * 16 + 1];
} name;

/* Of a version's file, and with a hash of 0, of the path in the journal. */
static name name_of(const gobo_lineage *lineage, uint64_t hash)
{
    name it;
    snprintf(it.text, sizeof it.text, "%016" PRIx64 "%016" PRIx64, lineage->id, hash);
    return it;
}

static const char *file_of(const gobo_lineages *lineages, const gobo_lineage *lineage,
                           uint64_t hash, gobo_arena *arena)
{
    return gobo_arena_print(arena, "%s/%s", lineages->folder, name_of(lineage, hash).text);
}

bool gobo_lineages_open(gobo_lineages *lineages, const char *folder, gobo_error *error)
{
    *lineages = (gobo_lineages){folder, gobo_journal_open_private(folder, error)};
    if (!lineages->journal)
        return false;
    size_t size;
    const gobo_lineage *kept = gobo_journal_get(lineages->journal, "lineages", &size);
    for (size_t i = 0; i < size / sizeof *kept; i++)
        if (!GOBO_PUSH(lineages->all, kept[i]))
            return gobo_error_memory(error);
    return true;
}

void gobo_lineages_close(gobo_lineages *lineages)
{
    gobo_journal_close(lineages->journal, false);
    free(lineages->all.items);
}

static void commit(const gobo_lineages *lineages)
{
    gobo_journal_put(lineages->journal, "lineages", lineages->all.items,
                     lineages->all.count * sizeof(gobo_lineage));
    gobo_journal_commit(lineages->journal, NULL);
}

static uint64_t id_of(const char *path)
{
    return gobo_hash(GOBO_HASH_SEED, path, strlen(path));
}

gobo_lineage *gobo_lineages_find(const gobo_lineages *lineages, const char *path)
{
    uint64_t id = id_of(path);
    for (uint32_t i = 0; i < lineages->all.count; i++)
        if (lineages->all.items[i].id == id)
            return &lineages->all.items[i];
    return NULL;
}

/* Adds it, or moves it to the end. NULL if memory ran out. */
static gobo_lineage *touch(gobo_lineages *lineages, const char *path)
{
    gobo_lineage *known = gobo_lineages_find(lineages, path);
    gobo_lineage it = known ? *known : (gobo_lineage){id_of(path)};
    if (known)
        memmove(known, known + 1,
                (size_t)(lineages->all.items + --lineages->all.count - known) * sizeof it);
    gobo_journal_put_text(lineages->journal, name_of(&it, 0).text, path);
    return GOBO_PUSH(lineages->all, it) ? &lineages->all.items[lineages->all.count - 1] : NULL;
}

static uint32_t index_of(const gobo_lineage *lineage, uint64_t hash)
{
    uint32_t index = 0;
    while (index < lineage->count && lineage->versions[index] != hash)
        index++;
    return index;
}

static bool has_failed(const gobo_lineage *lineage, uint32_t index)
{
    return lineage->failed >> index & 1;
}

void gobo_lineages_store(const gobo_lineages *lineages, const gobo_module_file *file)
{
    gobo_arena arena = {0};
    size_t size;
    const char *path = file_of(lineages, &(gobo_lineage){id_of(file->path)}, file->hash, &arena);
    void *bytes = file->copy ? gobo_file_read(file->copy, GOBO_LARGEST_LIBRARY, &size, NULL) : NULL;
    if (path && bytes)
        gobo_file_write(path, bytes, size, NULL);
    free(bytes);
    gobo_arena_free(&arena);
}

static void drop_unless_kept(const gobo_lineages *lineages, const gobo_lineage *lineage,
                             uint64_t hash, gobo_arena *arena)
{
    const char *path = file_of(lineages, lineage, hash, arena);
    if (path && index_of(lineage, hash) == lineage->count)
        gobo_path_remove(path);
}

void gobo_lineages_settle(gobo_lineages *lineages, const gobo_module_file *file, bool runs)
{
    gobo_arena arena = {0};
    gobo_lineage *lineage = gobo_lineages_find(lineages, file->path);
    gobo_lineage old = lineage ? *lineage : (gobo_lineage){id_of(file->path)};
    const char *path = file_of(lineages, &old, file->hash, &arena);
    if (runs && path && gobo_stamp_of(path).size && (lineage = touch(lineages, file->path))) {
        *lineage = (gobo_lineage){old.id, {file->hash}, .count = 1, .rank = file->rank};
        for (uint32_t i = 0; i < old.count && lineage->count < GOBO_KEPT_VERSIONS; i++)
            if (!has_failed(&old, i) && old.versions[i] != file->hash)
                lineage->versions[lineage->count++] = old.versions[i];
        commit(lineages);
        for (uint32_t i = 0; i < old.count; i++)
            drop_unless_kept(lineages, lineage, old.versions[i], &arena);
    } else {
        drop_unless_kept(lineages, &old, file->hash, &arena);
    }
    gobo_arena_free(&arena);
}

void gobo_lineages_start(gobo_lineages *lineages, const gobo_module_file *file)
{
    const gobo_lineage *lineage = gobo_lineages_find(lineages, file->path);
    if (lineage && (lineage->count || lineage->shunned == file->hash))
        return;
    gobo_lineages_store(lineages, file);
    gobo_lineages_settle(lineages, file, true);
}

bool gobo_lineages_blame(gobo_lineages *lineages, const char *path, uint64_t hash)
{
    gobo_lineage *lineage = touch(lineages, path);
    if (!lineage)
        return false;
    uint32_t index = index_of(lineage, hash);
    if (index < lineage->count)
        lineage->failed |= 1u << index;
    else
        lineage->shunned = hash;
    commit(lineages);
    return lineage->failed != (1u << lineage->count) - 1;
}

void gobo_lineages_leave_out(gobo_lineages *lineages, const char *path)
{
    gobo_lineage *lineage = touch(lineages, path);
    if (lineage)
        lineage->left_out = true;
    commit(lineages);
}

static uint64_t choice_of(const gobo_lineage *lineage)
{
    for (uint32_t i = 0; i < lineage->count; i++)
        if (!has_failed(lineage, i))
            return lineage->versions[i];
    return lineage->versions[0];
}

/* Whether the library's file holds the version that is loaded, or one that has failed. */
static bool holds_nothing_new(const gobo_lineage *lineage, const char *path)
{
    size_t size;
    void *bytes = gobo_file_read(path, GOBO_LARGEST_LIBRARY, &size, NULL);
    uint64_t hash = bytes ? gobo_hash(GOBO_HASH_SEED, bytes, size) : 0;
    free(bytes);
    return hash == choice_of(lineage) || hash == lineage->shunned ||
           has_failed(lineage, index_of(lineage, hash));
}

static bool load(const gobo_lineages *lineages, const gobo_lineage *lineage, gobo_modules *modules)
{
    const char *path = gobo_modules_keep(
        modules, gobo_journal_get(lineages->journal, name_of(lineage, 0).text, NULL), NULL);
    const char *source = file_of(lineages, lineage, choice_of(lineage), &modules->arena);
    if (!path || !source)
        return false;
    gobo_found_file found = {.path = path, .stamp = gobo_stamp_of(path), .rank = lineage->rank};
    if (!holds_nothing_new(lineage, path))
        found.stamp = (gobo_stamp){0};
    gobo_module_file file;
    gobo_error why = {"it failed, and it has no version that did not"};
    bool loaded = !lineage->left_out &&
                  gobo_module_fetch_from(modules, path, source, lineage->rank, &file, &why) &&
                  gobo_modules_add(modules, gobo_module_load(modules, &file, &why), &why);
    return (loaded || (found.refusal = gobo_modules_keep(modules, why.message, NULL))) &&
           GOBO_PUSH(modules->found, found);
}

/* One that was blamed before any version was kept is found in its folder, as usual. */
bool gobo_lineages_load(const gobo_lineages *lineages, gobo_modules *modules)
{
    for (uint32_t i = 0; i < lineages->all.count; i++) {
        const gobo_lineage *lineage = &lineages->all.items[i];
        if ((lineage->count || lineage->left_out) && !load(lineages, lineage, modules))
            return false;
    }
    return true;
}
