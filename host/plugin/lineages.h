/* The latest versions of each library, kept on disk for the process that follows this one. One
 * thread at a time uses them: the one that loads libraries, or another while that waits. */
#ifndef GOBO_PLUGIN_LINEAGES_H
#define GOBO_PLUGIN_LINEAGES_H

#include "base/journal.h"
#include "plugin/module.h"

enum {
    GOBO_KEPT_VERSIONS = 4
};

typedef struct gobo_lineage {
    uint64_t id;                           /* a hash of the library's path */
    uint64_t versions[GOBO_KEPT_VERSIONS]; /* hashes of those that have run, the newest first */
    uint64_t shunned;                      /* of one that failed before it could be kept */
    uint32_t count, rank;
    uint32_t failed;   /* a bit for each of `versions` */
    uint32_t left_out; /* none is loaded */
} gobo_lineage;

typedef struct gobo_lineages {
    const char *folder; /* it also holds the versions' files */
    gobo_journal *journal;
    GOBO_ARRAY(gobo_lineage) all; /* the one that changed last comes last */
} gobo_lineages;

/* `folder` is borrowed. Close them even if this fails. */
bool gobo_lineages_open(gobo_lineages *lineages, const char *folder, gobo_error *error);
void gobo_lineages_close(gobo_lineages *lineages);
gobo_lineage *gobo_lineages_find(const gobo_lineages *lineages, const char *path); /* or NULL */

/* Keeping a version has two steps, of which the second is quick. It makes one that now runs its
 * library's newest, and drops any other. If either fails, an older version has to serve. */
void gobo_lineages_store(const gobo_lineages *lineages, const gobo_module_file *file);
void gobo_lineages_settle(gobo_lineages *lineages, const gobo_module_file *file, bool runs);
/* Both steps for a version that runs, unless it has failed or its library has one already. */
void gobo_lineages_start(gobo_lineages *lineages, const gobo_module_file *file);
/* Notes that a version has failed. Returns whether the library has another that has not. */
bool gobo_lineages_blame(gobo_lineages *lineages, const char *path, uint64_t hash);
void gobo_lineages_leave_out(gobo_lineages *lineages, const char *path);

/* Loads the newest version of each library that has not failed, or else the newest, and adds it to
 * modules->found, so that any other build in its file counts as a change. False if memory ran out.
 */
bool gobo_lineages_load(const gobo_lineages *lineages, gobo_modules *modules);

#endif
