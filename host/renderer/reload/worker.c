/* The worker's side of reloading: from a file that has settled to a change that is taken or
 * refused. */
#include "graph/graph_file.h"
#include "renderer/reload/reload.h"

#include <stdlib.h>
#include <string.h>

typedef enum outcome {
    ACCEPTED,
    NEEDLESS,   /* nothing that runs would differ */
    SUPERSEDED, /* a file has changed again */
    UNFINISHED, /* a file could not be read: more of it may be coming */
    UNFIT,      /* it does not go with the other files as they are */
    HARMFUL,
} outcome;

/* ---- One attempt ---- */

static outcome gather_library(gobo_change *change, const gobo_watch *watch,
                              const gobo_snapshot *host)
{
    gobo_module_file file;
    if (!gobo_module_fetch(change->reload->renderer->modules, watch->path, watch->rank, &file,
                           &change->why)) {
        bool is_dependency =
            strstr(change->why.message, GOBO_ENTRY_NAME) && gobo_library_is_loaded(watch->path);
        return is_dependency ? NEEDLESS : UNFINISHED;
    }
    const gobo_module *running = gobo_catalog_module(host->catalog, watch->path);
    bool same = watch->touched_only && running && running->file.hash == file.hash;
    if (!same && GOBO_PUSH(change->libraries, file))
        return ACCEPTED;
    gobo_module_discard(&file);
    (void)gobo_error_memory(&change->why);
    return same ? NEEDLESS : HARMFUL;
}

static outcome gather_task_file(gobo_change *change, const gobo_watch *watch,
                                const gobo_snapshot *host)
{
    for (uint32_t i = 0; i < host->task_files.count; i++) {
        if (strcmp(host->task_files.items[i], watch->path) != 0)
            continue;
        if (!watch->stamp.size) {
            gobo_error_format(&change->why, "the file is empty");
            return UNFINISHED;
        }
        (void)gobo_error_memory(&change->why);
        return GOBO_PUSH(change->task_files, watch->path) ? ACCEPTED : HARMFUL;
    }
    return NEEDLESS;
}

/* Reads one file into the change. ACCEPTED means that it is worth going on with. */
static outcome gather(gobo_change *change, const gobo_watch *watch, const gobo_snapshot *host)
{
    switch (watch->kind) {
    case GOBO_WATCH_LIBRARY: return gather_library(change, watch, host);
    case GOBO_WATCH_TASK_FILE: return gather_task_file(change, watch, host);
    case GOBO_WATCH_GRAPH:
        if (!host->document->path || strcmp(host->document->path, watch->path) != 0)
            return NEEDLESS;
        change->document = gobo_graph_file_reread(host->document, &change->why);
        return change->document ? ACCEPTED : UNFINISHED;
    default:
        if (!host->scene_path)
            return NEEDLESS;
        change->scene_path = host->scene_path;
        change->scene = gobo_scene_load(host->scene_path, &host->scene_options, &change->why);
        return change->scene ? ACCEPTED : UNFINISHED;
    }
}

static bool is_current(const gobo_change *change)
{
    for (uint32_t i = 0; i < change->watch_count; i++)
        if (!gobo_watch_is_current(change->watches[i]))
            return false;
    return true;
}

static bool load_libraries(gobo_change *change)
{
    for (uint32_t i = 0; i < change->libraries.count; i++) {
        const gobo_module *module = gobo_module_load(change->reload->renderer->modules,
                                                     &change->libraries.items[i], &change->why);
        if (!module || !(GOBO_PUSH(change->modules, module) || gobo_error_memory(&change->why)))
            return false;
    }
    return true;
}

static outcome carry_out(gobo_change *change, const gobo_snapshot *host)
{
    gobo_reload *reload = change->reload;
    outcome result = NEEDLESS;
    for (uint32_t i = 0; i < change->watch_count; i++) {
        outcome one = gather(change, change->watches[i], host);
        if (one != ACCEPTED && one != NEEDLESS)
            return one;
        result = one == ACCEPTED ? one : result;
    }
    if (result == NEEDLESS)
        return result;

    gobo_answer answer = GOBO_ANSWER_PASSED;
    if (change->libraries.count || change->document) {
        answer = gobo_probe_try(&reload->probe, host, change->document, change->libraries.items,
                                change->libraries.count, &change->why);
        reload->probe_is_stale = true;
    }
    if (answer == GOBO_ANSWER_FAILED)
        return HARMFUL;
    if (!is_current(change))
        return SUPERSEDED;
    if (answer == GOBO_ANSWER_UNBUILT)
        change->untried = change->why;
    if (answer == GOBO_ANSWER_UNLOADED || !load_libraries(change) || !gobo_reload_commit(change))
        return UNFIT;
    return ACCEPTED;
}

/* Copies that were loaded stay for debuggers to read. Being mapped, they take up room either way.
 */
