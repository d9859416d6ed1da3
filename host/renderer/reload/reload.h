/* Following changes to files. This folder uses the rest of the renderer, which reaches it only
 * through the callbacks in renderer->watcher.
 *
 * A worker thread does all that takes time: watching, copying, probing and loading. It hands each
 * step that touches the renderer to gobo_renderer_poll, and waits until that has run it. */
#ifndef GOBO_RENDERER_RELOAD_RELOAD_H
#define GOBO_RENDERER_RELOAD_RELOAD_H

#include "plugin/watcher.h"
#include "renderer/reload/snapshot.h"

#include <gobo/watch.h>

typedef struct gobo_reload gobo_reload;
typedef GOBO_ARRAY(gobo_watch *) gobo_watch_list;

/* Files that changed, to be taken all together or not at all. */
typedef struct gobo_change {
    gobo_reload *reload;
    gobo_watch_list watches; /* the first set it off */

    GOBO_ARRAY(gobo_module_file) libraries;
    GOBO_ARRAY(const gobo_module *) modules;
    gobo_document *document, *base_document; /* as in gobo_proposal */
    gobo_paths task_files;
    gobo_scene *scene;
    const char *scene_path;

    const gobo_catalog *base, *catalog; /* before and after */
    gobo_error untried;                 /* why the probe drew no frames, or empty */
    bool accepted, unwanted;            /* the second: the program no longer follows the file */
    gobo_error why;
} gobo_change;

typedef enum gobo_step_state {
    GOBO_STEP_DONE,
    GOBO_STEP_WAITING, /* for the next poll */
    GOBO_STEP_BUILDING,
} gobo_step_state;

typedef gobo_step_state (*gobo_step_fn)(gobo_reload *reload, void *argument);

/* A call to gobo_renderer_watch. */
typedef struct gobo_program_file {
    char *path;
    gobo_reload_fn reload;
    void *user;
} gobo_program_file;

struct gobo_reload {
    gobo_renderer *renderer;
    gobo_modules *modules;
    gobo_watcher watcher;
    gobo_thread *worker;
    atomic_bool stop, busy;
    atomic_bool probe_is_stale;

    /* The worker's. */
    gobo_probe_child probe;
    uint32_t trials;

    gobo_lock *lock; /* guards the step that the worker waits for */
    gobo_step_fn step;
    void *argument;
    gobo_step_state state;

    /* The render thread's. */
    GOBO_ARRAY(gobo_program_file) program_files;
    uint32_t news;                   /* GOBO_POLL_* bits to report */
    uint32_t build_seen;             /* the serial of the running build */
    uint64_t graph_seen, scene_seen; /* hashes of their paths */
    bool graph_is_recalled;          /* its file may have changed unseen */
    const gobo_watch *refused;       /* what last_refusal is about */
    bool timing;                     /* a swap has yet to show in a picture */
    double swap_started_at;
    uint64_t first_code_count,
        first_code_bytes; /* of the libraries that were loaded at the start */
};

/* Sets renderer->watcher, whose `user` is then the gobo_reload. */
bool gobo_reload_start(gobo_renderer *renderer, gobo_error *error);

/* ---- reload.c, for the worker. Each waits for a poll, or until the renderer is destroyed ---- */

bool gobo_reload_snapshot(gobo_reload *reload, gobo_snapshot *snapshot);
/* Builds and switches, or sets change->why. It takes the change's document. */
bool gobo_reload_commit(gobo_change *change);
/* Logs and counts change->why. */
void gobo_reload_refuse(gobo_change *change);

/* ---- change.c ---- */

typedef enum gobo_outcome {
    GOBO_CHANGE_ACCEPTED,
    GOBO_CHANGE_NEEDLESS,   /* nothing that runs would differ */
    GOBO_CHANGE_SUPERSEDED, /* a file has changed again */
    GOBO_CHANGE_UNFINISHED, /* a file could not be read: more of it may be coming */
    GOBO_CHANGE_UNFIT,      /* it does not go with the other files as they are */
    GOBO_CHANGE_HARMFUL,
} gobo_outcome;

/* Reads, probes and commits the change's `watches`. It adds to them the other changed files of the
 * tasks that they concern. Afterwards only `watches` and `why` are valid. */
gobo_outcome gobo_change_attempt(gobo_change *change);
/* Has the probe catch up with the renderer, without waiting for it. */
void gobo_reload_warm_probe(gobo_reload *reload, const gobo_snapshot *host);

/* ---- worker.c ---- */

void gobo_reload_work(void *user); /* the worker's thread, given the gobo_reload */

#endif
