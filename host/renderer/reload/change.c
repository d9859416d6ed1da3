/* One attempt, on the worker, to take files that have changed. */
#include "graph/graph_file.h"
#include "plugin/recovery.h"
#include "renderer/reload/reload.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRIALS = 512 /* in one probe, which never unloads a library either */
};

/* ---- Reading the files. GOBO_CHANGE_ACCEPTED here means that it is worth going on ---- */

static gobo_outcome out_of_memory(gobo_change *change)
{
    gobo_error_memory(&change->why);
    return GOBO_CHANGE_HARMFUL;
}

static gobo_outcome read_library(gobo_change *change, const gobo_watch *watch,
                                 const gobo_snapshot *host)
{
    const gobo_module *running = gobo_catalog_module(host->catalog, watch->path);
    gobo_recovery *recovery = change->reload->modules->recovery;
    if (recovery && running)
        gobo_lineages_start(&recovery->lineages, &running->file);
    gobo_module_file file;
    if (!gobo_module_fetch(change->reload->modules, watch->path, watch->rank, &file, &change->why))
        return file.lacks_entry &&
                       (gobo_library_is_loaded(watch->path) ||
                        gobo_modules_is_user_place(change->reload->modules, watch->rank))
                   ? GOBO_CHANGE_NEEDLESS
                   : GOBO_CHANGE_UNFINISHED;
    bool same = watch->touched_only && running && running->file.hash == file.hash;
    if (!same && GOBO_PUSH(change->libraries, file))
        return GOBO_CHANGE_ACCEPTED;
    gobo_module_discard(&file);
    return same ? GOBO_CHANGE_NEEDLESS : out_of_memory(change);
}

/* With UINT32_MAX, by any task. Returns the position of the first, or UINT32_MAX. */
static uint32_t find_reader(const gobo_snapshot *host, const char *path, uint32_t task)
{
    for (uint32_t i = 0; i < host->task_files.count; i++) {
        const gobo_task_file *file = &host->task_files.items[i];
        if ((task == UINT32_MAX || file->task == task) && strcmp(file->path, path) == 0)
            return file->task;
    }
    return UINT32_MAX;
}

static gobo_outcome read_task_file(gobo_change *change, const gobo_watch *watch,
                                   const gobo_snapshot *host)
{
    if (find_reader(host, watch->path, UINT32_MAX) == UINT32_MAX)
        return GOBO_CHANGE_NEEDLESS;
    /* An editor empties a file before it writes. One that stays empty is taken as it is. */
    if (watch->stamp.kind == GOBO_STAMP_FILE && !watch->stamp.size && !watch->unfinished) {
        gobo_error_as(&change->why, MALFORMED, "the file is empty");
        return GOBO_CHANGE_UNFINISHED;
    }
    return GOBO_PUSH(change->task_files, watch->path) ? GOBO_CHANGE_ACCEPTED
                                                      : out_of_memory(change);
}

static gobo_outcome read_file(gobo_change *change, const gobo_watch *watch,
                              const gobo_snapshot *host)
{
    switch (watch->kind) {
    case GOBO_WATCH_LIBRARY: return read_library(change, watch, host);
    case GOBO_WATCH_TASK_FILE: return read_task_file(change, watch, host);
    case GOBO_WATCH_GRAPH:
        if (!host->document->path || strcmp(host->document->path, watch->path) != 0)
            return GOBO_CHANGE_NEEDLESS;
        change->document = gobo_graph_file_reread(host->document, &change->why);
        if (!change->document)
            return GOBO_CHANGE_UNFINISHED;
        change->base_document = gobo_document_copy(host->document);
        return change->base_document ? GOBO_CHANGE_ACCEPTED : out_of_memory(change);
    case GOBO_WATCH_SCENE:
        if (!host->scene_path)
            return GOBO_CHANGE_NEEDLESS;
        change->scene_path = host->scene_path;
        change->scene = gobo_scene_load(host->scene_path, &host->scene_options, &change->why);
        return change->scene ? GOBO_CHANGE_ACCEPTED : GOBO_CHANGE_UNFINISHED;
    default: return GOBO_CHANGE_ACCEPTED; /* the program reads its own files in the commit */
    }
}

/* A new instance reads all of its files again, so one build serves for all that have changed. */
static bool add_files_of_same_task(gobo_change *change, const gobo_snapshot *host)
{
    const gobo_watch *first = change->watches.items[0];
    uint32_t task = change->watches.count == 1 && first->kind == GOBO_WATCH_TASK_FILE
                        ? find_reader(host, first->path, UINT32_MAX)
                        : UINT32_MAX;
    const gobo_watcher *watcher = &change->reload->watcher;
    for (uint32_t i = 0; task != UINT32_MAX && i < watcher->watches.count; i++) {
        gobo_watch *other = watcher->watches.items[i];
        if (other != first && other->kind == GOBO_WATCH_TASK_FILE &&
            (other->deferred || (gobo_watch_is_due(other) && other->stamp.size)) &&
            find_reader(host, other->path, task) == task && gobo_watch_is_current(other) &&
            !GOBO_PUSH(change->watches, other))
            return false;
    }
    return true;
}

static bool is_current(const gobo_change *change)
{
    for (uint32_t i = 0; i < change->watches.count; i++)
        if (!gobo_watch_is_current(change->watches.items[i]))
            return false;
    return true;
}

static bool has_settled(const gobo_change *change)
{
    for (uint32_t i = 0; i < change->watches.count; i++)
        gobo_watch_await_settling(change->watches.items[i]);
    return is_current(change);
}

/* ---- The probe ---- */

