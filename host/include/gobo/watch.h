/* Following files that the program reads itself, such as the pictures that it imports. */
#ifndef GOBO_WATCH_H
#define GOBO_WATCH_H

#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the file again, and hands what it holds to the renderer. */
typedef bool (*gobo_reload_fn)(void *user, const char *path, gobo_error *error);

/* Once the file has changed and settled, gobo_renderer_poll calls `reload`, builds, and reports the
 * change as taken or refused. A file that fails may be half written, so it is tried again before it
 * is refused. A later call with the same path and `user` replaces `reload`, and NULL stops the
 * calls. Without GOBO_RENDERER_WATCH this does nothing. */
GOBO_API bool gobo_renderer_watch(gobo_renderer *renderer, const char *path, gobo_reload_fn reload,
                                  void *user, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
