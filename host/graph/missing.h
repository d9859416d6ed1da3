/* Graphs that lack a plugin. A saved task notes the plugin that it came from, so that an error can
 * name it. Where the runtime `passes_missing`, a stand-in takes the task's place: it has no passes,
 * gives out what it was given, and leaves its entry as it is.
 *
 * After a crash, a task that no longer builds gets one too, since the last good instance is gone.
 * So does a sub-graph that lacks a type. Each later build first tries the task itself. */
#ifndef GOBO_GRAPH_MISSING_H
#define GOBO_GRAPH_MISSING_H

#include "graph/build.h"

/* Brings the entry's note of its plugin up to date, for saving. False if memory ran out. */
bool gobo_entry_note_plugin(gobo_entry *entry, const gobo_catalog *catalog);

/* An entry's own type. If there is none, `why` names the plugin that the entry notes. */
const gobo_type *gobo_entry_type(const gobo_entry *entry, const gobo_catalog *catalog,
                                 gobo_error *why);
/* The type that runs an entry, which can be a stand-in. NULL fails the build. */
const gobo_type *gobo_build_type_for(gobo_build *build, const gobo_entry *entry);

/* Why the build's culprit failed, in `arena`. NULL if a stand-in cannot mend that. */
gobo_fault *gobo_build_fault(const gobo_build *build, gobo_arena *arena);

/* In place of gobo_node_record. */
void gobo_stand_in_record(gobo_node *node, gobo_res *source);
/* The stand-in, once it has recorded, that "TASK.PORT" names, or NULL. */
const gobo_node *gobo_build_stand_in(const gobo_build *build, const char *source);
/* What a stand-in has on a port: for "output_NAME" its input NAME. NULL if it has nothing. */
gobo_res *gobo_stand_in_port(const gobo_node *node, const char *port);
/* What another task's input gets of "TASK.PORT". With NULL, that input counts as unwired. */
gobo_res *gobo_stand_in_for(const gobo_node *node, const char *source, const gobo_port *input);

#endif
