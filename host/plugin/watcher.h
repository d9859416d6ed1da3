/* Notices files that change, and says when each has settled.
 *
 * It compares stamps rather than asking the system for events: that also works on network and
 * container mounts, through links, and for files and folders that do not exist yet. */
#ifndef GOBO_PLUGIN_WATCHER_H
#define GOBO_PLUGIN_WATCHER_H

#include "plugin/module.h"

typedef enum gobo_watch_kind {
    GOBO_WATCH_LIBRARY,
    GOBO_WATCH_GRAPH,
    GOBO_WATCH_TASK_FILE, /* or a folder, whose list of names is watched */
    GOBO_WATCH_SCENE,
    GOBO_WATCH_PROGRAM_FILE, /* of gobo_renderer_watch */
    GOBO_WATCH_PLACE,        /* where libraries can appear */
} gobo_watch_kind;

typedef struct gobo_watch {
    const char *path;
    gobo_watch_kind kind;
    uint32_t rank; /* of a library or a place */
    gobo_stamp stamp;
    uint64_t path_hash, names_hash; /* the second is of the names in a folder */
    bool dropped;                   /* no longer looked at */
    bool changed;                   /* and not yet dealt with */
    bool touched_only;              /* nothing in its stamp shows that the contents changed */
    bool unfinished;                /* it has been tried as it is, and did not look complete */
    bool deferred;     /* refused for a reason that a change to another file could mend */
    bool retried;      /* since the latest change that was taken */
    double changed_at; /* by gobo_clock_ms; of a place, when it was last searched */
    bool deep;         /* of a place: its subfolders count */
} gobo_watch;

/* One thread uses it, but any can call gobo_watcher_add and gobo_watcher_drop. */
typedef struct gobo_watcher {
    gobo_arena arena;
    GOBO_ARRAY(gobo_watch *) watches;
    double scan_ms;

    gobo_lock *lock; /* guards `requests` */
    GOBO_ARRAY(gobo_watch) requests;
} gobo_watcher;

/* Starts with the places and libraries of `modules`. Close it even if this fails. */
bool gobo_watcher_open(gobo_watcher *watcher, const gobo_modules *modules);
void gobo_watcher_close(gobo_watcher *watcher);

/* Changes count from now, unless the file is being watched already. A library counts as changed.
 * False if memory ran out. */
bool gobo_watcher_add(gobo_watcher *watcher, const char *path, gobo_watch_kind kind);
/* Likewise, and the file counts as changed. */
bool gobo_watcher_add_changed(gobo_watcher *watcher, const char *path, gobo_watch_kind kind);
/* Stops watching all files of a kind. */
void gobo_watcher_drop(gobo_watcher *watcher, gobo_watch_kind kind);

/* Looks at every file once. Returns whether any change is waiting, settled or not. */
bool gobo_watcher_scan(gobo_watcher *watcher);
/* How long to rest between scans, so that they take little of a core. */
double gobo_watcher_pause_ms(const gobo_watcher *watcher);

/* A library is due before it has settled, since trying it takes about as long as that. So wait for
 * it, and see that it is still current, before acting on the result. */
bool gobo_watch_is_due(const gobo_watch *watch);
void gobo_watch_await_settling(const gobo_watch *watch);
/* Whether the file is still as the last scan saw it. */
bool gobo_watch_is_current(const gobo_watch *watch);

#endif
