/* The render thread's side of reloading. */
#include "renderer/reload/reload.h"

#include "graph/graph_file.h"
#include "plugin/recovery.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CODE_BYTES ((uint64_t)2 << 30)

/* ---- Steps that the worker hands over ---- */

static void set_state(gobo_reload *reload, gobo_step_state state)
{
    gobo_lock_take(reload->lock);
    reload->state = state;
    gobo_lock_wake(reload->lock);
    gobo_lock_give(reload->lock);
}

static void run_in_poll(gobo_reload *reload, gobo_step_fn step, void *argument)
{
    gobo_lock_take(reload->lock);
    reload->step = step;
    reload->argument = argument;
    reload->state = GOBO_STEP_WAITING;
    while (reload->state != GOBO_STEP_DONE && !reload->stop)
        gobo_lock_wait(reload->lock);
    gobo_lock_give(reload->lock);
}

typedef struct snapshot_call {
    gobo_snapshot *snapshot;
    bool taken;
} snapshot_call;

static gobo_step_state take_snapshot(gobo_reload *reload, void *argument)
{
    snapshot_call *call = argument;
    call->taken = gobo_snapshot_take(call->snapshot, reload->renderer);
    return GOBO_STEP_DONE;
}

bool gobo_reload_snapshot(gobo_reload *reload, gobo_snapshot *snapshot)
{
    snapshot_call call = {snapshot, false};
    run_in_poll(reload, take_snapshot, &call);
    return call.taken;
}

static gobo_step_state report_refusal(gobo_reload *reload, void *argument)
{
    const gobo_change *change = argument;
    gobo_renderer *renderer = reload->renderer;
    reload->refused = change->watches.items[0];
    reload->news |= GOBO_POLL_REFUSED;
    renderer->swaps.refused++;
    renderer->swaps.last_refusal = change->why;
    gobo_error_prepend(&renderer->swaps.last_refusal, "refused %s: ", reload->refused->path);
    gobo_logger_say(&renderer->logger, GOBO_LOG_ERROR, "%s", renderer->swaps.last_refusal.message);
    return GOBO_STEP_DONE;
}

void gobo_reload_refuse(gobo_change *change)
{
    run_in_poll(change->reload, report_refusal, change);
}

static void report_acceptance(gobo_change *change)
{
    gobo_reload *reload = change->reload;
    gobo_renderer *renderer = reload->renderer;
    change->accepted = true;
    reload->news |= GOBO_POLL_CHANGED;
    reload->timing = true;
    reload->swap_started_at = 0;
    renderer->swaps.accepted++;
    for (uint32_t i = 0; i < change->watches.count; i++) {
        const gobo_watch *watch = change->watches.items[i];
        reload->swap_started_at = GOBO_MAX(reload->swap_started_at, watch->changed_at);
        if (watch == reload->refused ||
            (change->scene && reload->refused && reload->refused->kind == GOBO_WATCH_SCENE))
            renderer->swaps.last_refusal.message[0] = 0;
        /* One line stands for a task's files, which can be hundreds. */
        if (i > 0 && watch->kind == GOBO_WATCH_TASK_FILE &&
            change->watches.items[i - 1]->kind == GOBO_WATCH_TASK_FILE)
            continue;
        const char *verb = watch->kind != GOBO_WATCH_LIBRARY                ? "reloaded"
                           : gobo_catalog_module(change->base, watch->path) ? "swapped"
                                                                            : "loaded";
        gobo_logger_say(&renderer->logger, GOBO_LOG_INFO, "%s %s", verb, watch->path);
    }
    if (change->untried.message[0])
        gobo_logger_say(&renderer->logger, GOBO_LOG_WARNING,
                        "%s was taken with no trial frames, since the probe cannot run this "
                        "graph: %s",
                        change->watches.items[0]->path, change->untried.message);
}

/* The program can register types at any time, so this starts from the catalog of the moment. */
static bool update_catalog(gobo_change *change)
{
    gobo_modules *modules = change->reload->modules;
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
        gobo_modules_adopt(reload->modules, change->catalog);
        gobo_recovery *recovery = reload->modules->recovery;
        for (uint32_t i = 0; recovery && i < change->libraries.count; i++)
            gobo_lineages_settle(&recovery->lineages, &change->libraries.items[i], true);
        report_acceptance(change);
    }
    set_state(reload, GOBO_STEP_DONE);
}

static gobo_step_state propose(gobo_reload *reload, void *argument)
{
    gobo_change *change = argument;
    if (!update_catalog(change))
        return GOBO_STEP_DONE;
    gobo_proposal proposal = {.catalog = change->modules.count ? change->catalog : NULL,
                              .document = change->document,
                              .base = change->base_document,
                              .changed_files = change->task_files.items,
                              .changed_file_count = change->task_files.count,
                              .lenient = !change->document,
                              .done = on_built,
                              .user = change};
    if (!gobo_builder_propose(&reload->renderer->builder, &proposal))
        return GOBO_STEP_WAITING;
    change->document = change->base_document = NULL;
    return GOBO_STEP_BUILDING;
}

