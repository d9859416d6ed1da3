/* Results that are kept between runs, in the user's cache folder. Any number of threads and
 * processes can share a folder. Nothing here fails: what cannot be read or written is a miss. */
#ifndef GOBO_BASE_CACHE_H
#define GOBO_BASE_CACHE_H

#include "base/memory.h"

/* Gobo's part of the user's cache folder, which need not exist. NULL if the user has none. */
const char *gobo_cache_folder(gobo_arena *arena);

/* The entry at that path, followed by a zero byte, in memory that the caller frees. NULL if it is
 * missing or damaged. */
void *gobo_cache_read(const char *path, size_t *size);

/* Adds or replaces an entry, and makes its folder if need be. The oldest entries of that folder are
 * removed now and then, so that it holds about `most_bytes` at most. */
void gobo_cache_write(const char *path, const void *bytes, size_t size, uint64_t most_bytes);

#endif
