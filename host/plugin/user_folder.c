#include "plugin/user_folder.h"

#include "base/folder.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *gobo_installed_folder(gobo_arena *arena)
{
    const char *home = gobo_environment(arena, "XDG_DATA_HOME");
    /* The XDG specification has a relative path ignored. */
    if (!home || !(strchr("/\\", home[0]) || home[1] == ':'))
        home = gobo_data_home(arena);
    return home ? gobo_arena_print(arena, "%s/gobo/plugins", home) : NULL;
}

/* Whether the first `length` bytes of `path` end with the whole names of `name`. */
static bool ends_with(const char *path, size_t length, const char *name)
{
    size_t wanted = strlen(name);
    return wanted <= length && strncmp(path + length - wanted, name, wanted) == 0 &&
           (wanted == length || path[length - wanted - 1] == '/');
}

/* How well a file fits the name: 0 if not at all. An effect that was installed alone lies in a
 * folder of its own name, and comes before its namesakes in collections and in its own subfolders.
 */
static int fit_of(const char *file, const char *name, bool by_stem)
{
    const char *own = gobo_file_name_of(file), *extension = gobo_extension_of(file);
    if (!ends_with(file, strlen(file), name) &&
        !(by_stem && ends_with(file, (size_t)(extension - file), name)))
        return 0;
    size_t stem = (size_t)(extension - own);
    bool alone = strncmp(file, own, stem) == 0 && file[stem] == '/';
    int depth = 0;
    for (const char *c = file; *c; c++)
        depth += *c == '/';
    return strcmp(file, name) == 0 ? INT_MAX : alone ? INT_MAX - depth : 1;
}

const char *gobo_installed_find(const char *name, bool (*is_effect)(void *user, const char *path),
                                void *user, gobo_arena *arena, gobo_error *error)
{
    gobo_arena work = {0};
    gobo_paths files = {0};
    const char *folder = *name && *name != '.' ? gobo_installed_folder(&work) : NULL;
    const char *best = folder ? gobo_arena_print(&work, "%s/%s", folder, name) : NULL;
    if (best &&
        (gobo_stamp_of(best).kind != GOBO_STAMP_FOLDER || (is_effect && !is_effect(user, best)))) {
        best = NULL;
        gobo_folder_walk(folder, NULL, &work, &files, NULL);
    }
    gobo_error list = {""};
    int best_fit = 1, count = best != NULL;
    for (uint32_t i = 0; i < files.count; i++) {
        int fit = fit_of(files.items[i], name, is_effect != NULL);
        const char *path =
            fit >= best_fit ? gobo_arena_print(&work, "%s/%s", folder, files.items[i]) : NULL;
        if (!path || (is_effect && !is_effect(user, path)))
            continue;
        count = fit > best_fit ? 1 : count + 1;
        gobo_error_format(&list, "%s%s%s", count > 1 ? list.message : "", count > 1 ? ", " : "",
                          files.items[i]);
        best = path;
        best_fit = fit;
    }
    best = count == 1 ? gobo_arena_print(arena, "%s", best) : NULL;
    if (count > 1)
        gobo_error_as(error, DUPLICATE, "several installed effects are named '%s'; write one of %s",
                      name, list.message);
    else if (!count)
        gobo_error_as(error, NOT_FOUND, "%s: there is no such file", name);
    else if (!best)
        (void)gobo_error_memory(error);
    free(files.items);
    gobo_arena_free(&work);
    return best;
}
