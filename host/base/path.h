/* The parts of a path, by its text alone. */
#ifndef GOBO_BASE_PATH_H
#define GOBO_BASE_PATH_H

/* What follows the last separator. */
const char *gobo_file_name_of(const char *path);
/* The last dot of that and what follows it, or the empty end of `path`. */
const char *gobo_extension_of(const char *path);
/* On the heap; "." if the path names no folder. NULL if memory ran out. */
char *gobo_folder_of(const char *path);

#endif
