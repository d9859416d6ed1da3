#include "plugin/watcher.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_PAUSE_MS = 10,
    LONGEST_PAUSE_MS = 100,
    PAUSE_PER_SCAN = 25,
    /* How long a file must stay the same: at first; while someone holds it open; and once it has
     * looked incomplete, without and with a writer. */
    SETTLE_MS = 15,
    OPEN_SETTLE_MS = 2000,
    UNFINISHED_MS = 1000,
    OPEN_UNFINISHED_MS = 10000,
    /* A folder's date is too coarse to tell apart two changes this close. */
    COARSE_DATE_MS = 2000,
    /* Nor does it show what happens in subfolders. */
    DEEP_SEARCH_MS = 2000,
};

static bool same_stamp(const gobo_stamp *a, const gobo_stamp *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return gobo_hash(hash, text, strlen(text) + 1);
}

/* A folder's own date would also show the temporary files that editors and Gobo write there. */
static uint64_t hash_names(const char *folder)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    gobo_folder_list(folder, &arena, &names, NULL);
    uint64_t hash = GOBO_HASH_SEED;
    for (uint32_t i = 0; i < names.count; i++)
        hash = names.items[i][0] == '.' ? hash : hash_text(hash, names.items[i]);
    free(names.items);
    gobo_arena_free(&arena);
    return hash;
}

static gobo_watch *find(const gobo_watcher *watcher, const char *path, gobo_watch_kind kind)
{
    uint64_t hash = hash_text(GOBO_HASH_SEED, path);
    for (uint32_t i = 0; i < watcher->watches.count; i++) {
        gobo_watch *watch = watcher->watches.items[i];
        if (watch->path_hash == hash && watch->kind == kind && strcmp(watch->path, path) == 0)
            return watch;
    }
    return NULL;
}

static bool insert(gobo_watcher *watcher, gobo_watch model)
{
    gobo_watch *watch = GOBO_NEW(&watcher->arena, gobo_watch, 1);
    model.path = gobo_arena_print(&watcher->arena, "%s", model.path);
    if (!watch || !model.path)
        return false;
    *watch = model;
    watch->path_hash = hash_text(GOBO_HASH_SEED, model.path);
    return GOBO_PUSH(watcher->watches, watch);
}

bool gobo_watcher_open(gobo_watcher *watcher, const gobo_modules *modules)
{
    watcher->lock = gobo_lock_create();
    bool ok = watcher->lock != NULL;
    for (uint32_t i = 0; ok && i < modules->places.count; i++)
        ok = insert(watcher, (gobo_watch){.path = modules->places.items[i],
                                          .kind = GOBO_WATCH_PLACE,
                                          .rank = GOBO_RANK_FIRST_PLACE + i,
                                          .deep = gobo_modules_is_user_place(
                                              modules, GOBO_RANK_FIRST_PLACE + i)});
    for (uint32_t i = 0; ok && i < modules->found.count; i++) {
        const gobo_found_file *file = &modules->found.items[i];
        ok = insert(watcher, (gobo_watch){.path = file->path,
                                          .kind = GOBO_WATCH_LIBRARY,
                                          .rank = file->rank,
                                          .stamp = file->stamp});
    }
    return ok;
}

void gobo_watcher_close(gobo_watcher *watcher)
{
    for (uint32_t i = 0; i < watcher->requests.count; i++)
        free((char *)watcher->requests.items[i].path);
    free(watcher->requests.items);
    free(watcher->watches.items);
    gobo_arena_free(&watcher->arena);
    gobo_lock_destroy(watcher->lock);
}

static bool request(gobo_watcher *watcher, gobo_watch watch)
{
    gobo_lock_take(watcher->lock);
    bool ok = GOBO_PUSH(watcher->requests, watch);
    gobo_lock_give(watcher->lock);
    return ok;
}

static bool add(gobo_watcher *watcher, const char *path, gobo_watch_kind kind, bool changed)
{
    char *copy = gobo_text_copy(path);
    gobo_watch watch = {.path = copy, .kind = kind, .rank = GOBO_RANK_ADDED};
    if (!changed)
        watch.stamp = gobo_stamp_of(path);
    if (watch.stamp.kind == GOBO_STAMP_FOLDER)
        watch.names_hash = hash_names(path);
    if (copy && request(watcher, watch))
        return true;
    free(copy);
    return false;
}

bool gobo_watcher_add(gobo_watcher *watcher, const char *path, gobo_watch_kind kind)
{
    return add(watcher, path, kind, kind == GOBO_WATCH_LIBRARY);
}

bool gobo_watcher_add_changed(gobo_watcher *watcher, const char *path, gobo_watch_kind kind)
{
    return add(watcher, path, kind, true);
}

void gobo_watcher_drop(gobo_watcher *watcher, gobo_watch_kind kind)
{
    request(watcher, (gobo_watch){.kind = kind});
}

