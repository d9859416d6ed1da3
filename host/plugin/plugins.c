/* The embedding API's view of a catalog. A gobo_plugins is a gobo_modules by another name. */
#include <gobo/plugins.h>

#include "plugin/module.h"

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

uint32_t gobo_plugins_refused(const gobo_plugins *plugins)
{
    const gobo_modules *modules = (const gobo_modules *)plugins;
    uint32_t count = 0;
    for (uint32_t i = 0; i < modules->sightings.count; i++)
        count += modules->sightings.items[i].refusal && !modules->sightings.items[i].is_dependency;
    return count;
}
