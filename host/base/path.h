/* The parts of a path, by its text alone. */
#ifndef GOBO_BASE_PATH_H
#define GOBO_BASE_PATH_H

#include <gobo/system.h>

/* The folder, on the heap; "." if the path names no folder. NULL if memory ran out. */
char *gobo_folder_of(const char *path);

#endif
