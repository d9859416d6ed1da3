#include "command/workshop.h"

#include "command/messages.h"
#include "command/progress.h"
#include "command/project.h"

#include <gobo/edit.h>
#include <gobo/overlay.h>
#include <gobo/plugins.h>
#include <gobo/recovery.h>
#include <gobo/testing.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCAN_MS = 50,
    PAUSE_PER_SCAN = 10,
    LONG_BUILD_MS = 1000,
};

typedef struct outcome {
    gobo_arena arena;
    const char *said; /* errors or warnings; NULL: there is no outcome */
    bool failed;
} outcome;

struct gobo_workshop {
    const gobo_options *options;
    gobo_arena arena;
    gobo_paths folders;
    gobo_paths added; /* the types that have had their turn, which name their tasks too */
    outcome latest;
    uint32_t builds;
    gobo_error unfit; /* why a task of the project's does not build into the graph, or empty */
    bool has_news;

    /* For the thread that builds. */
    gobo_thread *thread;
    atomic_bool closing;
    uint64_t built_sources;
    bool is_configured;

    gobo_lock *lock; /* guards the rest */
    outcome fresh;
    double building_since; /* 0: it is not */
};

/* ---- Building on each save ---- */

static bool is_same_file(const gobo_stamp *file, const char *path)
{
    return path && gobo_stamp_of(path).identity == file->identity;
}

/* What the run writes into the project's folder must not start a build. */
static bool is_own_output(const gobo_options *options, const gobo_stamp *file)
{
    const char *const paths[] = {options->stats, options->trace, "/dev/stdout", "/dev/stderr"};
    bool found = false;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        found |= is_same_file(file, paths[i]);
    for (uint32_t i = 0; i < options->outputs.count; i++)
        found |= is_same_file(file, options->outputs.items[i]);
    return found;
}

static bool is_generated(const char *folder)
{
    return gobo_folder_is_build(folder) || strcmp(gobo_file_name_of(folder), "target") == 0;
}

/* A number that changes when any of the project's files does. */
static uint64_t stamp_sources(const gobo_workshop *shop)
{
    const char *folder = shop->options->project;
    gobo_arena arena = {0};
    gobo_paths files = {0};
    uint64_t sum = 0;
    gobo_folder_walk(folder, is_generated, &arena, &files, NULL);
    for (uint32_t i = 0; i < files.count; i++) {
        const char *path = gobo_arena_print(&arena, "%s/%s", folder, files.items[i]);
        gobo_stamp stamp = path ? gobo_stamp_of(path) : (gobo_stamp){0};
        if (!is_own_output(shop->options, &stamp) && !gobo_has_extension(files.items[i], ".log"))
            sum = sum * 31 + (uint64_t)stamp.changed_ns + stamp.size;
    }
    free(files.items);
    gobo_arena_free(&arena);
    return sum;
}

static bool is_cancelled(void *user)
{
    gobo_workshop *shop = user;
    return shop->closing || gobo_console_interrupted();
}

static void hand_over(gobo_workshop *shop, const outcome *result, double building_since)
{
    gobo_lock_take(shop->lock);
    if (result) {
        gobo_arena_free(&shop->fresh.arena);
        shop->fresh = *result;
    }
    shop->building_since = building_since;
    gobo_lock_give(shop->lock);
}

/* A failure can have left CMake's own files half made, so the project is then configured again. */
static void build(gobo_workshop *shop)
{
    hand_over(shop, NULL, gobo_clock_ms());
    gobo_build_job job = {shop->options->project, !shop->is_configured, is_cancelled, shop};
    outcome result = {0};
    gobo_error error;
    result.failed = !gobo_project_build(&job, &result.arena, &result.said, &error);
    if (result.failed && !*result.said)
        result.said = gobo_arena_print(&result.arena, "%s", error.message);
    shop->is_configured = !result.failed;
    hand_over(shop, &result, 0);
}

/* It waits for one quiet scan, since an editor can save in several steps, or several files. */
static void follow_sources(void *user)
{
    gobo_workshop *shop = user;
    for (uint64_t before = shop->built_sources; !is_cancelled(shop);) {
        double start = gobo_clock_ms();
        uint64_t now = stamp_sources(shop);
        double pause = GOBO_MAX(SCAN_MS, (gobo_clock_ms() - start) * PAUSE_PER_SCAN);
        if (now != shop->built_sources && now == before) {
            shop->built_sources = now;
            build(shop);
        }
        before = now;
        gobo_sleep_ms(pause);
    }
}

