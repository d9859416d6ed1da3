/* The render thread's side of reloading. */
#include "renderer/reload/reload.h"

#include "scene/scene.h"

#include <gobo/plugins.h>

#include <stdlib.h>
#include <string.h>

/* ---- Errands ---- */

static void set_state(gobo_reload *reload, gobo_errand_state state)
{
    gobo_lock_take(reload->lock);
    reload->state = state;
    gobo_lock_wake(reload->lock);
    gobo_lock_give(reload->lock);
}

static void ask(gobo_reload *reload, gobo_errand_state (*errand)(gobo_reload *, void *),
                void *subject)
{
    gobo_lock_take(reload->lock);
    reload->errand = errand;
    reload->subject = subject;
    reload->state = GOBO_ERRAND_WAITING;
    while (reload->state != GOBO_ERRAND_DONE && !reload->stop)
        gobo_lock_wait(reload->lock);
    gobo_lock_give(reload->lock);
}

typedef struct snapshot_order {
    gobo_snapshot *snapshot;
    bool taken;
} snapshot_order;

static gobo_errand_state take_snapshot(gobo_reload *reload, void *subject)
{
    snapshot_order *order = subject;
    order->taken = gobo_snapshot_take(order->snapshot, reload->renderer);
    return GOBO_ERRAND_DONE;
}

bool gobo_reload_snapshot(gobo_reload *reload, gobo_snapshot *snapshot)
{
    snapshot_order order = {snapshot, false};
    ask(reload, take_snapshot, &order);
    return order.taken;
}

static gobo_errand_state tell_refusal(gobo_reload *reload, void *subject)
{
    const gobo_change *change = subject;
    gobo_renderer *renderer = reload->renderer;
    reload->refused = change->watches[0];
    reload->news |= GOBO_POLL_REFUSED;
    renderer->swaps_refused++;
    gobo_error_format(&renderer->last_refusal, "refused %s: %s", reload->refused->path,
                      change->why.message);
    gobo_logger_say(&renderer->logger, GOBO_LOG_ERROR, "%s", renderer->last_refusal.message);
    return GOBO_ERRAND_DONE;
}

void gobo_reload_refuse(gobo_change *change)
{
    ask(change->reload, tell_refusal, change);
}

static void tell_acceptance(gobo_change *change)
{
    gobo_reload *reload = change->reload;
    gobo_renderer *renderer = reload->renderer;
    change->accepted = true;
    reload->news |= GOBO_POLL_CHANGED;
    reload->timing = true;
    reload->swap_started_at = 0;
    renderer->swaps_accepted++;
    for (uint32_t i = 0; i < change->watch_count; i++) {
        const gobo_watch *watch = change->watches[i];
        reload->swap_started_at = GOBO_MAX(reload->swap_started_at, watch->changed_at);
        if (watch == reload->refused ||
            (change->scene && reload->refused && reload->refused->kind == GOBO_WATCH_SCENE))
            renderer->last_refusal.message[0] = 0;
        const char *verb = watch->kind != GOBO_WATCH_LIBRARY                ? "reloaded"
                           : gobo_catalog_module(change->base, watch->path) ? "swapped"
                                                                            : "loaded";
        gobo_logger_say(&renderer->logger, GOBO_LOG_INFO, "%s %s", verb, watch->path);
    }
    if (change->untried.message[0])
        gobo_logger_say(&renderer->logger, GOBO_LOG_WARNING,
                        "%s was taken with no trial frames, since the probe cannot run this "
                        "graph: %s",
                        change->watches[0]->path, change->untried.message);
}

/* The program can register types at any time, so this starts from the catalog of the moment. */
static bool update_catalog(gobo_change *change)
{
    gobo_modules *modules = change->reload->renderer->modules;
    if (change->catalog && change->base == gobo_modules_catalog(modules))
        return true;
    change->catalog = change->base = gobo_modules_catalog(modules);
    for (uint32_t i = 0; change->catalog && i < change->modules.count; i++)
        change->catalog =
            gobo_catalog_with(modules, change->catalog, change->modules.items[i], &change->why);
    return change->catalog != NULL;
}

static void on_built(void *user, const gobo_error *refusal)
{
    gobo_change *change = user;
    gobo_reload *reload = change->reload;
    if (refusal) {
        change->why = *refusal;
    } else if (update_catalog(change)) {
        gobo_modules_adopt(reload->renderer->modules, change->catalog);
        tell_acceptance(change);
    }
    set_state(reload, GOBO_ERRAND_DONE);
}

static gobo_errand_state propose(gobo_reload *reload, void *subject)
{
    gobo_change *change = subject;
    if (!update_catalog(change))
        return GOBO_ERRAND_DONE;
    gobo_proposal proposal = {.catalog = change->modules.count ? change->catalog : NULL,
                              .document = change->document,
                              .changed_files = change->task_files.items,
                              .changed_file_count = change->task_files.count,
                              .lenient = !change->document,
                              .done = on_built,
                              .user = change};
    if (!gobo_renderer_propose(reload->renderer, &proposal))
        return GOBO_ERRAND_WAITING;
    change->document = NULL;
    return GOBO_ERRAND_BUILDING;
}

static void watch_scene(gobo_reload *reload)
{
    const char *path;
    for (uint32_t i = 0; (path = gobo_scene_file(reload->renderer->scene, i)); i++)
        gobo_watcher_add(&reload->watcher, path, GOBO_WATCH_SCENE);
}

