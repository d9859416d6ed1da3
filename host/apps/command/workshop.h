/* What --project adds to a session: it builds a plugin's project whenever one of its files is
 * saved, and puts the project's task types into the graph. The renderer swaps in what is built. */
#ifndef GOBO_APPS_COMMAND_WORKSHOP_H
#define GOBO_APPS_COMMAND_WORKSHOP_H

#include "command/options.h"

#include <gobo/renderer.h>

typedef struct gobo_workshop gobo_workshop;

/* Waits for a first build. That it fails is no failure here: the next save can mend it. */
gobo_workshop *gobo_workshop_open(const gobo_options *options, gobo_error *error);
void gobo_workshop_close(gobo_workshop *shop); /* accepts NULL */

/* The project's build folder, and then those of --plugins. It ends with NULL. */
const char *const *gobo_workshop_folders(const gobo_workshop *shop);

/* Before the first build of a graph: inserts a task of each of the project's types that has a usual
 * stage, unless the graph has one. */
bool gobo_workshop_draft(gobo_workshop *shop, gobo_renderer *renderer, gobo_error *error);
/* After that build has failed: takes those tasks out again until the next change, and keeps the
 * error as the project's. False if there were none. */
bool gobo_workshop_retreat(gobo_workshop *shop, gobo_renderer *renderer, const gobo_error *why);

/* What gobo_workshop_poll found. */
enum {
    GOBO_WORKSHOP_NEWS = 1 << 0,     /* gobo_workshop_errors has changed, and has been printed */
    GOBO_WORKSHOP_ADDED = 1 << 1,    /* the graph has more tasks */
    GOBO_WORKSHOP_BUILDING = 1 << 2, /* and has been for a second */
};

/* Call after gobo_renderer_poll, with what that found. Accepts a NULL `shop`. */
uint32_t gobo_workshop_poll(gobo_workshop *shop, gobo_renderer *renderer, uint32_t found);
/* Why the latest build failed, or NULL. It lasts until the next poll. */
const char *gobo_workshop_errors(const gobo_workshop *shop);

#endif
