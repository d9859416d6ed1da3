/* What gobo-probe's jobs share: its plugins, a small renderer, and the line to the parent. */
#ifndef GOBO_APPS_PROBE_TRIAL_H
#define GOBO_APPS_PROBE_TRIAL_H

#include <gobo/probe.h>
#include <gobo/sdk.h>
#include <gobo/system.h>
#include <gobo/testing.h>

#include <stdatomic.h>

enum {
    GOBO_TRIAL_WIDTH = 64,
    GOBO_TRIAL_HEIGHT = 36,
    GOBO_TRIAL_FRAMES = 4,
};

typedef struct gobo_trial {
    gobo_probe *probe;
    gobo_plugins *plugins;
    gobo_renderer *renderer; /* owns `plugins` */
    gobo_error scene_path;   /* empty for the probe's own scene */

    /* The first warning or error that the renderer has logged, from whichever thread. */
    atomic_bool complained;
    gobo_error complaint;
} gobo_trial;

static inline const char *gobo_trial_field(gobo_trial *trial, const char *name, uint32_t index)
{
    return gobo_probe_field(trial->probe, name, index);
}

/* Lists all values of a field, and then NULL. The caller frees the list unless memory ran out. */
bool gobo_trial_fields(gobo_trial *trial, const char *name, gobo_paths *values);
/* Says what happens next, in words that can follow "it crashed". */
void gobo_trial_stage(gobo_trial *trial, const char *words);
/* Whether the renderer has complained since the last call. Call it while no build is under way. */
bool gobo_trial_take_complaint(gobo_trial *trial, gobo_error *complaint);

/* Makes the renderer, in which every enabled pass runs, with a scene of a few lit shapes. */
bool gobo_trial_open(gobo_trial *trial, uint32_t flags, gobo_error *error);
/* Imports a colourful picture as the graph texture `name`. */
bool gobo_trial_import(gobo_trial *trial, const char *name, gobo_error *error);

/* The jobs. Each returns a GOBO_PROBE_* answer. */
uint32_t gobo_trial_swap(gobo_trial *trial, const char *job, gobo_error *why);
uint32_t gobo_trial_check(gobo_trial *trial, const char *title, gobo_error *why);

#endif
