/* The set of loaded libraries, and adding to it. */
#include "plugin/recovery.h"

#include <stdlib.h>

static gobo_modules *create(const char *const *folders, bool only_those, bool watching,
                            gobo_recovery *recovery, const gobo_logger *logger, gobo_error *error)
{
    gobo_modules *modules = calloc(1, sizeof *modules);
    if (modules) {
        modules->logger = logger ? *logger : (gobo_logger){0};
        modules->watching = watching;
        modules->empty.owner = modules;
        modules->catalog = &modules->empty;
        modules->lock = gobo_lock_create();
    }
    if (modules && recovery) {
        modules->recovery = recovery;
        modules->calls.report = recovery->report;
        gobo_guard_crashes(&modules->calls);
    }
    if (!modules || !modules->lock)
        gobo_error_memory(error);
    else if (gobo_modules_load_folders(modules, folders, only_those, error))
        return modules;
    gobo_modules_destroy(modules);
    return NULL;
}

gobo_modules *gobo_modules_create(const char *const *folders, bool only_those, bool watching,
                                  const gobo_logger *logger, gobo_error *error)
{
    return create(folders, only_those, watching, NULL, logger, error);
}

gobo_modules *gobo_modules_recover(const char *const *folders, bool only_those,
                                   gobo_recovery *recovery, const gobo_logger *logger,
                                   gobo_error *error)
{
    return create(folders, only_those, true, recovery, logger, error);
}

void gobo_modules_destroy(gobo_modules *modules)
{
    if (!modules)
        return;
    gobo_guard_forget(&modules->calls);
    gobo_scratch_folder_destroy(modules->scratch);
    gobo_lock_destroy(modules->lock);
    gobo_arena_free(&modules->arena);
    free(modules->places.items);
    free(modules->found.items);
    free(modules->chosen.items);
    free(modules);
}

const char *gobo_modules_keep(gobo_modules *modules, const char *text, gobo_error *error)
{
    gobo_lock_take(modules->lock);
    const char *copy = text ? gobo_arena_print(&modules->arena, "%s", text) : NULL;
    gobo_lock_give(modules->lock);
    if (!copy)
        gobo_error_memory(error);
    return copy;
}

static gobo_module *describe(gobo_modules *modules, const gobo_plugin *plugin,
                             const gobo_module_file *file, gobo_error *error)
{
    gobo_lock_take(modules->lock);
    gobo_module *module = gobo_module_describe(plugin, file, &modules->arena, error);
    gobo_lock_give(modules->lock);
    return module;
}

static gobo_code *add_code(gobo_modules *modules, const gobo_module_file *file)
{
    gobo_lock_take(modules->lock);
    gobo_code *code = GOBO_NEW(&modules->arena, gobo_code, 1);
    if (code) {
        const gobo_code *earlier = modules->calls.newest_code;
        *code = (gobo_code){.path = file->path,
                            .file = file->copy,
                            .hash = file->hash,
                            .number = earlier ? earlier->number + 1 : 0,
                            .is_bundled = file->is_bundled,
                            .earlier = earlier};
        modules->calls.newest_code = code;
        modules->code_bytes += file->size;
    }
    gobo_lock_give(modules->lock);
    return code;
}

const gobo_module *gobo_module_load(gobo_modules *modules, const gobo_module_file *file,
                                    gobo_error *error)
{
    gobo_code *code = add_code(modules, file);
    if (!code) {
        gobo_error_memory(error);
        return NULL;
    }
    gobo_call call = {&(gobo_library){.path = file->path}};
    gobo_call_enter(&modules->calls.load, &call);
    gobo_plugin_entry_fn entry = gobo_library_load(file->copy, file->path, error);
    const gobo_plugin *plugin = entry ? entry(GOBO_ABI) : NULL;
    gobo_call_leave(&modules->calls.load);
    gobo_module *module = entry ? describe(modules, plugin, file, error) : NULL;
    if (module) {
        code->name = module->library.plugin.name;
        module->entry = entry;
        module->written_ns = gobo_stamp_of(file->path).written_ns;
    }
    return module;
}

bool gobo_modules_add(gobo_modules *modules, const gobo_module *module, gobo_error *error)
{
    const gobo_catalog *catalog =
        module ? gobo_catalog_with(modules, gobo_modules_catalog(modules), module, error) : NULL;
    if (catalog)
        gobo_modules_adopt(modules, catalog);
    return catalog != NULL;
}

bool gobo_modules_register(gobo_modules *modules, const gobo_plugin *plugin, gobo_error *error)
{
    if (!plugin)
        return gobo_error_as(error, MISSING, "cannot register a NULL plugin");
    gobo_module_file file = {.path = "(linked in)", .rank = GOBO_RANK_LINKED};
    return gobo_modules_add(modules, describe(modules, plugin, &file, error), error) ||
           gobo_error_prefix(error, "cannot register the plugin: ");
}

void gobo_modules_adopt(gobo_modules *modules, const gobo_catalog *catalog)
{
    modules->catalog = catalog;
}

const gobo_catalog *gobo_modules_catalog(const gobo_modules *modules)
{
    return modules->catalog;
}
