/* The paths in a document, which are relative to its folder. */
#include "graph/document.h"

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
