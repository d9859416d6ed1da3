#include "base/folder.h"

const char *gobo_personal_folder(gobo_arena *arena, const char *variable, const char *below_home)
{
    const char *root = gobo_environment(arena, variable);
    root = root ? root : gobo_environment(arena, "LOCALAPPDATA");
    if (root)
        return gobo_arena_print(arena, "%s/gobo", root);
    const char *home = gobo_environment(arena, "HOME");
    return home ? gobo_arena_print(arena, "%s/%s/gobo", home, below_home) : NULL;
}
