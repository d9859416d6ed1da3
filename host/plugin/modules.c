/* The first search for plugins. */
#include "plugin/module.h"
#include "plugin/probe_protocol.h"

#include <stdlib.h>
#include <string.h>

#define BUNDLED_FOLDER "lib/gobo/plugins"

static bool add_place(gobo_modules *modules, const char *path, gobo_error *error)
{
    const char *place = path ? gobo_path_absolute(&modules->arena, path) : NULL;
    if (!place)
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < modules->places.count; i++)
        if (strcmp(modules->places.items[i], place) == 0)
            return true;
    return GOBO_PUSH(modules->places, place) || gobo_error_memory(error);
}

static bool add_named_places(gobo_modules *modules, const char *const *folders, gobo_error *error)
{
    for (; folders && *folders; folders++) {
        if (gobo_stamp_of(*folders).kind == GOBO_STAMP_MISSING) {
            if (!modules->copies || !**folders)
                return gobo_error_set(error, "the plugin folder '%s' does not exist", *folders);
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING,
                            "the plugin folder '%s' does not exist yet", *folders);
        }
        if (!add_place(modules, *folders, error))
            return false;
    }
    return true;
}

static bool add_usual_places(gobo_modules *modules, gobo_error *error)
{
    const char *list = gobo_environment(&modules->arena, "GOBO_PLUGIN_PATH");
    while (list) {
        const char *end = strchr(list, GOBO_PATH_SEPARATOR);
        int length = (int)(end ? (size_t)(end - list) : strlen(list));
        /* An empty entry does not stand for the working directory, as it does in PATH. */
        if (length &&
            !add_place(modules, gobo_arena_print(&modules->arena, "%.*s", length, list), error))
            return false;
        list = end ? end + 1 : NULL;
    }
    const char *installed = gobo_path_installed(&modules->arena, BUNDLED_FOLDER);
    return installed
               ? add_place(modules, installed, error)
               : gobo_error_set(error, "cannot find where Gobo is installed, or out of memory");
}

static bool shelve(gobo_modules *modules, const gobo_module *module, gobo_error *error)
{
    const gobo_catalog *catalog =
        module ? gobo_catalog_with(modules, gobo_modules_catalog(modules), module, error) : NULL;
    if (catalog)
        gobo_modules_adopt(modules, catalog);
    return catalog != NULL;
}

/* Loads the library in a child first, so that one whose constructor crashes or hangs is skipped
 * like any other bad one. The child serves for the next library too. */
static bool vet(gobo_process **child, const gobo_module_file *file, gobo_error *why)
{
    if (!*child && !(*child = gobo_probe_start((const char *[]){NULL, "vet", NULL}, NULL)))
        return true; /* a program that never swaps need not ship the probe */
    size_t first = strlen(file->copy) + 1, second = strlen(file->path) + 1;
    char *request = malloc(first + second);
    if (!request)
        return gobo_error_memory(why);
    memcpy(request, file->copy, first);
    memcpy(request + first, file->path, second);
    gobo_process_send(*child, request, first + second);
    free(request);
    return gobo_probe_await(child, NULL, why) == GOBO_ANSWER_PASSED;
}

/* `child` is NULL for a library that needs no vetting. False only if memory ran out. */
static bool try_library(gobo_modules *modules, const char *path, uint32_t rank,
                        gobo_process **child)
{
    gobo_sighting sighting = {.path = path, .stamp = gobo_stamp_of(path), .rank = rank};
    gobo_module_file file;
    gobo_error why;
    if (!gobo_module_fetch(modules, path, rank, &file, &why) ||
        (child && !vet(child, &file, &why)) ||
        !shelve(modules, gobo_module_load(modules, &file, &why), &why)) {
        gobo_module_discard(&file);
        sighting.refusal = gobo_arena_print(&modules->arena, "%s", why.message);
        sighting.is_dependency = strstr(why.message, GOBO_ENTRY_NAME) != NULL;
        if (!sighting.refusal)
            return false;
    }
    return GOBO_PUSH(modules->sightings, sighting);
}

static bool load_places(gobo_modules *modules, gobo_error *error)
{
    const char *bundled = gobo_path_installed(&modules->arena, BUNDLED_FOLDER);
    bundled = bundled ? gobo_path_absolute(&modules->arena, bundled) : NULL;
    bool ok =
        bundled || gobo_error_set(error, "cannot find where Gobo is installed, or out of memory");
    gobo_process *child = NULL;
    gobo_paths paths = {0};
    for (uint32_t place = 0; ok && place < modules->places.count; place++) {
        const char *folder = modules->places.items[place];
        gobo_error why;
        paths.count = 0;
        if (gobo_stamp_of(folder).kind != GOBO_STAMP_MISSING &&
            !gobo_modules_search(folder, &modules->arena, &paths, &why))
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING, "%s", why.message);
        for (uint32_t i = 0; ok && i < paths.count; i++)
            ok = try_library(modules, paths.items[i], GOBO_RANK_FIRST_PLACE + place,
                             strcmp(folder, bundled) == 0 ? NULL : &child) ||
                 gobo_error_memory(error);
    }
    gobo_process_end(child, NULL, NULL);
    free(paths.items);
    return ok;
}

/* Only once all are loaded does it show which of the refused are there for a plugin to link. */
static void report_refusals(gobo_modules *modules)
{
    for (uint32_t i = 0; i < modules->sightings.count; i++) {
        gobo_sighting *file = &modules->sightings.items[i];
        file->is_dependency = file->is_dependency && gobo_library_is_loaded(file->path);
        if (file->refusal && !file->is_dependency)
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING, "skipped %s: %s", file->path,
                            file->refusal);
    }
}

static bool start(gobo_modules *modules, bool watching, gobo_error *error)
{
    gobo_shelf *empty = GOBO_NEW(&modules->arena, gobo_shelf, 1);
    modules->lock = gobo_lock_create();
    if (!empty || !modules->lock)
        return gobo_error_memory(error);
    empty->owner = modules;
    modules->shelf = empty;
    modules->copies = watching ? gobo_scratch_folder_create(error) : NULL;
    return !watching || modules->copies;
}

gobo_modules *gobo_modules_create(const char *const *folders, bool only_those, bool watching,
                                  const gobo_logger *logger, gobo_error *error)
{
    gobo_modules *modules = calloc(1, sizeof *modules);
    if (!modules) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    if (logger)
        modules->logger = *logger;
    if (!start(modules, watching, error) || !add_named_places(modules, folders, error) ||
        (!only_those && !add_usual_places(modules, error)) || !load_places(modules, error)) {
        gobo_modules_destroy(modules);
        return NULL;
    }
    report_refusals(modules);
    return modules;
}

void gobo_modules_destroy(gobo_modules *modules)
{
    if (!modules)
        return;
    gobo_scratch_folder_destroy(modules->copies);
    gobo_lock_destroy(modules->lock);
    gobo_arena_free(&modules->arena);
    free(modules->places.items);
    free(modules->sightings.items);
    free(modules);
}

bool gobo_modules_register(gobo_modules *modules, const gobo_plugin *plugin, gobo_error *error)
{
    if (!plugin)
        return gobo_error_set(error, "cannot register a NULL plugin");
    gobo_lock_take(modules->lock);
    const gobo_module *module = gobo_module_describe(
        plugin, &(gobo_module_file){.path = "(linked in)"}, &modules->arena, error);
    gobo_lock_give(modules->lock);
    return shelve(modules, module, error) ||
           gobo_error_prefix(error, "cannot register the plugin: ");
}
