/* Shared libraries: reading one without running it, copying it, and loading it. */
#ifndef GOBO_BASE_LIBRARY_H
#define GOBO_BASE_LIBRARY_H

#include "base/error.h"
#include "base/memory.h"

#ifdef _WIN32
#define GOBO_PROGRAM_SUFFIX ".exe"
#else
#define GOBO_PROGRAM_SUFFIX ""
#endif

#define GOBO_ENTRY_NAME "gobo_plugin_entry"

/* Names point into the library's bytes. */
typedef struct gobo_library_facts {
    bool lacks_entry;          /* it certainly does not export GOBO_ENTRY_NAME */
    bool has_static_tls;       /* each resident copy uses up a small fixed reserve */
    const char *other_export;  /* the first besides the entry, or NULL */
    const char *unique_symbol; /* the first that all copies in a process would share, or NULL */
    const char *host_library;  /* libgobo or the Vulkan loader, if it links one; else NULL */
    /* It finds libraries relative to its own file, in this many levels of folders, counted from its
     * own upwards. 0: it does not. */
    uint32_t origin_levels;
} gobo_library_facts;

/* Fails unless the bytes are a whole shared library for this machine. The message has no path. */
bool gobo_library_inspect(const void *bytes, size_t size, gobo_library_facts *facts,
                          gobo_error *error);

/* Writes the bytes read from `original` below the empty `folder`, in such a way that the copy
 * finds what the original would. Returns the copy's path, in `arena`. */
const char *gobo_library_copy(const char *original, const void *bytes, size_t size,
                              const gobo_library_facts *facts, const char *folder,
                              gobo_arena *arena, gobo_error *error);

/* Loads a library for good, binding every symbol now and sharing none. `original` is the file that
 * it is a copy of, or the path itself. The message has no path. */
gobo_plugin_entry_fn gobo_library_load(const char *path, const char *original, gobo_error *error);

/* Whether this process has loaded that file, for instance as another library's dependency. */
bool gobo_library_is_loaded(const char *path);

#endif
