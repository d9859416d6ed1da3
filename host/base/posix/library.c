#include "base/library.h"

#include "base/file.h"
#include "base/folder.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fills `mirror` with links to all that `real` holds, but for the name `except`. */
static bool link_siblings(const char *real, const char *mirror, const char *except,
                          gobo_error *error)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    bool ok = gobo_folder_list(real, &arena, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        if (strcmp(names.items[i], except) == 0)
            continue;
        const char *target = gobo_arena_print(&arena, "%s/%s", real, names.items[i]);
        const char *link = gobo_arena_print(&arena, "%s/%s", mirror, names.items[i]);
        ok = (target && link && symlink(target, link) == 0) ||
             gobo_error_as(error, SYSTEM, "cannot make links in %s", mirror);
    }
    free(names.items);
    gobo_arena_free(&arena);
    return ok;
}

/* A library that names $ORIGIN gets a mirror of its surroundings, made of links. Unlike a copy
 * beside the original, that works for a read-only folder and leaves nothing in it. */
const char *gobo_library_copy(const char *original, const void *bytes, size_t size,
                              const gobo_library_facts *facts, const char *folder,
                              gobo_arena *arena, gobo_error *error)
{
    const char *slash = strrchr(original, '/');
    for (uint32_t level = 1; level < facts->origin_levels && slash > original; level++)
        while (*--slash != '/')
            continue;

    const char *copy = folder;
    for (; slash; slash = strchr(slash + 1, '/')) {
        const char *real = gobo_arena_print(arena, "%.*s/", (int)(slash - original), original);
        const char *name = gobo_arena_print(arena, "%.*s", (int)strcspn(slash + 1, "/"), slash + 1);
        const char *below = name ? gobo_arena_print(arena, "%s/%s", copy, name) : NULL;
        if (!real || !below) {
            (void)gobo_error_memory(error);
            return NULL;
        }
        if (facts->origin_levels && !link_siblings(real, copy, name, error))
            return NULL;
        if (strchr(slash + 1, '/') && !gobo_folder_make(below, error))
            return NULL;
        copy = below;
    }
    return gobo_file_write(copy, bytes, size, error) ? copy : NULL;
}

/* The loader's message starts with the name of a library that it has not found. */
static void hint_at_helper(const char *original, gobo_error *error)
{
    int length = error ? (int)strcspn(error->message, ":/") : 0;
    if (!length || !strstr(error->message, "cannot open shared object"))
        return;
    gobo_error beside;
    gobo_error_format(&beside, "%.*s%.*s", (int)(gobo_file_name_of(original) - original), original,
                      length, error->message);
    gobo_error_as(error, PLUGIN_REFUSED, "%s. %s -Wl,-rpath,'$ORIGIN'", error->message,
                  gobo_stamp_of(beside.message).kind == GOBO_STAMP_FILE
                      ? "That helper lies beside the plugin, which looks there only if it is "
                        "linked with"
                      : "Install that library, or put it beside a plugin that is linked with");
}

gobo_plugin_entry_fn gobo_library_load(const char *path, const char *original, gobo_error *error)
{
    /* A library linked with -ffast-math makes the thread that loads it flush denormals. */
    fenv_t arithmetic;
    fegetenv(&arithmetic);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&arithmetic);
    if (!library) {
        const char *why = dlerror();
        size_t length = strlen(path);
        if (strncmp(why, path, length) == 0 && why[length] == ':')
            why += length + strlen(": ");
        gobo_error_as(error, PLUGIN_REFUSED, "%s", why);
        hint_at_helper(original, error);
        return NULL;
    }
    void *symbol = dlsym(library, GOBO_ENTRY_NAME);
    gobo_plugin_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry);
    if (!entry)
        gobo_error_as(error, PLUGIN_REFUSED,
                      "not a plugin: the library does not export " GOBO_ENTRY_NAME);
    return entry;
}

bool gobo_library_is_loaded(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return library != NULL;
}

const void *gobo_library_symbol(const char *path, const char *name, gobo_error *error)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol)
        gobo_error_as(error, NOT_FOUND, "%s", dlerror());
    return symbol;
}
