#include "base/path.h"

#include "base/text.h"

#include <string.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

const char *gobo_file_name_of(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(SEPARATORS, name[-1]))
        name--;
    return name;
}

const char *gobo_extension_of(const char *path)
{
    const char *dot = strrchr(gobo_file_name_of(path), '.');
    return dot ? dot : path + strlen(path);
}

char *gobo_folder_of(const char *path)
{
    size_t length = (size_t)(gobo_file_name_of(path) - path);
    char *folder = gobo_text_copy(length ? path : ".");
    if (folder && length)
        folder[GOBO_MAX(length - 1, 1)] = 0;
    return folder;
}
