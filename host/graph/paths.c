/* The paths in a document, which are relative to its folder. */
#include "graph/build.h"

#include "base/folder.h"
#include "base/path.h"
#include "plugin/user_folder.h"

#include <string.h>

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

/* The installed effect that a relative path names, if it leads nowhere from that folder. */
static const char *find_installed(gobo_arena *arena, const char *path, const char *folder)
{
    const char *near = gobo_arena_print(arena, "%s/%s", folder ? folder : ".", path);
    return near && gobo_stamp_of(near).kind == GOBO_STAMP_MISSING
               ? gobo_installed_find(path, NULL, NULL, arena, NULL)
               : NULL;
}

const char *gobo_path_rebase(gobo_arena *arena, const char *path, const char *from, const char *to)
{
    if (!*path || is_absolute(path) || find_installed(arena, path, from))
        return path;
    const char *source = gobo_path_absolute(arena, from ? from : ".");
    const char *start = gobo_path_absolute(arena, to ? to : ".");
    if (!source || !start)
        return NULL;
    if (strcmp(source, start) == 0)
        return path;
    const char *joined = gobo_arena_print(arena, "%s/%s", source, path);
    const char *goal = joined ? gobo_path_absolute(arena, joined) : NULL;
    start = gobo_arena_print(arena, "%s/", start);
    if (!goal || !start)
        return NULL;

    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == goal[i]; i++)
        shared = start[i] == '/' ? i + 1 : shared;
    if (!shared)
        return goal; /* on another drive */
    const char *relative = goal + shared;
    for (const char *c = start + shared; *c && relative; c++)
        if (*c == '/' && c[-1] != '/')
            relative = gobo_arena_print(arena, "../%s", relative);
    return relative;
}

bool gobo_document_set_path(gobo_document *document, const char *path)
{
    bool has_folder = gobo_file_name_of(path) != path;
    document->folder = has_folder ? gobo_folder_of(path) : NULL;
    return (!has_folder || document->folder) && gobo_text_assign(&document->path, path);
}

const char *gobo_document_resolve(const gobo_document *document, const char *path,
                                  gobo_arena *arena)
{
    if (!*path || is_absolute(path))
        return path;
    const char *installed = find_installed(arena, path, document->folder);
    return installed          ? installed
           : document->folder ? gobo_arena_print(arena, "%s/%s", document->folder, path)
                              : path;
}

static bool rebase(char **path, const char *from, const char *to)
{
    gobo_arena arena = {0};
    const char *rebased = gobo_path_rebase(&arena, *path, from, to);
    bool ok = rebased && gobo_text_assign(path, rebased);
    gobo_arena_free(&arena);
    return ok;
}

/* Nothing says which parameters of a missing type are paths, so those that name a file count. */
static bool is_path(const gobo_document *document, const gobo_build *live,
                    const gobo_catalog *catalog, const gobo_entry *entry, const char *param,
                    const char *text)
{
    if (gobo_catalog_find(catalog, entry->type, NULL))
        return gobo_param_is_path(live, catalog, entry, param);
    gobo_arena arena = {0};
    const char *path = gobo_document_resolve(document, text, &arena);
    bool is_file = path && gobo_stamp_of(path).kind == GOBO_STAMP_FILE;
    gobo_arena_free(&arena);
    return is_file;
}

bool gobo_document_rebase(gobo_document *document, const gobo_build *live,
                          const gobo_catalog *catalog, const char *folder)
{
    const char *from = document->folder;
    bool ok = true;
    for (uint32_t i = 0; ok && i < document->textures.count; i++)
        ok = !document->textures.items[i].file ||
             rebase(&document->textures.items[i].file, from, folder);
    for (uint32_t i = 0; ok && i < document->view.count; i++)
        ok = !gobo_note_is_path(document->view.items[i].name) ||
             rebase(&document->view.items[i].text, from, folder);
    for (uint32_t i = 0; ok && i < document->entries.count; i++) {
        const gobo_entry *entry = &document->entries.items[i];
        for (uint32_t j = 0; ok && j < entry->params.count; j++) {
            gobo_setting *param = &entry->params.items[j];
            ok = !is_path(document, live, catalog, entry, param->name, param->text) ||
                 rebase(&param->text, from, folder);
        }
        for (uint32_t j = 0; ok && j < entry->keys.count; j++) {
            gobo_setting *key = &entry->keys.items[j];
            ok = !is_path(document, live, catalog, entry, gobo_key_name_of(key).param, key->text) ||
                 rebase(&key->text, from, folder);
        }
    }
    return ok && gobo_text_assign(&document->folder, folder);
}