static void apply_request(gobo_watcher *watcher, const gobo_watch *wanted)
{
    if (!wanted->path) {
        for (uint32_t i = 0; i < watcher->watches.count; i++) {
            gobo_watch *watch = watcher->watches.items[i];
            if (watch->kind != wanted->kind)
                continue;
            watch->dropped = true;
            watch->changed = watch->deferred = false;
        }
        return;
    }
    gobo_watch *known = find(watcher, wanted->path, wanted->kind);
    if (!known)
        insert(watcher, *wanted);
    else if (known->dropped || known->kind == GOBO_WATCH_LIBRARY)
        *known =
            (gobo_watch){known->path, known->kind, wanted->rank, wanted->stamp, known->path_hash};
}

static void look_for_libraries(gobo_watcher *watcher, gobo_watch *place)
{
    gobo_stamp now = gobo_stamp_of(place->path);
    if (same_stamp(&now, &place->stamp) &&
        (place->deep ? gobo_clock_ms() - place->changed_at < DEEP_SEARCH_MS
                     : gobo_stamp_age_ms(&now) > COARSE_DATE_MS))
        return;
    place->changed_at = gobo_clock_ms();
    place->stamp = now;
    gobo_arena arena = {0};
    gobo_paths paths = {0};
    gobo_modules_search(place->path, place->deep, &arena, &paths, NULL);
    for (uint32_t i = 0; i < paths.count; i++)
        if (!find(watcher, paths.items[i], GOBO_WATCH_LIBRARY))
            insert(watcher, (gobo_watch){paths.items[i], GOBO_WATCH_LIBRARY, place->rank});
    free(paths.items);
    gobo_arena_free(&arena);
}

/* A file that goes missing is no change: editors and linkers delete before they write. */
static void look_at(gobo_watch *watch)
{
    gobo_stamp now = gobo_stamp_of(watch->path), before = watch->stamp;
    if (same_stamp(&now, &before))
        return;
    before.changed_ns = now.changed_ns;
    watch->touched_only = same_stamp(&now, &before) && (!watch->changed || watch->touched_only);
    watch->stamp = now;
    bool is_listed = now.kind == GOBO_STAMP_FOLDER && watch->kind == GOBO_WATCH_TASK_FILE;
    uint64_t names = is_listed ? hash_names(watch->path) : 0;
    if (is_listed && names == watch->names_hash)
        return;
    watch->names_hash = names;
    watch->changed = now.kind == GOBO_STAMP_FILE || is_listed;
    watch->unfinished = watch->deferred = false;
    /* The file's date may come from another machine's clock, or be that of a link's old target. */
    double age = gobo_stamp_age_ms(&now);
    watch->changed_at = gobo_clock_ms() - (age > 0 && age < LONGEST_PAUSE_MS ? age : 0);
}

bool gobo_watcher_scan(gobo_watcher *watcher)
{
    gobo_lock_take(watcher->lock);
    for (uint32_t i = 0; i < watcher->requests.count; i++) {
        apply_request(watcher, &watcher->requests.items[i]);
        free((char *)watcher->requests.items[i].path);
    }
    watcher->requests.count = 0;
    gobo_lock_give(watcher->lock);

    double start = gobo_clock_ms();
    bool waiting = false;
    for (uint32_t i = 0; i < watcher->watches.count; i++) {
        gobo_watch *watch = watcher->watches.items[i];
        if (watch->kind == GOBO_WATCH_PLACE)
            look_for_libraries(watcher, watch);
        else if (!watch->dropped)
            look_at(watch);
        waiting |= watch->changed;
    }
    watcher->scan_ms = gobo_clock_ms() - start;
    return waiting;
}

static double ms_until_settled(const gobo_watch *watch)
{
    return watch->changed_at + (watch->unfinished ? UNFINISHED_MS : SETTLE_MS) - gobo_clock_ms();
}

double gobo_watcher_pause_ms(const gobo_watcher *watcher)
{
    double fair = watcher->scan_ms * PAUSE_PER_SCAN;
    double pause = GOBO_MIN(GOBO_MAX(fair, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    for (uint32_t i = 0; i < watcher->watches.count; i++) {
        if (!watcher->watches.items[i]->changed)
            continue;
        double left = ms_until_settled(watcher->watches.items[i]);
        pause = GOBO_MIN(pause, left > 0 && left < SHORTEST_PAUSE_MS ? left : SHORTEST_PAUSE_MS);
    }
    return pause;
}

bool gobo_watch_is_due(const gobo_watch *watch)
{
    bool early = watch->kind == GOBO_WATCH_LIBRARY && !watch->unfinished;
    if (!watch->changed || (!early && ms_until_settled(watch) > 0))
        return false;
    return gobo_clock_ms() - watch->changed_at >=
               (watch->unfinished ? OPEN_UNFINISHED_MS : OPEN_SETTLE_MS) ||
           !gobo_file_is_being_written(watch->path);
}

void gobo_watch_await_settling(const gobo_watch *watch)
{
    double left = watch->changed_at + SETTLE_MS - gobo_clock_ms();
    if (left > 0)
        gobo_sleep_ms(left);
}

bool gobo_watch_is_current(const gobo_watch *watch)
{
    gobo_stamp now = gobo_stamp_of(watch->path);
    return same_stamp(&now, &watch->stamp) ||
           (now.kind == GOBO_STAMP_FOLDER && hash_names(watch->path) == watch->names_hash);
}
