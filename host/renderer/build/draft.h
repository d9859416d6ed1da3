/* The draft: the graph and the settings as the program has asked for them. */
#ifndef GOBO_RENDERER_BUILD_DRAFT_H
#define GOBO_RENDERER_BUILD_DRAFT_H

#include "renderer/build/setup.h"

typedef struct gobo_draft {
    gobo_document *document;
    gobo_setup setup;
    bool dirty;     /* it differs from what runs, in a way that needs a build */
    uint64_t edits; /* counts such changes */
    double time;    /* of the frame that is wanted */
    /* While it is dirty, what a failed build goes back to. NULL if nothing runs yet. */
    gobo_document *accepted;
    gobo_setup accepted_setup;
    uint32_t last_id;                 /* of its entries */
    GOBO_ARRAY(uint64_t) known_files; /* hashes of the graph files that have run or were saved */
} gobo_draft;

void gobo_draft_free(gobo_draft *draft);

/* Call before a change to `document` or `setup` that needs a build. */
bool gobo_draft_change(gobo_draft *draft, gobo_error *error);
/* Undoes the gobo_draft_change that made it dirty, when nothing was changed after all. */
void gobo_draft_cancel_change(gobo_draft *draft);
/* Takes `document`, even on failure. Tasks with the name and type of one in the old document keep
 * its instance and history. */
bool gobo_draft_replace(gobo_draft *draft, gobo_document *document, gobo_error *error);
/* Gives ids to the entries that have none. */
void gobo_draft_number(gobo_draft *draft, gobo_document *document);
/* Goes back to what is running, if anything is. */
void gobo_draft_revert(gobo_draft *draft);
/* The draft now runs as `build`. The build takes up the changes that were made meanwhile without a
 * build, and the draft learns which of its settings fit. */
void gobo_draft_accept(gobo_draft *draft, gobo_build *build);

/* Checks and sets a parameter. If the task is running in `live`, which may be NULL, and needs no
 * build for the change, it has the value at once. */
bool gobo_draft_set_param(gobo_draft *draft, const gobo_build *live, const gobo_catalog *catalog,
                          gobo_entry *entry, const char *name, const char *text, gobo_error *error);

/* Notes that a graph file with this text has run or was saved, so that saving may replace it. */
void gobo_draft_remember_file(gobo_draft *draft, const char *text);
bool gobo_draft_knows_file(const gobo_draft *draft, const char *text, size_t size);

#endif