static void clean_up(gobo_change *change)
{
    for (uint32_t i = change->modules.count; i < change->libraries.count; i++)
        gobo_module_discard(&change->libraries.items[i]);
    gobo_document_destroy(change->document);
    gobo_scene_release(change->scene);
    free(change->libraries.items);
    free(change->modules.items);
    free(change->task_files.items);
}

static outcome attempt(gobo_reload *reload, gobo_watch *const *watches, uint32_t count,
                       gobo_error *why)
{
    gobo_change change = {.reload = reload, .watches = watches, .watch_count = count};
    gobo_snapshot host = {0};
    outcome result = HARMFUL;
    if (gobo_reload_snapshot(reload, &host))
        result = is_current(&change) ? carry_out(&change, &host) : SUPERSEDED;
    else
        (void)gobo_error_memory(&change.why);
    if (result != ACCEPTED && !is_current(&change))
        result = SUPERSEDED;
    for (uint32_t i = 0; result == ACCEPTED && i < count; i++)
        watches[i]->changed = watches[i]->stranded = false;
    *why = change.why;
    clean_up(&change);
    gobo_snapshot_free(&host);
    return result;
}

/* ---- Which files to try together ---- */

/* A port can be renamed in both a plugin and a graph file, and then neither works alone. */
static outcome attempt_with_others(gobo_reload *reload, gobo_watch *watch, gobo_error *why)
{
    GOBO_ARRAY(gobo_watch *) group = {0};
    bool ok = GOBO_PUSH(group, watch);
    for (uint32_t i = 0; ok && i < reload->watcher.watches.count; i++) {
        gobo_watch *other = reload->watcher.watches.items[i];
        if (other != watch && other->kind != GOBO_WATCH_SCENE &&
            (other->stranded || gobo_watch_is_due(other)))
            ok = GOBO_PUSH(group, other);
    }
    outcome result =
        ok && group.count > 1 ? attempt(reload, group.items, group.count, why) : NEEDLESS;
    free(group.items);
    return result;
}

static void retry_stranded(gobo_reload *reload)
{
    for (uint32_t i = 0; i < reload->watcher.watches.count && !reload->stop; i++) {
        gobo_watch *watch = reload->watcher.watches.items[i];
        gobo_error why;
        if (watch->stranded)
            watch->stranded = attempt(reload, &watch, 1, &why) == UNFIT;
    }
}

/* An exporter writes a scene's files one after another, and they make one change. */
static bool claim_scene(gobo_reload *reload, const gobo_watch *watch)
{
    for (int claiming = 0; claiming < 2; claiming++) {
        for (uint32_t i = 0; i < reload->watcher.watches.count; i++) {
            gobo_watch *other = reload->watcher.watches.items[i];
            if (other == watch || other->kind != GOBO_WATCH_SCENE || !other->changed)
                continue;
            if (!claiming && !gobo_watch_is_due(other))
                return false;
            other->changed = !claiming;
        }
    }
    return true;
}

static void deal_with(gobo_reload *reload, gobo_watch *watch)
{
    gobo_change refusal = {.reload = reload, .watches = &watch, .watch_count = 1};
    if (watch->kind == GOBO_WATCH_SCENE && !claim_scene(reload, watch))
        return;
    outcome result = attempt(reload, &watch, 1, &refusal.why);
    if (result == UNFIT && watch->kind != GOBO_WATCH_SCENE) {
        gobo_error together;
        if (attempt_with_others(reload, watch, &together) == ACCEPTED)
            result = ACCEPTED;
    } else if (result == NEEDLESS && watch->kind == GOBO_WATCH_TASK_FILE) {
        /* It may be the file that a refused graph or plugin stumbled on. */
        result = attempt_with_others(reload, watch, &refusal.why);
    }

    if (result == SUPERSEDED)
        return;
    if (result == UNFINISHED && !watch->unfinished) {
        watch->unfinished = true;
        return;
    }
    watch->changed = false;
    watch->stranded = result == UNFIT;
    if (result == ACCEPTED)
        retry_stranded(reload);
    else if (result != NEEDLESS)
        gobo_reload_refuse(&refusal);
}

static void warm_probe(gobo_reload *reload)
{
    gobo_snapshot host = {0};
    if (gobo_reload_snapshot(reload, &host))
        gobo_probe_warm(&reload->probe, &host);
    gobo_snapshot_free(&host);
}

void gobo_reload_work(void *user)
{
    gobo_reload *reload = user;
    gobo_watcher *watcher = &reload->watcher;
    while (!reload->stop) {
        reload->busy = gobo_watcher_scan(watcher);
        for (uint32_t i = 0; i < watcher->watches.count && !reload->stop; i++)
            if (gobo_watch_is_due(watcher->watches.items[i]))
                deal_with(reload, watcher->watches.items[i]);
        if (!reload->busy && atomic_exchange(&reload->probe_is_stale, false))
            warm_probe(reload);
        gobo_sleep_ms(gobo_watcher_pause_ms(watcher));
    }
}
