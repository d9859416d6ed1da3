/* Making a renderer with its plugins, and the calls that concern both. */
#include "renderer/inspect/inspect.h"
#include "renderer/reload/reload.h"

#include <gobo/testing.h>

#include <stdlib.h>

static bool add_names(gobo_paths *list, const char *const *names)
{
    for (; names && *names; names++)
        if (!GOBO_PUSH(*list, *names))
            return false;
    return true;
}

/* The device is made with all that the program and any of the plugins ask for. */
gobo_renderer *gobo_renderer_create_with(const gobo_renderer_desc *theirs, gobo_plugins *plugins,
                                         gobo_error *error)
{
    gobo_renderer_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    gobo_modules *modules = (gobo_modules *)plugins;
    const gobo_catalog *catalog = gobo_modules_catalog(modules);
    gobo_paths features = {0};
    bool ok = add_names(&features, desc.features);
    for (uint32_t i = 0; ok && i < catalog->module_count; i++) {
        const gobo_plugin *plugin = &catalog->modules[i]->library.plugin;
        ok = add_names(&features, plugin->required_features) &&
             add_names(&features, plugin->optional_features);
    }
    gobo_renderer *renderer = NULL;
    if (ok && GOBO_PUSH(features, NULL)) {
        desc.features = features.items;
        renderer = gobo_renderer_open(&desc, modules, &gobo_inspect_tools, error);
    } else {
        gobo_error_memory(error);
        gobo_modules_destroy(modules);
    }
    free(features.items);
    return renderer;
}

gobo_renderer *gobo_renderer_create(const gobo_renderer_desc *theirs, gobo_error *error)
{
    gobo_renderer_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    bool watch = desc.flags & GOBO_RENDERER_WATCH;
    gobo_vulkan_desc vulkan;
    gobo_struct_read(&vulkan, sizeof vulkan, desc.vulkan);
    /* The device needs the plugins' wishes, but the drivers can load at the same time as they do.
     */
    gobo_thread *drivers = vulkan.device ? NULL : gobo_thread_start(gobo_device_load_drivers, NULL);
    bool only_those = desc.flags & GOBO_RENDERER_OWN_PLUGINS;
    gobo_logger logger = {desc.log, desc.log_user};
    gobo_modules *modules =
        watch ? gobo_modules_recover(desc.plugin_folders, only_those, desc.recovery, &logger, error)
              : gobo_modules_create(desc.plugin_folders, only_those, false, &logger, error);
    gobo_thread_join(drivers);
    gobo_renderer *renderer =
        modules ? gobo_renderer_create_with(theirs, (gobo_plugins *)modules, error) : NULL;
    if (!renderer || !watch || gobo_reload_start(renderer, error))
        return renderer;
    gobo_renderer_destroy(renderer);
    return NULL;
}

void gobo_renderer_vulkan(const gobo_renderer *renderer, gobo_vulkan_desc *vulkan)
{
    const gobo_device *device = renderer->engine.device;
    gobo_vulkan_desc all = {.queue_family = device->queue_family,
                            .get_instance_proc_addr = device->get_instance_proc_addr,
                            .instance = device->instance,
                            .physical_device = device->physical,
                            .device = device->handle,
                            .queue = device->queue,
                            .features = device->chain,
                            .device_extensions = device->extensions};
    gobo_struct_write(vulkan, &all, sizeof all);
}

const gobo_plugins *gobo_renderer_plugins(const gobo_renderer *renderer)
{
    return (const gobo_plugins *)renderer->modules;
}

void gobo_renderer_report_crashes(gobo_renderer *renderer)
{
    gobo_guard_crashes(&renderer->modules->calls);
}

bool gobo_renderer_guard(gobo_renderer *renderer, const gobo_guard_desc *desc, gobo_error *error)
{
    return gobo_plugins_guard((gobo_plugins *)renderer->modules, desc, error);
}

static bool load_now(gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_modules *modules = renderer->modules;
    gobo_module_file file;
    return (gobo_module_fetch(modules, path, GOBO_RANK_ADDED, &file, error) &&
            gobo_draft_change(&renderer->draft, error) &&
            gobo_modules_add(modules, gobo_module_load(modules, &file, error), error)) ||
           gobo_error_prefix(error, "%s: ", path);
}

bool gobo_renderer_add_plugin(gobo_renderer *renderer, const char *path, gobo_error *error)
{
    if (gobo_stamp_of(path).kind != GOBO_STAMP_FILE)
        return gobo_error_as(error, NOT_FOUND, "%s: there is no such file", path);
    gobo_reload *reload = renderer->watcher.user;
    gobo_arena arena = {0};
    path = gobo_path_absolute(&arena, path);
    bool ok = path && !reload
                  ? load_now(renderer, path, error)
                  : (path && gobo_watcher_add(&reload->watcher, path, GOBO_WATCH_LIBRARY)) ||
                        gobo_error_memory(error);
    gobo_arena_free(&arena);
    return ok;
}
