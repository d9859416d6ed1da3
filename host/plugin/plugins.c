/* The embedding API's view of a catalog. A gobo_plugins is a gobo_modules by another name. */
#include <gobo/testing.h>

#include "base/process.h"
#include "base/text.h"
#include "plugin/module.h"
#include "plugin/user_folder.h"

#include <string.h>

gobo_plugins *gobo_plugins_open(const gobo_renderer_desc *desc, gobo_error *error)
{
    gobo_renderer_desc known;
    gobo_struct_read(&known, sizeof known, desc);
    return (gobo_plugins *)gobo_modules_create(known.plugin_folders,
                                               known.flags & GOBO_RENDERER_OWN_PLUGINS, false,
                                               &(gobo_logger){known.log, known.log_user}, error);
}

void gobo_plugins_close(gobo_plugins *plugins)
{
    gobo_modules_destroy((gobo_modules *)plugins);
}

static bool describe(const gobo_type *type, gobo_type_info *info)
{
    if (!type)
        return false;
    gobo_type_info all = {.priority = type->vtable.priority,
                          .id = type->vtable.id,
                          .doc = type->vtable.doc,
                          .stage = type->vtable.stage,
                          .plugin = type->library->plugin.name,
                          .version = type->library->plugin.version,
                          .file = type->library->path,
                          .tables = {.size = sizeof(gobo_tables),
                                     .ports = type->rows.ports,
                                     .port_count = type->rows.port_count,
                                     .port_stride = sizeof(gobo_port),
                                     .params = type->rows.params,
                                     .param_count = type->rows.param_count,
                                     .param_stride = sizeof(gobo_param)}};
    gobo_struct_write(info, &all, sizeof all);
    return true;
}

bool gobo_plugins_type(const gobo_plugins *plugins, uint32_t index, gobo_type_info *info)
{
    const gobo_catalog *catalog = gobo_modules_catalog((const gobo_modules *)plugins);
    return index < catalog->count && describe(catalog->types[index], info);
}

bool gobo_plugins_find(const gobo_plugins *plugins, const char *id, gobo_type_info *info,
                       gobo_error *error)
{
    const gobo_catalog *catalog = gobo_modules_catalog((const gobo_modules *)plugins);
    return describe(gobo_catalog_find(catalog, id, error), info);
}

bool gobo_plugins_library(const gobo_plugins *plugins, uint32_t index, gobo_library_info *info)
{
    static const char *const none[] = {NULL};
    const gobo_catalog *catalog = gobo_modules_catalog((const gobo_modules *)plugins);
    if (index >= catalog->module_count)
        return false;
    const gobo_module *module = catalog->modules[index];
    const gobo_plugin *plugin = &module->library.plugin;
    gobo_library_info all = {
        .required_abi = plugin->required_abi,
        .name = plugin->name,
        .version = plugin->version,
        .file = module->library.path,
        .offers = module->offer_ids,
        .required_extensions = plugin->required_extensions ? plugin->required_extensions : none,
        .required_features = plugin->required_features ? plugin->required_features : none,
        .optional_features = plugin->optional_features ? plugin->optional_features : none,
        .author = plugin->author,
        .license = plugin->license,
        .url = plugin->url,
        .required_plugins = plugin->required_plugins ? plugin->required_plugins : none};
    gobo_struct_write(info, &all, sizeof all);
    return true;
}

char *gobo_plugins_user_folder(void)
{
    gobo_arena arena = {0};
    const char *folder = gobo_installed_folder(&arena);
    char *copy = folder ? gobo_text_copy(folder) : NULL;
    gobo_arena_free(&arena);
    return copy;
}

uint32_t gobo_plugins_refused(const gobo_plugins *plugins)
{
    const gobo_modules *modules = (const gobo_modules *)plugins;
    uint32_t count = 0;
    for (uint32_t i = 0; i < modules->found.count; i++)
        count += modules->found.items[i].refusal && !modules->found.items[i].is_dependency;
    return count;
}

/* ---- gobo/testing.h ---- */

bool gobo_plugins_load(gobo_plugins *plugins, const char *path, const char *copy, uint32_t rank,
                       gobo_error *error)
{
    gobo_modules *modules = (gobo_modules *)plugins;
    if (rank == GOBO_RANK_LINKED)
        return gobo_error_as(error, BAD_VALUE, "expected a rank of 1 or more, found 0");
    /* The same module means the same types, so running tasks keep their instances. */
    for (uint32_t i = modules->chosen.count; i-- > 0;) {
        const gobo_module *known = modules->chosen.items[i];
        if (known->file.rank == rank && strcmp(known->file.copy, copy) == 0 &&
            strcmp(known->file.path, path) == 0)
            return gobo_modules_add(modules, known, error);
    }
    gobo_module_file file = {gobo_modules_keep(modules, path, error),
                             gobo_modules_keep(modules, copy, error), .rank = rank};
    const gobo_module *module =
        file.path && file.copy ? gobo_module_load(modules, &file, error) : NULL;
    return module && (GOBO_PUSH(modules->chosen, module) || gobo_error_memory(error)) &&
           gobo_modules_add(modules, module, error);
}

void gobo_plugins_clear(gobo_plugins *plugins)
{
    gobo_modules *modules = (gobo_modules *)plugins;
    gobo_modules_adopt(modules, &modules->empty);
}

gobo_plugin_entry_fn gobo_plugins_entry(const gobo_plugins *plugins, const char *path)
{
    const gobo_module *module =
        gobo_catalog_module(gobo_modules_catalog((const gobo_modules *)plugins), path);
    return module ? module->entry : NULL;
}

size_t gobo_heap_bytes(void)
{
    return gobo_process_heap_bytes();
}
