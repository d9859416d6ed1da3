/* For programs that test plugins: choosing the exact libraries that a renderer runs, and swapping
 * them at once. Nothing here is tried in a child process first. */
#ifndef GOBO_TESTING_H
#define GOBO_TESTING_H

#include <gobo/crash.h>
#include <gobo/edit.h>
#include <gobo/plugins.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads the file `copy` as the library at `path`, in place of any other version of that. The two
 * may be the same, but the system loads a file only once, so each version needs a file of its own.
 * A lower `rank` has precedence: 1 comes before every folder, and 2 is the first folder's. */
GOBO_API bool gobo_plugins_load(gobo_plugins *plugins, const char *path, const char *copy,
                                uint32_t rank, gobo_error *error);
/* Forgets every library and registered type. Tasks that are running go on. */
GOBO_API void gobo_plugins_clear(gobo_plugins *plugins);
/* The entry of the library at `path`, or NULL if none is loaded from there. */
GOBO_API gobo_plugin_entry_fn gobo_plugins_entry(const gobo_plugins *plugins, const char *path);
/* As gobo_renderer_guard, but it also covers loading, and lasts until the plugins are closed. */
GOBO_API bool gobo_plugins_guard(gobo_plugins *plugins, const gobo_guard_desc *desc,
                                 gobo_error *error);

/* A renderer that takes `plugins`, also on failure, and searches no folder. It cannot watch. */
GOBO_API gobo_renderer *gobo_renderer_create_with(const gobo_renderer_desc *desc,
                                                  gobo_plugins *plugins, gobo_error *error);
/* Builds the draft with the libraries of the moment, as a swap does, even if nothing has changed.
 * New versions take over the old ones' state, and settings that they lack are no error. */
GOBO_API bool gobo_renderer_rebuild(gobo_renderer *renderer, gobo_error *error);

/* As gobo_graph_parse, but paths are relative to `folder`, unless that is NULL. */
GOBO_API bool gobo_graph_parse_in(gobo_renderer *renderer, const char *json, const char *folder,
                                  gobo_error *error);
/* The name of the draft's first task of that type, or NULL. It lasts until the next edit. */
GOBO_API const char *gobo_graph_find_task(const gobo_renderer *renderer, const char *type);
/* Adds a task `name` right after `task`, with the same type, wires and settings. */
GOBO_API bool gobo_graph_copy_task(gobo_renderer *renderer, const char *task, const char *name,
                                   gobo_error *error);

/* The bytes in use on the C heap, or 0 where the system does not count them. */
GOBO_API size_t gobo_heap_bytes(void);

#ifdef __cplusplus
}
#endif
#endif
