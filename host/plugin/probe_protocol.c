#include "plugin/probe_protocol.h"

#include "base/folder.h"

enum {
    CANCEL_CHECK_MS = 20,
    GRACE_MS = 5000, /* the probe's own watchdog can say more, so it goes first */
};

gobo_process *gobo_probe_start(const char **arguments, gobo_error *error)
{
    gobo_arena arena = {0};
    arguments[0] = gobo_path_installed(&arena, GOBO_PROBE_PROGRAM);
    gobo_process *process = arguments[0] ? gobo_process_start(arguments, error) : NULL;
    if (!arguments[0])
        gobo_error_format(error, "cannot find " GOBO_PROBE_PROGRAM);
    arguments[0] = NULL;
    gobo_arena_free(&arena);
    return process;
}

static gobo_answer give_up(gobo_process **process, const char *stage, bool hung_up, gobo_error *why)
{
    gobo_error how = {""}, output = {""};
    gobo_process_end(*process, &how, &output);
    *process = NULL;
    gobo_error_format(why, "it %s %s%s%s", hung_up ? how.message : "stopped responding", stage,
                      output.message[0] ? ":\n" : "", output.message);
    return GOBO_ANSWER_FAILED;
}

gobo_answer gobo_probe_await(gobo_process **process, const atomic_bool *cancel, gobo_error *why)
{
    gobo_error stage = {"while starting"};
    for (double waited = 0; waited < GOBO_PROBE_STAGE_MS + GRACE_MS && !(cancel && *cancel);) {
        const char *answer;
        size_t size;
        gobo_reception result = gobo_process_receive(*process, CANCEL_CHECK_MS, &answer, &size);
        if (result == GOBO_TIMED_OUT) {
            waited += CANCEL_CHECK_MS; /* not by the clock, which runs on at a breakpoint */
        } else if (result == GOBO_NO_ROOM) {
            give_up(process, stage.message, false, NULL);
            (void)gobo_error_memory(why);
            return GOBO_ANSWER_FAILED;
        } else if (result == GOBO_HUNG_UP || !size) {
            return give_up(process, stage.message, true, why);
        } else if (answer[0] == GOBO_ANSWER_STAGE) {
            gobo_error_format(&stage, "%s", answer + 1);
            waited = 0;
        } else {
            gobo_answer verdict = (gobo_answer)answer[0];
            gobo_error_format(why, "%s", answer + 1);
            if (verdict == GOBO_ANSWER_FAILED) {
                gobo_process_end(*process, NULL, NULL);
                *process = NULL;
            }
            return verdict;
        }
    }
    return give_up(process, stage.message, false, why);
}
