/* From a library's file to a loaded version. */
#include "plugin/module.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_LIBRARY ((size_t)1 << 30)

/* Hidden files are editors' and linkers' unfinished ones. */
static bool is_library_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return name[0] != '.' && suffix && gobo_text_equal(suffix, GOBO_LIBRARY_SUFFIX);
}

bool gobo_modules_search(const char *place, gobo_arena *arena, gobo_paths *paths, gobo_error *error)
{
    if (gobo_stamp_of(place).kind == GOBO_STAMP_FILE)
        return GOBO_PUSH(*paths, place) || gobo_error_memory(error);
    gobo_paths names = {0};
    bool ok = gobo_folder_list(place, arena, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        if (!is_library_name(names.items[i]))
            continue;
        const char *path = gobo_arena_print(arena, "%s/%s", place, names.items[i]);
        if (!path || (gobo_stamp_of(path).kind == GOBO_STAMP_FILE && !GOBO_PUSH(*paths, path)))
            ok = gobo_error_memory(error);
    }
    free(names.items);
    return ok;
}

static bool make_copy(gobo_modules *modules, gobo_module_file *file, const void *bytes, size_t size,
                      const gobo_library_facts *facts, gobo_error *error)
{
    /* The loader knows a library by its path, so no two versions may share one. */
    gobo_lock_take(modules->lock);
    file->copy_folder = gobo_arena_print(
        &modules->arena, "%s/%u", gobo_scratch_folder_path(modules->copies), modules->copy_count++);
    gobo_lock_give(modules->lock);
    if (!file->copy_folder)
        return gobo_error_memory(error);

    gobo_arena work = {0};
    const char *copy =
        gobo_folder_make(file->copy_folder, error)
            ? gobo_library_copy(file->path, bytes, size, facts, file->copy_folder, &work, error)
            : NULL;
    gobo_lock_take(modules->lock);
    file->copy = copy ? gobo_arena_print(&modules->arena, "%s", copy) : NULL;
    gobo_lock_give(modules->lock);
    gobo_arena_free(&work);
    if (!file->copy)
        gobo_module_discard(file);
    return copy && (file->copy || gobo_error_memory(error));
}

bool gobo_module_fetch(gobo_modules *modules, const char *path, uint32_t rank,
                       gobo_module_file *file, gobo_error *error)
{
    gobo_lock_take(modules->lock);
    path = gobo_arena_print(&modules->arena, "%s", path);
    gobo_lock_give(modules->lock);
    *file = (gobo_module_file){.path = path, .copy = path, .rank = rank};
    if (!path)
        return gobo_error_memory(error);

    size_t size;
    void *bytes = gobo_file_read(path, LARGEST_LIBRARY, &size, error);
    gobo_library_facts facts;
    bool ok = bytes && gobo_library_inspect(bytes, size, &facts, error);
    if (ok && facts.lacks_entry)
        ok = gobo_error_set(error, "not a plugin: the library does not export " GOBO_ENTRY_NAME);
    if (ok && modules->copies) {
        file->hash = gobo_hash(GOBO_HASH_SEED, bytes, size);
        ok = make_copy(modules, file, bytes, size, &facts, error);
    }
    free(bytes);
    return ok;
}

void gobo_module_discard(const gobo_module_file *file)
{
    if (file->copy_folder)
        gobo_path_remove(file->copy_folder);
}

const gobo_module *gobo_module_load(gobo_modules *modules, const gobo_module_file *file,
                                    gobo_error *error)
{
    gobo_plugin_entry_fn entry = gobo_library_load(file->copy, file->path, error);
    if (!entry)
        return NULL;
    const gobo_plugin *plugin = entry(GOBO_ABI);
    gobo_lock_take(modules->lock);
    const gobo_module *module = gobo_module_describe(plugin, file, &modules->arena, error);
    gobo_lock_give(modules->lock);
    return module;
}
