/* The first search for plugins. */
#include "base/text.h"
#include "plugin/probe.h"
#include "plugin/recovery.h"
#include "plugin/user_folder.h"

#include <stdlib.h>
#include <string.h>

#define BUNDLED_FOLDER "lib/gobo/plugins"

/* Hidden files are editors' and linkers' unfinished ones. */
static bool is_library_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return name[0] != '.' && suffix && gobo_text_equal(suffix, GOBO_LIBRARY_SUFFIX);
}

bool gobo_modules_search(const char *place, bool deep, gobo_arena *arena, gobo_paths *paths,
                         gobo_error *error)
{
    if (gobo_stamp_of(place).kind == GOBO_STAMP_FILE)
        return GOBO_PUSH(*paths, place) || gobo_error_memory(error);
    gobo_arena work = {0};
    gobo_paths names = {0};
    bool ok = deep ? gobo_folder_walk(place, NULL, &work, &names, error)
                   : gobo_folder_list(place, &work, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        if (!is_library_name(names.items[i]))
            continue;
        const char *path = gobo_arena_print(arena, "%s/%s", place, names.items[i]);
        if (!path || (gobo_stamp_of(path).kind == GOBO_STAMP_FILE && !GOBO_PUSH(*paths, path)))
            ok = gobo_error_memory(error);
    }
    free(names.items);
    gobo_arena_free(&work);
    return ok;
}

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
            if (!modules->watching || !**folders)
                return gobo_error_as(error, NOT_FOUND, "the plugin folder '%s' does not exist",
                                     *folders);
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING,
                            "the plugin folder '%s' does not exist yet", *folders);
        }
        if (!add_place(modules, *folders, error))
            return false;
    }
    return true;
}

static bool add_environment_places(gobo_modules *modules, gobo_error *error)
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
    return true;
}

static bool add_user_place(gobo_modules *modules, gobo_error *error)
{
    const char *folder = gobo_installed_folder(&modules->arena);
    if (!folder)
        return true;
    modules->user_place = gobo_path_absolute(&modules->arena, folder);
    return add_place(modules, modules->user_place, error);
}

bool gobo_modules_is_user_place(const gobo_modules *modules, uint32_t rank)
{
    return modules->user_place && rank >= GOBO_RANK_FIRST_PLACE &&
           rank - GOBO_RANK_FIRST_PLACE < modules->places.count &&
           strcmp(modules->places.items[rank - GOBO_RANK_FIRST_PLACE], modules->user_place) == 0;
}

/* Loads the library in a child first, so that one whose constructor crashes or hangs is skipped
 * like any other bad one. The child serves for the next library too. */
static bool loads_harmlessly(gobo_probe_child *child, const gobo_module_file *file, gobo_error *why)
{
    gobo_request request = {0};
    gobo_request_put_library(&request, file);
    /* A program that never swaps need not ship the probe, so one that does not start is no fault.
     */
    return gobo_probe_ask(child, "load", request, why) != GOBO_PROBE_FATAL;
}

/* A recovery has dealt with some already. It knows no rank for one that it never kept. */
static bool is_found(const gobo_modules *modules, const char *path, uint32_t rank)
{
    for (uint32_t i = 0; modules->recovery && i < modules->found.count; i++) {
        gobo_found_file *file = &modules->found.items[i];
        if (strcmp(file->path, path) == 0) {
            file->rank = file->rank ? file->rank : rank;
            return true;
        }
    }
    return false;
}

/* `child` is NULL for a library that is trusted to load. False only if memory ran out. */
static bool try_library(gobo_modules *modules, const char *path, uint32_t rank,
                        gobo_probe_child *child)
{
    if (is_found(modules, path, rank))
        return true;
    gobo_found_file found = {.path = path, .stamp = gobo_stamp_of(path), .rank = rank};
    gobo_module_file file;
    gobo_error why;
    bool fetched = gobo_module_fetch(modules, path, rank, &file, &why);
    file.is_bundled = !child;
    if (!fetched || (child && !loads_harmlessly(child, &file, &why)) ||
        !gobo_modules_add(modules, gobo_module_load(modules, &file, &why), &why)) {
        gobo_module_discard(&file);
        found.is_dependency = file.lacks_entry;
        if (!(found.refusal = gobo_modules_keep(modules, why.message, NULL)))
            return false;
    } else if (modules->recovery && child) { /* the install's are kept once they change */
        gobo_lineages_start(&modules->recovery->lineages, &file);
    }
    return GOBO_PUSH(modules->found, found);
}

static bool load_places(gobo_modules *modules, gobo_error *error)
{
    bool ok = true;
    gobo_probe_child child = {0};
    gobo_paths paths = {0};
    for (uint32_t place = 0; ok && place < modules->places.count; place++) {
        const char *folder = modules->places.items[place];
        gobo_error why;
        bool deep = gobo_modules_is_user_place(modules, GOBO_RANK_FIRST_PLACE + place);
        paths.count = 0;
        if (gobo_stamp_of(folder).kind != GOBO_STAMP_MISSING &&
            !gobo_modules_search(folder, deep, &modules->arena, &paths, &why))
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING, "%s", why.message);
        for (uint32_t i = 0; ok && i < paths.count; i++)
            ok = try_library(modules, paths.items[i], GOBO_RANK_FIRST_PLACE + place,
                             strcmp(folder, modules->bundled) == 0 ? NULL : &child) ||
                 gobo_error_memory(error);
    }
    gobo_probe_stop(&child);
    free(paths.items);
    return ok;
}

/* A library that is no plugin may be there for one to link, which shows once all are loaded. In
 * the user's folder, subfolders are searched too, so a helper there has nowhere else to go. */
static void report_refusals(gobo_modules *modules)
{
    for (uint32_t i = 0; i < modules->found.count; i++) {
        gobo_found_file *file = &modules->found.items[i];
        file->is_dependency =
            file->is_dependency &&
            (gobo_modules_is_user_place(modules, file->rank) || gobo_library_is_loaded(file->path));
        if (file->refusal && !file->is_dependency)
            gobo_logger_say(&modules->logger, GOBO_LOG_WARNING, "skipped %s: %s", file->path,
                            file->refusal);
    }
}

bool gobo_modules_load_folders(gobo_modules *modules, const char *const *folders, bool only_those,
                               gobo_error *error)
{
    const char *bundled = gobo_path_installed(&modules->arena, BUNDLED_FOLDER);
    if (!bundled || !(modules->bundled = gobo_path_absolute(&modules->arena, bundled)))
        return gobo_error_as(error, NOT_FOUND,
                             "cannot find where Gobo is installed, or out of memory");
    bool ok =
        add_named_places(modules, folders, error) &&
        (only_those || (add_environment_places(modules, error) && add_user_place(modules, error) &&
                        add_place(modules, bundled, error))) &&
        (!modules->recovery || gobo_lineages_load(&modules->recovery->lineages, modules) ||
         gobo_error_memory(error)) &&
        load_places(modules, error);
    if (ok)
        report_refusals(modules);
    return ok;
}