static bool list_folders(gobo_workshop *shop)
{
    const gobo_options *options = shop->options;
    const char *folder = gobo_path_absolute(&shop->arena, options->project);
    const char *built = folder ? gobo_arena_print(&shop->arena, "%s/build", folder) : NULL;
    bool ok = built && (built = gobo_path_absolute(&shop->arena, built)) &&
              GOBO_PUSH(shop->folders, built);
    for (uint32_t i = 0; ok && i < options->plugins.count; i++)
        ok = GOBO_PUSH(shop->folders, options->plugins.items[i]);
    return ok && GOBO_PUSH(shop->folders, NULL);
}

/* A build that says what the last one said is no news, as after saving a file that is no source. */
static void take_outcome(gobo_workshop *shop, outcome *fresh)
{
    const outcome *old = &shop->latest;
    if (!old->said || old->failed != fresh->failed || strcmp(old->said, fresh->said) != 0) {
        shop->has_news = true;
        const char *text = gobo_arena_print(&fresh->arena, "the project %s%s",
                                            fresh->failed  ? "does not build:\n"
                                            : *fresh->said ? "builds, but:\n"
                                                           : "builds",
                                            fresh->said);
        gobo_print_log(shop->options->quiet ? shop : NULL,
                       fresh->failed  ? GOBO_LOG_ERROR
                       : *fresh->said ? GOBO_LOG_WARNING
                                      : GOBO_LOG_INFO,
                       text ? text : fresh->said);
    }
    gobo_arena_free(&shop->latest.arena);
    shop->latest = *fresh;
    shop->builds++;
}

/* Returns whether a build has been going on for long. */
static bool collect(gobo_workshop *shop)
{
    gobo_lock_take(shop->lock);
    outcome fresh = shop->fresh;
    shop->fresh = (outcome){0};
    double since = shop->building_since;
    gobo_lock_give(shop->lock);
    if (fresh.said)
        take_outcome(shop, &fresh);
    else
        gobo_arena_free(&fresh.arena);
    return since > 0 && gobo_clock_ms() - since > LONG_BUILD_MS;
}

gobo_workshop *gobo_workshop_open(const gobo_options *options, gobo_error *error)
{
    if (!gobo_folder_is_project(options->project)) {
        gobo_error_as(error, NOT_FOUND,
                      "'%s' holds no CMakeLists.txt that builds a plugin; 'gobo new NAME' makes "
                      "such a folder",
                      options->project);
        return NULL;
    }
    gobo_workshop *shop = calloc(1, sizeof *shop);
    if (shop && (shop->lock = gobo_lock_create())) {
        shop->options = options;
        /* After a crash the picture comes first, and the thread builds. */
        if (!gobo_graph_is_kept(gobo_recovery_journal(options->recovery))) {
            shop->built_sources = stamp_sources(shop);
            gobo_progress_say("building the project");
            build(shop);
            collect(shop);
        }
        if (list_folders(shop) && (shop->thread = gobo_thread_start(follow_sources, shop)))
            return shop;
    }
    gobo_workshop_close(shop);
    (void)gobo_error_memory(error);
    return NULL;
}

void gobo_workshop_close(gobo_workshop *shop)
{
    if (!shop)
        return;
    shop->closing = true;
    gobo_thread_join(shop->thread);
    gobo_lock_destroy(shop->lock);
    gobo_arena_free(&shop->fresh.arena);
    gobo_arena_free(&shop->latest.arena);
    gobo_arena_free(&shop->arena);
    free(shop->folders.items);
    free(shop->added.items);
    free(shop);
}

const char *const *gobo_workshop_folders(const gobo_workshop *shop)
{
    return shop->folders.items;
}

/* ---- The project's tasks ---- */

static bool is_wanted(const gobo_workshop *shop, gobo_renderer *renderer,
                      const gobo_type_info *type)
{
    const char *folder = shop->folders.items[0];
    for (uint32_t i = 0; i < shop->added.count; i++)
        if (strcmp(shop->added.items[i], type->id) == 0)
            return false;
    return type->stage && gobo_file_name_of(type->file) == type->file + strlen(folder) + 1 &&
           strncmp(type->file, folder, strlen(folder)) == 0 &&
           !gobo_graph_find_task(renderer, type->id) && !gobo_graph_task_type(renderer, type->id);
}

static bool insert(void *id, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_insert_task(renderer, id, id, NULL, error);
}

