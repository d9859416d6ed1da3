/* What gobo-probe's jobs share: a small renderer, a watchdog, and the line to the parent. */
#ifndef GOBO_APPS_PROBE_TRIAL_H
#define GOBO_APPS_PROBE_TRIAL_H

#include "plugin/module.h"
#include "plugin/probe_protocol.h"
#include "renderer/reload/hooks.h"

enum {
    GOBO_TRIAL_WIDTH = 64,
    GOBO_TRIAL_HEIGHT = 36,
    GOBO_TRIAL_FRAMES = 4,
};

typedef struct gobo_trial {
    gobo_process *parent;
    gobo_renderer *renderer;
    atomic_bool loading; /* a library's constructors or entry are running */

    gobo_lock *lock;  /* guards sending, changes to `renderer`, and what follows */
    gobo_error stage; /* empty between requests */
    double stage_began;
    gobo_error complaint; /* the first warning or error that the renderer logged */
} gobo_trial;

/* Starts the watchdog, which answers GOBO_ANSWER_FAILED and ends the process on a hang. */
bool gobo_trial_begin(gobo_trial *trial);
/* Says what happens next, in words that can follow "it crashed". */
void gobo_trial_stage(gobo_trial *trial, const char *format, ...) GOBO_PRINTF(2, 3);
void gobo_trial_answer(gobo_trial *trial, gobo_answer answer, const char *text);
/* Whether the renderer has complained since the last call. */
bool gobo_trial_take_complaint(gobo_trial *trial, gobo_error *complaint);

/* Makes the renderer, in which every enabled pass runs, with a scene of a few lit shapes. */
bool gobo_trial_open(gobo_trial *trial, gobo_renderer_desc desc, gobo_error *error);
void gobo_trial_close(gobo_trial *trial);
/* Imports a colourful picture as the graph texture `name`. */
bool gobo_trial_import(gobo_trial *trial, const char *name, gobo_error *error);
/* Loads a library, and returns `catalog` with it. */
const gobo_catalog *gobo_trial_load(gobo_trial *trial, const gobo_catalog *catalog,
                                    const gobo_module_file *file, gobo_error *error);
/* Switches to a catalog, and a document that it takes or NULL, as a swap does. Parameters that no
 * longer fit are dropped, so that the code is tried whatever the host makes of them. */
bool gobo_trial_switch(gobo_trial *trial, const gobo_catalog *catalog, gobo_document *document,
                       gobo_error *error);

void gobo_trial_serve(gobo_trial *trial); /* until the parent hangs up */
void gobo_trial_vet(gobo_trial *trial);   /* likewise, but it only loads libraries */
void gobo_trial_check(gobo_trial *trial, int count, char **words); /* as checks.h has them */

#endif
