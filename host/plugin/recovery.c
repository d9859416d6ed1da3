/* The first process only starts others, for as long as each leaves its marker behind. The one that
 * follows reads in the marker what went wrong, and decides what to do without. */
#include "plugin/recovery.h"

#include "base/process.h"

#include <stdlib.h>
#include <string.h>

#define RUNNING "running" /* the marker */
#define ENDED "ended"     /* the last one's contents */

enum {
    USUAL_MOST_VERSIONS = 2048,
    MOST_FAILURES = 12,  /* in a streak */
    MOST_UNBLAMED = 3,   /* likewise, if there is nothing to do without */
    STREAK_MS = 600000,  /* a process that lives this long ends a streak */
    SUSPICION_MS = 60000 /* after a swap */
};

/* ---- The first process ---- */

static bool pass_failure_on(const char *running, const char *ended, const gobo_ending *ending,
                            const gobo_logger *logger)
{
    size_t size;
    void *report = gobo_file_read(running, SIZE_MAX / 2, &size, NULL);
    if (!report)
        return false;
    gobo_failure failure = {GOBO_FAILURE_CRASH};
    if (size >= sizeof failure) {
        memcpy(&failure, report, sizeof failure);
    } else {
        gobo_error_format(&failure.why, "the process %s, and could not say where",
                          ending->how.message);
        gobo_logger_say(logger, GOBO_LOG_ERROR, "%s", failure.why.message);
    }
    free(report);
    gobo_path_remove(running);
    return gobo_file_write(ended, &failure, sizeof failure, NULL);
}

/* False if no child could be started. */
static bool supervise(const gobo_recovery_desc *desc, gobo_arena *arena, int *status)
{
    gobo_scratch_folder *scratch = gobo_scratch_folder_create(NULL);
    const char *folder = scratch ? gobo_scratch_folder_path(scratch) : NULL;
    const char *running = folder ? gobo_arena_print(arena, "%s/" RUNNING, folder) : NULL;
    const char *ended = running ? gobo_arena_print(arena, "%s/" ENDED, folder) : NULL;
    bool started = false;
    for (gobo_ending ending; ended && gobo_process_run_again(desc->arguments, folder, &ending);) {
        started = true;
        *status = ending.status;
        if (ending.was_stopped ||
            !pass_failure_on(running, ended, &ending, &(gobo_logger){desc->log, desc->log_user}))
            break;
    }
    gobo_scratch_folder_destroy(scratch);
    gobo_scratch_folder_sweep();
    return started;
}

/* ---- Deciding what to do without ---- */

#define SAY(recovery, format, ...)                                                                 \
    gobo_error_format(&(recovery)->news, "recovered " format, __VA_ARGS__)

static bool go_back(gobo_recovery *recovery, const gobo_blame *library)
{
    if (!*library->path || !gobo_lineages_blame(&recovery->lineages, library->path, library->hash))
        return false;
    SAY(recovery, "with the last good version of %s, until its next build", library->path);
    return true;
}

/* Each step gives up more than the one before, so a failure that keeps coming runs out of them. */
static void step_back(gobo_recovery *recovery)
{
    gobo_failure *failure = &recovery->failure;
    if (go_back(recovery, &failure->code) || go_back(recovery, &failure->called))
        return;
    /* A task that is off is still built. */
    uint64_t task = gobo_hash(GOBO_HASH_SEED, failure->task, strlen(failure->task));
    recovery->halts_task = *failure->task && task != recovery->tally.halted_last;
    recovery->tally.halted_last = task;
    const char *path = *failure->called.path ? failure->called.path : failure->code.path;
    if (recovery->halts_task) {
        SAY(recovery, "with the task '%s' off, until its plugin's next build", failure->task);
    } else {
        gobo_lineages_leave_out(&recovery->lineages, path);
        SAY(recovery, "without %s, until its next build", path);
    }
}

static bool names_plugin(const gobo_failure *failure)
{
    return *failure->code.path || *failure->called.path;
}

/* A lost device, or a crash inside the driver, names nobody. It can be chance, unless it follows a
 * swap or comes again. */
static void take_suspect(gobo_recovery *recovery)
{
    gobo_failure suspect;
    const gobo_tally *tally = &recovery->tally;
    bool follows_swap =
        tally->swapped_ms > tally->started_ms && gobo_clock_ms() - tally->swapped_ms < SUSPICION_MS;
    if ((tally->streak > 1 || follows_swap) &&
        gobo_journal_read(recovery->journal, GOBO_KEPT_SUSPECT, &suspect, sizeof suspect)) {
        suspect.why = recovery->failure.why;
        recovery->failure = suspect;
    }
}

