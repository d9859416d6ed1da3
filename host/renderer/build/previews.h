/* What an overlay shows of single tasks: a thumbnail of each, and a wipe across one. */
#ifndef GOBO_RENDERER_BUILD_PREVIEWS_H
#define GOBO_RENDERER_BUILD_PREVIEWS_H

#include "graph/build.h"

/* Adds the passes that the build's setup asks for, right after the task has recorded. */
void gobo_previews_add(gobo_node *task);
/* Whether the task makes one picture of another, so that the two can be compared. */
bool gobo_previews_can_wipe(const gobo_node *task);

#endif