void gobo_reload_warm_probe(gobo_reload *reload, const gobo_snapshot *host)
{
    if (!reload->probe.process)
        gobo_modules_restore_copies(reload->modules, host->catalog);
    gobo_probe_warm(&reload->probe, gobo_snapshot_request(host, NULL, NULL, 0));
}

static uint32_t ask_probe(gobo_change *change, const gobo_snapshot *host, const char *job)
{
    gobo_probe_child *probe = &change->reload->probe;
    /* The old version must be running there, to hand over its state as it will here. */
    if (!probe->process)
        gobo_reload_warm_probe(change->reload, host);
    uint32_t answer =
        gobo_probe_ask(probe, job,
                       gobo_snapshot_request(host, change->document, change->libraries.items,
                                             change->libraries.count),
                       &change->why);
    /* It may have run out of something that loading uses up. */
    if (answer == GOBO_PROBE_UNLOADED)
        gobo_probe_stop(probe);
    return answer;
}

static bool copy_libraries_again(gobo_change *change)
{
    for (uint32_t i = 0; i < change->libraries.count; i++) {
        gobo_module_file *file = &change->libraries.items[i], again;
        if (!gobo_module_fetch(change->reload->modules, file->path, file->rank, &again,
                               &change->why))
            return false;
        gobo_module_discard(file);
        *file = again;
    }
    return true;
}

static uint32_t try_in_probe(gobo_change *change, const gobo_snapshot *host)
{
    change->reload->probe_is_stale = true;
    if (++change->reload->trials % MOST_TRIALS == 0)
        gobo_probe_stop(&change->reload->probe);
    uint32_t answer = ask_probe(change, host, "render");
    if (answer == GOBO_PROBE_UNLOADED &&
        gobo_modules_restore_copies(change->reload->modules, host->catalog))
        answer = ask_probe(change, host, "render");
    if (answer != GOBO_PROBE_PASSED || !change->libraries.count)
        return answer;
    /* A version that crashes in `save`, `destroy` or `close` could never be swapped out again. So
     * the probe also replaces it, with a second copy of itself. */
    return copy_libraries_again(change) && ask_probe(change, host, "replace") != GOBO_PROBE_FATAL
               ? GOBO_PROBE_PASSED
               : GOBO_PROBE_FATAL;
}

/* ---- The whole attempt ---- */

static bool load_libraries(gobo_change *change)
{
    for (uint32_t i = 0; i < change->libraries.count; i++) {
        const gobo_module *module =
            gobo_module_load(change->reload->modules, &change->libraries.items[i], &change->why);
        if (!module || !(GOBO_PUSH(change->modules, module) || gobo_error_memory(&change->why)))
            return false;
    }
    return true;
}

static bool commit(gobo_change *change)
{
    gobo_recovery *recovery = change->reload->modules->recovery;
    for (uint32_t i = 0; recovery && i < change->libraries.count; i++)
        gobo_lineages_store(&recovery->lineages, &change->libraries.items[i]);
    if (gobo_reload_commit(change))
        return true;
    for (uint32_t i = 0; recovery && i < change->libraries.count; i++)
        gobo_lineages_settle(&recovery->lineages, &change->libraries.items[i], false);
    return false;
}

static gobo_outcome carry_out(gobo_change *change, const gobo_snapshot *host)
{
    if (!is_current(change))
        return GOBO_CHANGE_SUPERSEDED;
    if (!add_files_of_same_task(change, host))
        return out_of_memory(change);
    bool needed = false;
    for (uint32_t i = 0; i < change->watches.count; i++) {
        gobo_outcome one = read_file(change, change->watches.items[i], host);
        if (one != GOBO_CHANGE_ACCEPTED && one != GOBO_CHANGE_NEEDLESS)
            return one;
        needed |= one == GOBO_CHANGE_ACCEPTED;
    }
    if (!needed)
        return GOBO_CHANGE_NEEDLESS;

    uint32_t answer = change->libraries.count || change->document ? try_in_probe(change, host)
                                                                  : GOBO_PROBE_PASSED;
    if (answer == GOBO_PROBE_UNBUILT)
        change->untried = change->why;
    else if (answer != GOBO_PROBE_PASSED)
        return answer == GOBO_PROBE_UNLOADED ? GOBO_CHANGE_UNFIT : GOBO_CHANGE_HARMFUL;
    if ((change->libraries.count || change->document) && !has_settled(change))
        return GOBO_CHANGE_SUPERSEDED;
    if (load_libraries(change) && commit(change))
        return GOBO_CHANGE_ACCEPTED;
    if (change->watches.items[0]->kind == GOBO_WATCH_PROGRAM_FILE)
        return change->unwanted ? GOBO_CHANGE_NEEDLESS : GOBO_CHANGE_UNFINISHED;
    return GOBO_CHANGE_UNFIT;
}

gobo_outcome gobo_change_attempt(gobo_change *change)
{
    gobo_snapshot host = {0};
    gobo_outcome result = gobo_reload_snapshot(change->reload, &host) ? carry_out(change, &host)
                                                                      : out_of_memory(change);
    gobo_snapshot_free(&host);

    /* Copies that were loaded stay for debuggers to read. Being mapped, they take room anyway. */
    for (uint32_t i = change->modules.count; i < change->libraries.count; i++)
        gobo_module_discard(&change->libraries.items[i]);
    gobo_document_destroy(change->document);
    gobo_document_destroy(change->base_document);
    gobo_scene_release(change->scene);
    free(change->libraries.items);
    free(change->modules.items);
    free(change->task_files.items);
    return result == GOBO_CHANGE_ACCEPTED || has_settled(change) ? result : GOBO_CHANGE_SUPERSEDED;
}