static void watch_scene(gobo_reload *reload)
{
    const char *path;
    for (uint32_t i = 0; (path = gobo_scene_file(reload->renderer->frames.scene, i)); i++)
        gobo_watcher_add(&reload->watcher, path, GOBO_WATCH_SCENE);
}

static gobo_step_state replace_scene(gobo_reload *reload, void *argument)
{
    gobo_change *change = argument;
    gobo_renderer *renderer = reload->renderer;
    const char *path = gobo_scene_file(renderer->frames.scene, 0);
    gobo_view resolved = {.size = sizeof resolved};
    if (!path || strcmp(path, change->scene_path) != 0) {
        gobo_error_as(&change->why, OTHER, "another scene has taken its place");
    } else if (gobo_view_resolve(change->scene, &renderer->frames.view, 1, &resolved,
                                 &change->why)) {
        gobo_scene *old = gobo_scene_retain(renderer->frames.scene);
        gobo_scene_inherit(change->scene, old);
        gobo_renderer_set_scene(renderer, change->scene);
        if (gobo_renderer_build(renderer, &change->why)) {
            watch_scene(reload);
            report_acceptance(change);
        } else {
            gobo_renderer_set_scene(renderer, old);
        }
        gobo_scene_release(old);
    }
    return GOBO_STEP_DONE;
}

static gobo_step_state reread_program_file(gobo_reload *reload, void *argument)
{
    gobo_change *change = argument;
    bool ok = true;
    change->unwanted = true;
    for (uint32_t i = 0; ok && i < reload->program_files.count; i++) {
        gobo_program_file file = reload->program_files.items[i];
        if (!file.reload || strcmp(file.path, change->watches.items[0]->path) != 0)
            continue;
        change->unwanted = false;
        ok = file.reload(file.user, file.path, &change->why);
    }
    if (ok && !change->unwanted && gobo_renderer_build(reload->renderer, &change->why))
        report_acceptance(change);
    return GOBO_STEP_DONE;
}

bool gobo_reload_commit(gobo_change *change)
{
    gobo_watch_kind kind = change->watches.items[0]->kind;
    run_in_poll(change->reload,
                kind == GOBO_WATCH_SCENE          ? replace_scene
                : kind == GOBO_WATCH_PROGRAM_FILE ? reread_program_file
                                                  : propose,
                change);
    return change->accepted;
}

/* ---- The renderer's callbacks ---- */

/* Whether `path` differs from the one that `seen` stands for, which it then replaces. */
static bool is_new_path(uint64_t *seen, const char *path)
{
    uint64_t before = *seen;
    *seen = path ? gobo_hash(GOBO_HASH_SEED, path, strlen(path)) : 0;
    return *seen != before;
}

/* A refusal stops mattering once nothing that runs reads its file. */
static void forget_refusal(gobo_reload *reload, gobo_watch_kind kind)
{
    if (!reload->refused || reload->refused->kind != kind)
        return;
    reload->refused = NULL;
    reload->renderer->swaps.last_refusal.message[0] = 0;
}

static bool is_read_by_a_task(const gobo_build *build, const char *path)
{
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        const gobo_instance *instance = build->nodes.items[i]->instance;
        for (uint32_t j = 0; instance && j < instance->files.count; j++)
            if (strcmp(instance->files.items[j], path) == 0)
                return true;
    }
    return false;
}

static bool is_outdated(const gobo_document *document)
{
    size_t size;
    char *text = gobo_file_read(document->path, GOBO_GRAPH_MOST_BYTES, &size, NULL);
    bool differs = text && strcmp(text, document->text) != 0;
    free(text);
    return differs;
}

static void follow_renderer(gobo_reload *reload)
{
    const gobo_renderer *renderer = reload->renderer;
    const char *graph = renderer->draft.document->path;
    if (is_new_path(&reload->graph_seen, graph) || reload->graph_is_recalled) {
        gobo_watcher_drop(&reload->watcher, GOBO_WATCH_GRAPH);
        forget_refusal(reload, GOBO_WATCH_GRAPH);
        if (graph && reload->graph_is_recalled && is_outdated(renderer->draft.document))
            gobo_watcher_add_changed(&reload->watcher, graph, GOBO_WATCH_GRAPH);
        else if (graph)
            gobo_watcher_add(&reload->watcher, graph, GOBO_WATCH_GRAPH);
        reload->graph_is_recalled = false;
    }
    if (is_new_path(&reload->scene_seen, gobo_scene_file(renderer->frames.scene, 0))) {
        gobo_watcher_drop(&reload->watcher, GOBO_WATCH_SCENE);
        forget_refusal(reload, GOBO_WATCH_SCENE);
        watch_scene(reload);
    }
    if (reload->refused && gobo_stamp_of(reload->refused->path).kind == GOBO_STAMP_MISSING)
        forget_refusal(reload, GOBO_WATCH_LIBRARY);
    if (renderer->builder.live && renderer->builder.live->serial != reload->build_seen) {
        reload->build_seen = renderer->builder.live->serial;
        reload->probe_is_stale = true;
        if (reload->refused && !is_read_by_a_task(renderer->builder.live, reload->refused->path))
            forget_refusal(reload, GOBO_WATCH_TASK_FILE);
    }
}

