/* The user's own folder of plugins and effect files, which `gobo install` fills. */
#ifndef GOBO_PLUGIN_USER_FOLDER_H
#define GOBO_PLUGIN_USER_FOLDER_H

#include "base/memory.h"

/* It need not exist. NULL if the user has no home, or memory ran out. */
const char *gobo_installed_folder(gobo_arena *arena);

/* The path of the installed file that `name` stands for, in `arena`. A name is the end of a file's
 * path, such as "crt.slangp" or "pack/crt.slangp", or an installed folder's name. With `is_effect`,
 * which says whether a task type opens a path, the extension can be left out. NULL, with
 * GOBO_ERROR_NOT_FOUND if nothing has that name, or GOBO_ERROR_DUPLICATE if several have. */
const char *gobo_installed_find(const char *name, bool (*is_effect)(void *user, const char *path),
                                void *user, gobo_arena *arena, gobo_error *error);

#endif
