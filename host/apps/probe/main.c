/* gobo-probe: runs plugins where their crashing does no harm, for a host that is about to swap one
 * and for `gobo check`. gobo/probe.h lists what it is asked. */
#include "trial.h"

#include <gobo/launch.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HANG_SECONDS = 5
};

static void on_failure(void *user, const gobo_error *why)
{
    const gobo_trial *trial = user;
    gobo_probe_answer(trial->probe, GOBO_PROBE_FATAL, why);
}

static bool open_plugins(gobo_trial *trial, bool search, gobo_error *why)
{
    gobo_paths folders = {0};
    if (!gobo_trial_fields(trial, "plugins", &folders))
        return gobo_error_memory(why);
    trial->plugins =
        gobo_plugins_open(GOBO_DESC(gobo_renderer_desc, .plugin_folders = folders.items,
                                    .flags = search ? 0 : GOBO_RENDERER_OWN_PLUGINS),
                          why);
    free(folders.items);
    return trial->plugins &&
           gobo_plugins_guard(trial->plugins,
                              GOBO_DESC(gobo_guard_desc, .hang_seconds = HANG_SECONDS,
                                        .on_failure = on_failure, .user = trial),
                              why);
}

static uint32_t respond(gobo_trial *trial, gobo_error *why)
{
    const char *job = gobo_trial_field(trial, "job", 0);
    bool is_check =
        strcmp(job, "load") != 0 && strcmp(job, "render") != 0 && strcmp(job, "replace") != 0;
    if (!trial->plugins && !open_plugins(trial, is_check, why))
        return GOBO_PROBE_FATAL;
    return is_check ? gobo_trial_check(trial, job, why) : gobo_trial_swap(trial, job, why);
}

int main(int argc, char **argv)
{
    (void)argv;
#ifdef __linux__
    gobo_environment_set("GOBO_NO_LAYER", "1"); /* the parent can be the Vulkan layer itself */
#endif
    gobo_trial trial = {.probe = argc > 1 ? gobo_probe_open() : NULL};
    if (!trial.probe) {
        fputs("gobo-probe is started by Gobo itself. To test a plugin, use 'gobo check FILE'.\n",
              stderr);
        return 2;
    }
    while (gobo_probe_receive(trial.probe)) {
        gobo_error why = {""};
        gobo_probe_answer(trial.probe, respond(&trial, &why), &why);
    }
    /* The parent has gone. Plugins' exit handlers could hang, and nobody is waiting for them. */
    _Exit(EXIT_FAILURE);
}
