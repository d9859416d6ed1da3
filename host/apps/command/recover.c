/* A session that goes on in a new process after a failure. */
#include "command/session.h"

#include "command/messages.h"

typedef struct work {
    const gobo_options *options;
    int (*run)(const gobo_options *options);
} work;

static int run_work(void *user, gobo_recovery *recovery)
{
    const work *it = user;
    gobo_options options = *it->options;
    options.recovery = recovery;
    return it->run(&options);
}

int gobo_session_run(const gobo_options *options, int (*run)(const gobo_options *options))
{
    /* What one process has read from standard input, the next would lack. */
    bool reads_input = false;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        reads_input |= gobo_output_is_raw(gobo_input_path(options->inputs.items[i]));
    if (options->no_recover || reads_input)
        return run(options);
    gobo_recovery_desc desc = {.size = sizeof desc,
                               .arguments = (const char *const *)options->arguments,
                               .run = run_work,
                               .user = &(work){options, run},
                               .log = gobo_print_log};
    return gobo_recovery_run(&desc);
}

void gobo_session_checkpoint(const gobo_session *session)
{
    gobo_journal *journal = gobo_recovery_journal(session->options->recovery);
    if (journal)
        gobo_journal_put_text(journal, "graph", session->graph);
    gobo_renderer_checkpoint(session->renderer);
}

void gobo_session_renew(const gobo_session *session)
{
    if (!session->options->quiet)
        gobo_print_log(NULL, GOBO_LOG_INFO,
                       "going on in a new process, to free the old versions of plugins");
    gobo_recovery_renew(session->options->recovery);
}
