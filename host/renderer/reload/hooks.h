/* What the rest of the host tells host/renderer/reload, beyond renderer.h's calls, and asks of it.
 */
#ifndef GOBO_RENDERER_RELOAD_HOOKS_H
#define GOBO_RENDERER_RELOAD_HOOKS_H

#include "renderer/renderer.h"

/* Any thread: a task is about to read this file. Accepts a NULL `reload`. */
void gobo_reload_note_file(struct gobo_reload *reload, const char *path);

/* Ends the renderer's crash reports, if it has them. */
void gobo_crash_forget(const gobo_renderer *renderer);

/* Appends "in the plugin ..., task ..., pass ..." to a string. Safe in a signal handler. */
void gobo_crash_locate(const gobo_node *node, const char *pass, char *text, size_t capacity);

#endif
