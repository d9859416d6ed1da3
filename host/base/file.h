/* Whole files, by UTF-8 path. Errors name the path. */
#ifndef GOBO_BASE_FILE_H
#define GOBO_BASE_FILE_H

#include "base/error.h"

/* Reads a file of at most `limit` bytes into memory that the caller frees. A zero byte follows
 * the contents. */
void *gobo_file_read(const char *path, size_t limit, size_t *size, gobo_error *error);

/* Writes beside `path` and renames, so that a failure leaves the old file and no partial one.
 * A device or pipe is written to directly, and a symbolic link is followed. */
bool gobo_file_write(const char *path, const void *bytes, size_t size, gobo_error *error);

#endif