static gobo_errand_state replace_scene(gobo_reload *reload, void *subject)
{
    gobo_change *change = subject;
    gobo_renderer *renderer = reload->renderer;
    const char *path = gobo_scene_file(renderer->scene, 0);
    gobo_view resolved = {.size = sizeof resolved};
    if (!path || strcmp(path, change->scene_path) != 0) {
        gobo_error_format(&change->why, "another scene has taken its place");
    } else if (gobo_view_resolve(change->scene, &renderer->view, 1, &resolved, &change->why)) {
        gobo_scene *old = gobo_scene_retain(renderer->scene);
        gobo_scene_inherit(change->scene, old);
        gobo_renderer_set_scene(renderer, change->scene);
        if (gobo_renderer_build(renderer, &change->why)) {
            watch_scene(reload);
            tell_acceptance(change);
        } else {
            gobo_renderer_set_scene(renderer, old);
        }
        gobo_scene_release(old);
    }
    return GOBO_ERRAND_DONE;
}

bool gobo_reload_commit(gobo_change *change)
{
    ask(change->reload, change->scene ? replace_scene : propose, change);
    return change->accepted;
}

/* ---- The renderer's calls ---- */

/* Whether `path` differs from the one that `seen` stands for, which it then replaces. */
static bool is_new_path(uint64_t *seen, const char *path)
{
    uint64_t before = *seen;
    *seen = path ? gobo_hash(GOBO_HASH_SEED, path, strlen(path)) : 0;
    return *seen != before;
}

static void follow_renderer(gobo_reload *reload)
{
    const gobo_renderer *renderer = reload->renderer;
    const char *graph = renderer->document->path;
    if (is_new_path(&reload->graph_seen, graph)) {
        gobo_watcher_drop(&reload->watcher, GOBO_WATCH_GRAPH);
        if (graph)
            gobo_watcher_add(&reload->watcher, graph, GOBO_WATCH_GRAPH);
    }
    if (is_new_path(&reload->scene_seen, gobo_scene_file(renderer->scene, 0))) {
        gobo_watcher_drop(&reload->watcher, GOBO_WATCH_SCENE);
        watch_scene(reload);
    }
    if (renderer->live && renderer->live->serial != reload->build_seen) {
        reload->build_seen = renderer->live->serial;
        reload->probe_is_stale = true;
    }
}

uint32_t gobo_reload_poll(gobo_reload *reload)
{
    follow_renderer(reload);
    gobo_lock_take(reload->lock);
    bool waiting = reload->state == GOBO_ERRAND_WAITING;
    gobo_lock_give(reload->lock);
    if (waiting)
        set_state(reload, reload->errand(reload, reload->subject));
    uint32_t news = reload->news | (reload->busy ? GOBO_POLL_BUSY : 0);
    reload->news = 0;
    return news;
}

void gobo_reload_frame_done(gobo_reload *reload, const gobo_build *build)
{
    /* Whoever has seen a picture can count on its files being watched. */
    follow_renderer(reload);
    if (reload->timing && build == reload->renderer->live) {
        reload->renderer->last_swap_ms = gobo_clock_ms() - reload->swap_started_at;
        reload->timing = false;
    }
}

void gobo_reload_note_file(gobo_reload *reload, const char *path)
{
    if (reload)
        gobo_watcher_add(&reload->watcher, path, GOBO_WATCH_TASK_FILE);
}

gobo_reload *gobo_reload_create(gobo_renderer *renderer, const gobo_renderer_desc *desc,
                                gobo_error *error)
{
    (void)desc;
    gobo_reload *reload = calloc(1, sizeof *reload);
    if (reload) {
        reload->renderer = renderer;
        reload->probe.cancel = &reload->stop;
        reload->lock = gobo_lock_create();
        if (reload->lock && gobo_watcher_open(&reload->watcher, renderer->modules))
            reload->worker = gobo_thread_start(gobo_reload_work, reload);
        if (reload->worker)
            return reload;
    }
    gobo_reload_destroy(reload);
    gobo_error_format(error, "cannot watch for changes: out of memory or threads");
    return NULL;
}

void gobo_reload_destroy(gobo_reload *reload)
{
    if (!reload)
        return;
    if (reload->worker) {
        gobo_renderer_withdraw(reload->renderer);
        reload->stop = true;
        set_state(reload, GOBO_ERRAND_DONE);
        gobo_thread_join(reload->worker);
    }
    gobo_probe_close(&reload->probe);
    gobo_watcher_close(&reload->watcher);
    gobo_lock_destroy(reload->lock);
    free(reload);
}

static bool load_now(gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_modules *modules = renderer->modules;
    gobo_module_file file;
    const gobo_module *module = gobo_module_fetch(modules, path, GOBO_RANK_ADDED, &file, error)
                                    ? gobo_module_load(modules, &file, error)
                                    : NULL;
    const gobo_catalog *catalog =
        module ? gobo_catalog_with(modules, gobo_modules_catalog(modules), module, error) : NULL;
    if (!catalog || !gobo_renderer_begin_edit(renderer, error))
        return gobo_error_prefix(error, "%s: ", path);
    gobo_modules_adopt(modules, catalog);
    return true;
}

bool gobo_renderer_add_plugin(gobo_renderer *renderer, const char *path, gobo_error *error)
{
    if (gobo_stamp_of(path).kind != GOBO_STAMP_FILE)
        return gobo_error_set(error, "%s: there is no such file", path);
    gobo_arena arena = {0};
    path = gobo_path_absolute(&arena, path);
    bool ok =
        path && !renderer->reload
            ? load_now(renderer, path, error)
            : (path && gobo_watcher_add(&renderer->reload->watcher, path, GOBO_WATCH_LIBRARY)) ||
                  gobo_error_memory(error);
    gobo_arena_free(&arena);
    return ok;
}
