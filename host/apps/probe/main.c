/* gobo-probe: runs plugins where their crashing does no harm, for a host that is about to swap one
 * and for `gobo check`. */
#include "apps/probe/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
/* Takes the place of the C library's, for a plugin that calls it. Exit handlers would take the
 * driver apart under its own threads, and the exit would be reported as a crash. */
__attribute__((visibility("default"))) void exit(int status)
{
    fflush(stdout);
    _Exit(status);
}
#endif

int main(int argc, char **argv)
{
    gobo_process *parent = argc > 1 ? gobo_process_parent() : NULL;
    if (!parent) {
        fputs("gobo-probe is started by Gobo itself. To test a plugin, use 'gobo check FILE'.\n",
              stderr);
        return 2;
    }
    gobo_trial trial = {.parent = parent};
    if (!gobo_trial_begin(&trial))
        return EXIT_FAILURE;
    if (strcmp(argv[1], "check") == 0)
        gobo_trial_check(&trial, argc - 2, argv + 2);
    else if (strcmp(argv[1], "vet") == 0)
        gobo_trial_vet(&trial);
    else
        gobo_trial_serve(&trial);
    /* A host that was killed has left its copies of libraries behind. */
    gobo_scratch_folder_sweep();
    /* Plugins' exit handlers could hang, and nobody is waiting for them. */
    _Exit(EXIT_SUCCESS);
}
