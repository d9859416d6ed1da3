/* The worker's loop: which changed files to try, when, and which of them together. */
#include "renderer/reload/reload.h"

#include <stdlib.h>

/* A scene and the program's files are committed in ways of their own. */
static bool goes_alone(const gobo_watch *watch)
{
    return watch->kind == GOBO_WATCH_SCENE || watch->kind == GOBO_WATCH_PROGRAM_FILE;
}

/* Records an outcome in the watches of a change that it settles. */
static void settle(const gobo_change *change, gobo_outcome result)
{
    for (uint32_t i = 0; i < change->watches.count; i++) {
        gobo_watch *watch = change->watches.items[i];
        watch->changed = false;
        watch->deferred = result == GOBO_CHANGE_UNFIT;
        watch->retried = true;
    }
}

/* The caller frees change->watches. */
static gobo_outcome attempt_alone(gobo_change *change, gobo_watch *watch)
{
    if (GOBO_PUSH(change->watches, watch))
        return gobo_change_attempt(change);
    return GOBO_CHANGE_SUPERSEDED; /* the next scan tries again */
}

/* A port can be renamed in both a plugin and a graph file, and then neither works alone. Files
 * that were in the attempt `before` do not count as others. */
static gobo_outcome attempt_with_others(const gobo_change *before, gobo_error *why)
{
    gobo_change group = {.reload = before->reload};
    const gobo_watcher *watcher = &before->reload->watcher;
    gobo_watch *first = before->watches.items[0];
    bool ok = GOBO_PUSH(group.watches, first);
    for (uint32_t i = 0; ok && i < watcher->watches.count; i++) {
        gobo_watch *other = watcher->watches.items[i];
        if (other != first && !goes_alone(other) && (other->deferred || gobo_watch_is_due(other)))
            ok = GOBO_PUSH(group.watches, other);
    }
    gobo_outcome result = ok && group.watches.count > before->watches.count
                              ? gobo_change_attempt(&group)
                              : GOBO_CHANGE_NEEDLESS;
    if (result == GOBO_CHANGE_ACCEPTED)
        settle(&group, result);
    gobo_error_copy(why, &group.why);
    free(group.watches.items);
    return result;
}

/* What did not fit before may fit with the change that was just taken. */
static void retry_deferred(gobo_reload *reload)
{
    const gobo_watcher *watcher = &reload->watcher;
    for (uint32_t i = 0; i < watcher->watches.count; i++)
        watcher->watches.items[i]->retried = false;
    for (uint32_t i = 0; i < watcher->watches.count && !reload->stop; i++) {
        gobo_watch *watch = watcher->watches.items[i];
        if (!watch->deferred || watch->retried)
            continue;
        gobo_change change = {.reload = reload};
        gobo_outcome result = attempt_alone(&change, watch);
        if (result != GOBO_CHANGE_SUPERSEDED)
            settle(&change, result);
        free(change.watches.items);
    }
}

/* An exporter writes a scene's files one after another, and they make one change. False while any
 * other has yet to settle; otherwise `watch` stands for them all from here on. */
static bool merge_scene_files(gobo_reload *reload, const gobo_watch *watch)
{
    for (int merging = 0; merging < 2; merging++) {
        for (uint32_t i = 0; i < reload->watcher.watches.count; i++) {
            gobo_watch *other = reload->watcher.watches.items[i];
            if (other == watch || other->kind != GOBO_WATCH_SCENE || !other->changed)
                continue;
            if (!merging && !gobo_watch_is_due(other))
                return false;
            other->changed = !merging;
        }
    }
    return true;
}

static void handle_change(gobo_reload *reload, gobo_watch *watch)
{
    if (watch->kind == GOBO_WATCH_SCENE && !merge_scene_files(reload, watch))
        return;
    gobo_change change = {.reload = reload};
    gobo_outcome result = attempt_alone(&change, watch);
    if (result == GOBO_CHANGE_UNFIT && !goes_alone(watch)) {
        if (attempt_with_others(&change, NULL) == GOBO_CHANGE_ACCEPTED)
            result = GOBO_CHANGE_ACCEPTED;
    } else if (result == GOBO_CHANGE_NEEDLESS && watch->kind == GOBO_WATCH_TASK_FILE) {
        /* It may be the file that a refused graph, plugin or effect stumbled on. */
        result = attempt_with_others(&change, &change.why);
    }

    if (result == GOBO_CHANGE_UNFINISHED && !watch->unfinished) {
        watch->unfinished = true;
    } else if (result != GOBO_CHANGE_SUPERSEDED) {
        settle(&change, result);
        if (result == GOBO_CHANGE_ACCEPTED)
            retry_deferred(reload);
        else if (result != GOBO_CHANGE_NEEDLESS)
            gobo_reload_refuse(&change);
    }
    free(change.watches.items);
}

void gobo_reload_work(void *user)
{
    gobo_reload *reload = user;
    gobo_watcher *watcher = &reload->watcher;
    while (!reload->stop) {
        reload->busy = gobo_watcher_scan(watcher);
        for (uint32_t i = 0; i < watcher->watches.count && !reload->stop; i++)
            if (gobo_watch_is_due(watcher->watches.items[i]))
                handle_change(reload, watcher->watches.items[i]);
        if (!reload->busy && atomic_exchange(&reload->probe_is_stale, false)) {
            gobo_snapshot host = {0};
            if (gobo_reload_snapshot(reload, &host))
                gobo_reload_warm_probe(reload, &host);
            gobo_snapshot_free(&host);
        }
        gobo_sleep_ms(gobo_watcher_pause_ms(watcher));
    }
}