/* False to give up. */
static bool answer_failure(gobo_recovery *recovery, const gobo_logger *logger)
{
    gobo_tally *tally = &recovery->tally;
    const gobo_failure *failure = &recovery->failure;
    /* The window system's library exits when the display closes the connection. */
    if (failure->kind == GOBO_FAILURE_EXIT && !names_plugin(failure))
        return false;
    if (!tally->streak || gobo_clock_ms() - tally->started_ms > STREAK_MS)
        tally->halted_last = tally->streak = 0;
    tally->streak++;
    tally->recoveries++;
    if (!names_plugin(failure))
        take_suspect(recovery);
    if (tally->streak >= (names_plugin(failure) ? MOST_FAILURES : MOST_UNBLAMED)) {
        gobo_logger_say(logger, GOBO_LOG_ERROR, "giving up after %u failures in a row",
                        tally->streak);
        return false;
    }
    if (names_plugin(failure))
        step_back(recovery);
    else
        SAY(recovery, "%s", "in a new process");
    gobo_logger_say(logger, GOBO_LOG_WARNING, "%s", recovery->news.message);
    gobo_error_prepend(&recovery->news, "%s\n\nGobo has ", failure->why.message);
    return true;
}

/* ---- A process that does the work ---- */

static void read_failure(gobo_recovery *recovery, const char *path)
{
    size_t size;
    void *bytes = gobo_file_read(path, sizeof recovery->failure, &size, NULL);
    if (bytes && size == sizeof recovery->failure)
        memcpy(&recovery->failure, bytes, size);
    free(bytes);
}

/* The marker comes last, so that nothing follows a process that has not counted itself. */
static bool begin(gobo_recovery *recovery, const char *folder, const gobo_logger *logger)
{
    const char *libraries = gobo_arena_print(&recovery->arena, "%s/libraries", folder);
    const char *ended = gobo_arena_print(&recovery->arena, "%s/" ENDED, folder);
    recovery->marker = gobo_arena_print(&recovery->arena, "%s/" RUNNING, folder);
    gobo_error error;
    bool ok = ((libraries && ended && recovery->marker) || gobo_error_memory(&error)) &&
              (recovery->journal = gobo_journal_open_private(folder, &error)) &&
              gobo_lineages_open(&recovery->lineages, libraries, &error);
    if (ok) {
        gobo_tally *tally = &recovery->tally;
        gobo_journal_read(recovery->journal, GOBO_KEPT_TALLY, tally, sizeof *tally);
        read_failure(recovery, ended);
        if (recovery->failure.kind != GOBO_FAILURE_NONE && !answer_failure(recovery, logger))
            return false;
        tally->started_ms = gobo_clock_ms();
        gobo_journal_put(recovery->journal, GOBO_KEPT_TALLY, tally, sizeof *tally);
        ok = gobo_journal_commit(recovery->journal, &error) &&
             gobo_file_write(recovery->marker, "", 0, &error);
    }
    if (ok)
        recovery->report = gobo_appender_open(recovery->marker);
    else
        gobo_logger_say(logger, GOBO_LOG_ERROR, "%s", error.message);
    return ok;
}

static int work(const gobo_recovery_desc *desc, const char *folder)
{
    gobo_recovery recovery = {.most_versions =
                                  desc->most_versions ? desc->most_versions : USUAL_MOST_VERSIONS};
    int status = begin(&recovery, folder, &(gobo_logger){desc->log, desc->log_user})
                     ? desc->run(desc->user, &recovery)
                     : EXIT_FAILURE;
    if (recovery.marker && !gobo_stamp_of(recovery.marker).size)
        gobo_path_remove(recovery.marker);
    gobo_appender_close(recovery.report);
    gobo_lineages_close(&recovery.lineages);
    gobo_journal_close(recovery.journal, false);
    gobo_arena_free(&recovery.arena);
    return status;
}

int gobo_recovery_run(const gobo_recovery_desc *theirs)
{
    gobo_recovery_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    gobo_arena arena = {0};
    const char *folder = gobo_process_take_note(&arena);
    int status = EXIT_FAILURE;
    if (folder)
        status = work(&desc, folder);
    else if (gobo_process_is_debugged() || !supervise(&desc, &arena, &status))
        status = desc.run(desc.user, NULL);
    gobo_arena_free(&arena);
    return status;
}

gobo_journal *gobo_recovery_journal(gobo_recovery *recovery)
{
    return recovery ? recovery->journal : NULL;
}

const char *gobo_recovery_news(const gobo_recovery *recovery)
{
    return recovery && *recovery->news.message ? recovery->news.message : NULL;
}

bool gobo_error_is_lost_device(const gobo_error *error)
{
    return strstr(error->message, GOBO_LOST_DEVICE_MESSAGE) != NULL;
}

static void report(gobo_recovery *recovery, const gobo_failure *failure)
{
    if (recovery && recovery->report)
        gobo_appender_write(recovery->report, failure, sizeof *failure);
}

void gobo_recovery_renew(gobo_recovery *recovery)
{
    report(recovery, &(gobo_failure){GOBO_FAILURE_NONE});
}

void gobo_recovery_end(gobo_recovery *recovery, const gobo_error *failure)
{
    if (!recovery)
        return;
    if (failure && gobo_error_is_lost_device(failure))
        report(recovery, &(gobo_failure){GOBO_FAILURE_CRASH, .why = *failure});
    else if (!gobo_stamp_of(recovery->marker).size)
        gobo_path_remove(recovery->marker);
}