/* Old code is never unloaded, so only a new process gets rid of it. */
static bool is_worn(const gobo_reload *reload)
{
    const gobo_modules *modules = reload->modules;
    const gobo_code *newest = modules->calls.newest_code;
    return modules->recovery && newest &&
           (newest->number + 1 - reload->first_code_count >= modules->recovery->most_versions ||
            modules->code_bytes - reload->first_code_bytes > MOST_CODE_BYTES);
}

static uint32_t on_poll(void *user)
{
    gobo_reload *reload = user;
    follow_renderer(reload);
    gobo_lock_take(reload->lock);
    bool waiting = reload->state == GOBO_STEP_WAITING;
    gobo_lock_give(reload->lock);
    if (waiting)
        set_state(reload, reload->step(reload, reload->argument));
    uint32_t news =
        reload->news | (reload->busy ? GOBO_POLL_BUSY : 0) | (is_worn(reload) ? GOBO_POLL_WORN : 0);
    reload->news = 0;
    return news;
}

static void on_frame_done(void *user, const gobo_build *build)
{
    gobo_reload *reload = user;
    /* Whoever has seen a picture can count on its files being watched. */
    follow_renderer(reload);
    if (reload->timing && build == reload->renderer->builder.live) {
        reload->renderer->swaps.last_ms = gobo_clock_ms() - reload->swap_started_at;
        reload->timing = false;
    }
}

static void on_file(void *user, const char *path)
{
    gobo_watcher_add(&((gobo_reload *)user)->watcher, path, GOBO_WATCH_TASK_FILE);
}

static void on_close(void *user)
{
    gobo_reload *reload = user;
    if (reload->worker) {
        reload->stop = true;
        set_state(reload, GOBO_STEP_DONE);
        gobo_thread_join(reload->worker);
    }
    gobo_probe_stop(&reload->probe);
    gobo_watcher_close(&reload->watcher);
    gobo_lock_destroy(reload->lock);
    for (uint32_t i = 0; i < reload->program_files.count; i++)
        free(reload->program_files.items[i].path);
    free(reload->program_files.items);
    free(reload);
}

bool gobo_reload_start(gobo_renderer *renderer, gobo_error *error)
{
    gobo_reload *reload = calloc(1, sizeof *reload);
    if (!reload)
        return gobo_error_memory(error);
    renderer->watcher = (gobo_renderer_watcher){reload, on_poll, on_frame_done, on_file, on_close};
    reload->renderer = renderer;
    reload->modules = renderer->modules;
    const gobo_code *newest = reload->modules->calls.newest_code;
    reload->first_code_count = newest ? newest->number + 1 : 0;
    reload->first_code_bytes = reload->modules->code_bytes;
    if (reload->modules->recovery) {
        const gobo_tally *tally = &reload->modules->recovery->tally;
        renderer->swaps =
            (gobo_swaps){tally->swaps_accepted, tally->swaps_refused, tally->recoveries};
    }
    reload->probe.cancel = &reload->stop;
    reload->lock = gobo_lock_create();
    return (reload->lock && gobo_watcher_open(&reload->watcher, reload->modules) &&
            (reload->worker = gobo_thread_start(gobo_reload_work, reload))) ||
           gobo_error_as(error, MEMORY, "cannot watch for changes: out of memory or threads");
}

bool gobo_renderer_watch(gobo_renderer *renderer, const char *path, gobo_reload_fn callback,
                         void *user, gobo_error *error)
{
    gobo_reload *reload = renderer->watcher.user;
    if (!reload)
        return true;
    if (!callback && reload->refused && strcmp(reload->refused->path, path) == 0)
        forget_refusal(reload, GOBO_WATCH_PROGRAM_FILE);
    for (uint32_t i = 0; i < reload->program_files.count; i++) {
        gobo_program_file *known = &reload->program_files.items[i];
        if (known->user == user && strcmp(known->path, path) == 0) {
            known->reload = callback;
            return true;
        }
    }
    gobo_program_file file = {gobo_text_copy(path), callback, user};
    if (file.path && gobo_watcher_add(&reload->watcher, path, GOBO_WATCH_PROGRAM_FILE) &&
        GOBO_PUSH(reload->program_files, file))
        return true;
    free(file.path);
    return gobo_error_memory(error);
}
