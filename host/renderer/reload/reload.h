/* Reloading, as its two threads share it. A worker does all that takes time: watching, copying,
 * probing and loading. Whatever touches the renderer is an errand, which gobo_renderer_poll runs
 * on the render thread while the worker waits. */
#ifndef GOBO_RENDERER_RELOAD_RELOAD_H
#define GOBO_RENDERER_RELOAD_RELOAD_H

#include "renderer/reload/hooks.h"
#include "renderer/reload/probe.h"
#include "renderer/reload/watcher.h"

typedef struct gobo_reload gobo_reload;

/* Files that changed, to be taken all together or not at all. */
typedef struct gobo_change {
    gobo_reload *reload;
    gobo_watch *const *watches; /* the first set it off */
    uint32_t watch_count;

    GOBO_ARRAY(gobo_module_file) libraries;
    GOBO_ARRAY(const gobo_module *) modules;
    gobo_document *document;
    gobo_paths task_files;
    gobo_scene *scene;
    const char *scene_path;

    const gobo_catalog *base, *catalog; /* before and after */
    gobo_error untried;                 /* why the probe drew no frames, or empty */
    bool accepted;
    gobo_error why;
} gobo_change;

typedef enum gobo_errand_state {
    GOBO_ERRAND_DONE,
    GOBO_ERRAND_WAITING, /* for the next poll */
    GOBO_ERRAND_BUILDING,
} gobo_errand_state;

struct gobo_reload {
    gobo_renderer *renderer;
    gobo_watcher watcher;
    gobo_thread *worker;
    atomic_bool stop, busy;
    atomic_bool probe_is_stale;

    /* The worker's. */
    gobo_probe probe;

    gobo_lock *lock; /* guards the errand */
    gobo_errand_state (*errand)(gobo_reload *reload, void *subject);
    void *subject;
    gobo_errand_state state;

    /* The render thread's. */
    uint32_t news;                   /* GOBO_POLL_* bits to report */
    uint32_t build_seen;             /* the serial of the running build */
    uint64_t graph_seen, scene_seen; /* hashes of their paths */
    const gobo_watch *refused;       /* what last_refusal is about */
    bool timing;                     /* a swap has yet to show in a picture */
    double swap_started_at;
};

/* ---- For the worker. Each waits for a poll, and fails once the renderer is being destroyed ----
 */

bool gobo_reload_snapshot(gobo_reload *reload, gobo_snapshot *snapshot);
/* Builds and switches, or sets change->why. It takes the change's document. */
bool gobo_reload_commit(gobo_change *change);
/* Logs and counts change->why. */
void gobo_reload_refuse(gobo_change *change);

void gobo_reload_work(void *user); /* the worker's thread, given the gobo_reload */

#endif
