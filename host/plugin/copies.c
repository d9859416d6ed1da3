/* Reading a library's file, and the private copies that let it be overwritten while it runs. */
#include "base/file.h"
#include "base/mapping.h"
#include "plugin/module.h"

#include <stdlib.h>

/* A cleaner of temporary files may have removed the scratch folder. Its name could then be
 * anyone's, so a new one is made. */
static bool ensure_scratch(gobo_modules *modules, gobo_error *error)
{
    if (modules->scratch) {
        gobo_stamp now = gobo_stamp_of(gobo_scratch_folder_path(modules->scratch));
        if (now.kind == GOBO_STAMP_FOLDER && now.identity == modules->scratch_identity)
            return true;
    }
    gobo_scratch_folder_destroy(modules->scratch);
    modules->scratch = gobo_scratch_folder_create(error);
    if (modules->scratch)
        modules->scratch_identity =
            gobo_stamp_of(gobo_scratch_folder_path(modules->scratch)).identity;
    return modules->scratch != NULL;
}

static bool make_copy(gobo_modules *modules, gobo_module_file *file, const void *bytes, size_t size,
                      const gobo_library_facts *facts, gobo_error *error)
{
    if (!ensure_scratch(modules, error))
        return false;
    /* The loader knows a library by its path, so no two versions may share one. */
    gobo_arena work = {0};
    const char *folder = gobo_arena_print(
        &work, "%s/%u", gobo_scratch_folder_path(modules->scratch), modules->copy_count++);
    const char *copy = NULL;
    if ((file->copy_folder = gobo_modules_keep(modules, folder, error)) &&
        gobo_folder_make(folder, error))
        copy = gobo_library_copy(file->path, bytes, size, facts, folder, &work, error);
    file->copy = copy ? gobo_modules_keep(modules, copy, error) : NULL;
    gobo_arena_free(&work);
    if (!file->copy)
        gobo_module_discard(file);
    return file->copy != NULL;
}

bool gobo_module_fetch(gobo_modules *modules, const char *path, uint32_t rank,
                       gobo_module_file *file, gobo_error *error)
{
    return gobo_module_fetch_from(modules, path, path, rank, file, error);
}

bool gobo_module_fetch_from(gobo_modules *modules, const char *path, const char *source,
                            uint32_t rank, gobo_module_file *file, gobo_error *error)
{
    path = gobo_modules_keep(modules, path, error);
    *file = (gobo_module_file){.path = path, .copy = path, .rank = rank};
    if (!path)
        return false;

    /* A watched file can be cut short at any moment, so it is read. Any other is about to be mapped
     * by the loader anyway, and only its tables are looked at here. */
    gobo_mapping mapped = modules->watching ? (gobo_mapping){0} : gobo_map_file(path);
    size_t size = mapped.size;
    void *read = mapped.bytes ? NULL : gobo_file_read(source, GOBO_LARGEST_LIBRARY, &size, error);
    const void *bytes = read ? read : mapped.bytes;
    gobo_library_facts facts;
    bool ok = bytes && gobo_library_inspect(bytes, size, &facts, error);
    file->size = size;
    file->lacks_entry = ok && facts.lacks_entry;
    if (file->lacks_entry)
        ok = gobo_error_as(error, PLUGIN_REFUSED, GOBO_NO_ENTRY_MESSAGE GOBO_NO_ENTRY_HINT);
    if (ok && modules->watching) {
        file->hash = gobo_hash(GOBO_HASH_SEED, bytes, size);
        ok = make_copy(modules, file, bytes, size, &facts, error);
    }
    free(read);
    gobo_unmap(&mapped);
    return ok;
}

void gobo_module_discard(const gobo_module_file *file)
{
    if (file->copy_folder)
        gobo_path_remove(file->copy_folder);
}

bool gobo_modules_restore_copies(gobo_modules *modules, const gobo_catalog *catalog)
{
    bool any = false;
    for (uint32_t i = 0; i < catalog->module_count; i++) {
        gobo_module_file *file = (gobo_module_file *)&catalog->modules[i]->file, again;
        if (!file->copy || gobo_stamp_of(file->copy).kind == GOBO_STAMP_FILE)
            continue;
        any = true;
        bool same = gobo_module_fetch(modules, file->path, file->rank, &again, NULL) &&
                    again.hash == file->hash;
        if (!same)
            gobo_module_discard(&again);
        file->copy = same ? again.copy : NULL;
    }
    return any;
}
