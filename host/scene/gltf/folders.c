/* The folders that a scene may read. A model may come from anyone, so it is not trusted to name
 * other files: their bytes would end up in the picture. */
#include "scene/gltf/reader.h"

#include "base/folder.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool gltf_allow_folders(gltf_reader *reader, const char *const *folders)
{
    gobo_scene *scene = reader->scene;
    size_t count = 0;
    while (folders && folders[count])
        count++;
    const char **resolved = GOBO_NEW(&scene->arena, const char *, count + 1);
    if (!resolved)
        return gltf_fail_memory(&reader->root);
    for (size_t i = 0; i < count; i++) {
        if (gobo_stamp_of(folders[i]).kind != GOBO_STAMP_FOLDER)
            return gltf_fail_as(&reader->root, NULL, NOT_FOUND,
                                "%s cannot be allowed, since it is not a folder", folders[i]);
        resolved[i] = gobo_path_resolve(&scene->arena, folders[i]);
        if (!resolved[i])
            return gltf_fail_as(&reader->root, NULL, SYSTEM, "cannot resolve %s", folders[i]);
    }
    scene->allowed_folders = resolved;

    char *own = gobo_folder_of(reader->path);
    if (!own)
        return gltf_fail_memory(&reader->root);
    reader->own_folder = gobo_path_resolve(&reader->arena, own);
    free(own);
    return true;
}

/* Both are absolute and hold no link. Only a root ends with a slash. */
static bool is_below(const char *path, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    return length && !strncmp(path, folder, length) &&
           (path[length] == '/' || folder[length - 1] == '/');
}

const char *gltf_admit_file(const gltf_at *at, const char *path)
{
    gltf_reader *reader = at->reader;
    const char *real = gobo_path_resolve(&reader->arena, path);
    if (!real) {
        gltf_report_as(at, "uri", GOBO_ERROR_SYSTEM, "cannot tell where %s leads", path);
        return NULL;
    }
    if (is_below(real, reader->own_folder))
        return real;
    for (const char *const *folder = reader->scene->allowed_folders; *folder; folder++)
        if (is_below(real, *folder))
            return real;

    char *folder = gobo_folder_of(real);
    if (!folder)
        gltf_report_memory(at);
    else if (!reader->failed && reader->options.folder_to_allow)
        snprintf(reader->options.folder_to_allow, reader->options.folder_to_allow_room, "%s",
                 folder);
    gltf_report_as(at, "uri", GOBO_ERROR_NOT_ALLOWED,
                   "%s%s%s is outside the scene's folder. If you trust the scene, let it read "
                   "there with --allow \"%s\"",
                   strcmp(path, real) != 0 ? path : "", strcmp(path, real) != 0 ? ": " : "", real,
                   folder ? folder : "");
    free(folder);
    return NULL;
}

const char *const *gobo_scene_allowed_folders(const gobo_scene *scene)
{
    static const char *const none[] = {NULL};
    return scene && scene->allowed_folders ? scene->allowed_folders : none;
}
