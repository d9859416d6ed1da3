/* Outliving a plugin's crash, hang or exit, and a lost device, for a program that watches files.
 * The program's work runs in a child process, and when that dies, in another. Each finds what the
 * last one kept, and runs the plugin that failed in its last good version, or with its task off.
 * Draft: it can change in any release. */
#ifndef GOBO_RECOVERY_H
#define GOBO_RECOVERY_H

#include <gobo/journal.h>
#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every call accepts NULL for it, and then there is no recovery. It serves one renderer, which has
 * it in gobo_renderer_desc, watches, and is guarded (gobo/crash.h). */
typedef struct gobo_recovery gobo_recovery;

typedef struct gobo_recovery_desc {
    uint32_t size;
    /* How many versions of libraries a process loads before GOBO_POLL_WORN. 0: 2,048. */
    uint32_t most_versions;
    /* With these arguments, this program makes the same call. They lack its name, and end with
     * NULL. */
    const char *const *arguments;
    /* The work. Returns the exit status. */
    int (*run)(void *user, gobo_recovery *recovery);
    void *user;
    gobo_log_fn log;
    void *log_user;
} gobo_recovery_desc;

/* Call it before any thread is started, and exit with what it returns. Under a debugger, or if no
 * child can be started, it calls `run` itself, with NULL. */
GOBO_API int gobo_recovery_run(const gobo_recovery_desc *desc);

/* What the next process finds, once it is committed. Names that start with "gobo." are taken. */
GOBO_API gobo_journal *gobo_recovery_journal(gobo_recovery *recovery);
/* Why this process follows another, and what it does about that. NULL if nothing failed, and
 * once a checkpoint has seen an edit or a swap. */
GOBO_API const char *gobo_recovery_news(const gobo_recovery *recovery);

/* Keeps the graph, its undo history and the counts of swaps in the recovery's journal, and commits
 * it. Call it after each edit and each change or refusal that a poll reports, and both before and
 * after the first build. The first call with a build turns off the tasks that failed. */
GOBO_API void gobo_renderer_checkpoint(gobo_renderer *renderer);

/* Says how the work ended, before the renderer is destroyed. `failure` is NULL if it ended well.
 * Another process follows if the device was lost. */
GOBO_API void gobo_recovery_end(gobo_recovery *recovery, const gobo_error *failure);
/* Has another process follow when this one ends. It is the answer to GOBO_POLL_WORN. */
GOBO_API void gobo_recovery_renew(gobo_recovery *recovery);
/* Whether no frame can succeed after this error. */
GOBO_API bool gobo_error_is_lost_device(const gobo_error *error);

/* ---- A graph with its undo history, in any journal ---- */

/* Puts them there, but does not commit. */
GOBO_API bool gobo_graph_keep(const gobo_renderer *renderer, gobo_journal *journal,
                              gobo_error *error);
GOBO_API bool gobo_graph_is_kept(const gobo_journal *journal); /* accepts NULL */
/* Replaces both. If a graph runs already, the new one is built, and a failure changes nothing.
 * Otherwise, with a recovery, tasks that no longer build are passed through (gobo_graph_missing).
 * What has changed in the graph's file meanwhile comes with a later poll. */
GOBO_API bool gobo_graph_recall(gobo_renderer *renderer, const gobo_journal *journal,
                                gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