static bool take_out(void *id, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_remove_task(renderer, id, error);
}

static bool note_added(gobo_workshop *shop, const char *id, gobo_error *error)
{
    id = gobo_arena_print(&shop->arena, "%s", id);
    return (id && GOBO_PUSH(shop->added, id)) || gobo_error_memory(error);
}

static void note_unfit(gobo_workshop *shop, const gobo_error *why)
{
    if (strcmp(shop->unfit.message, why->message) == 0)
        return;
    shop->unfit = *why;
    shop->has_news = true;
    if (*why->message)
        gobo_report_failure(why);
}

/* One whose stage the graph lacks is tried again after each change, and reported then. */
bool gobo_workshop_draft(gobo_workshop *shop, gobo_renderer *renderer, gobo_error *error)
{
    gobo_type_info type = {.size = sizeof type};
    gobo_error why;
    shop->added.count = 0;
    for (uint32_t i = 0; gobo_plugins_type(gobo_renderer_plugins(renderer), i, &type); i++) {
        if (!is_wanted(shop, renderer, &type))
            continue;
        if (!insert((void *)type.id, renderer, &why))
            note_unfit(shop, &why);
        else if (!note_added(shop, type.id, error))
            return false;
    }
    return true;
}

bool gobo_workshop_retreat(gobo_workshop *shop, gobo_renderer *renderer, const gobo_error *why)
{
    if (!shop || !shop->added.count)
        return false;
    while (shop->added.count)
        gobo_graph_remove_task(renderer, shop->added.items[--shop->added.count], NULL);
    note_unfit(shop, why);
    return true;
}

static bool add_new_types(gobo_workshop *shop, gobo_renderer *renderer)
{
    uint32_t before = shop->added.count;
    gobo_type_info type = {.size = sizeof type};
    gobo_error why, unfit = {""};
    for (uint32_t i = 0; gobo_plugins_type(gobo_renderer_plugins(renderer), i, &type); i++)
        if (is_wanted(shop, renderer, &type) &&
            !(gobo_graph_try(renderer, insert, (void *)type.id, &why) &&
              note_added(shop, type.id, &why)))
            unfit = why;
    note_unfit(shop, &unfit);
    return shop->added.count > before;
}

/* A build is refused if it lacks the type of a task that runs, as after a renaming. If that task
 * was added here, it goes, and the library is written again so that it is tried again. */
static bool drop_lost_type(gobo_workshop *shop, gobo_renderer *renderer)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(renderer, &stats);
    for (uint32_t i = 0; stats.last_refusal && i < shop->added.count; i++) {
        const char *id = shop->added.items[i];
        gobo_type_info type = {.size = sizeof type};
        gobo_error cause, library;
        gobo_error_format(&cause, "unknown task type '%s'", id);
        if (!strstr(stats.last_refusal, cause.message) ||
            !gobo_plugins_find(gobo_renderer_plugins(renderer), id, &type, NULL))
            continue;
        gobo_error_format(&library, "%s", type.file);
        if (!gobo_graph_try(renderer, take_out, (void *)id, NULL))
            continue;
        shop->added.items[i] = shop->added.items[--shop->added.count];
        size_t size;
        void *bytes = gobo_file_read(library.message, INT32_MAX, &size, NULL);
        if (bytes)
            gobo_file_write(library.message, bytes, size, NULL);
        free(bytes);
        return true;
    }
    return false;
}

uint32_t gobo_workshop_poll(gobo_workshop *shop, gobo_renderer *renderer, uint32_t found)
{
    if (!shop)
        return 0;
    uint32_t builds = shop->builds;
    uint32_t news = collect(shop) ? GOBO_WORKSHOP_BUILDING : 0;
    /* A build can mend a task through a file that ships with it, with no new library. */
    bool may_fit = *shop->unfit.message && shop->builds != builds;
    if ((found & GOBO_POLL_CHANGED || may_fit) && add_new_types(shop, renderer))
        news |= GOBO_WORKSHOP_ADDED;
    if (found & GOBO_POLL_REFUSED && drop_lost_type(shop, renderer))
        news |= GOBO_WORKSHOP_ADDED;
    news |= shop->has_news ? GOBO_WORKSHOP_NEWS : 0;
    shop->has_news = false;
    return news;
}

const char *gobo_workshop_errors(const gobo_workshop *shop)
{
    return shop->latest.failed    ? shop->latest.said
           : *shop->unfit.message ? shop->unfit.message
                                  : NULL;
}
