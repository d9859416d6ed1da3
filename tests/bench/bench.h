/* gobo_bench runs the programs beside it, and sets their figures against the targets. */
#ifndef GOBO_BENCH_BENCH_H
#define GOBO_BENCH_BENCH_H

#include <jansson.h>

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    MOST_ROUNDS = 99
};

typedef struct bench {
    char folder[PATH_MAX]; /* of the programs */
    char scratch[PATH_MAX];
    const char *sponza;   /* or NULL */
    const char *pictures; /* a folder, or NULL */
    unsigned width, height;
    int rounds;
    bool json, software, failed;
    json_t *results;
    json_t *group; /* the array that figures are added to */
} bench;

/* ---- child.c ---- */

/* Makes an empty file in the scratch folder, or ends the program. */
FILE *scratch_file(const bench *self, const char *name);
bool child_exists(const bench *self, const char *program);
/* Runs a program of the folder, and returns what it printed, to be freed. NULL if it failed, and
 * then its messages are shown. `arguments` ends with NULL. */
char *child_run(const bench *self, const char *program, const char *const *arguments);
/* Runs a player, and returns its report, with "start_ms" added; or NULL. */
json_t *child_play(const bench *self, const char *program, const char *const *arguments);

/* ---- table.c ---- */

/* A figure, and the one that it is set beside. NAN stands for one that could not be had. */
typedef struct figure {
    const char *name, *unit;
    double value;
    const char *beside; /* NULL: the target is for the value, not for the ratio */
    double other;
    double most; /* the target; 0: none */
} figure;

void table_begin(bench *self, const char *group, const char *title);
void table_add(bench *self, figure row);

/* ---- rows.c ---- */

void rows_sponza(bench *self);
void rows_start(bench *self);
void rows_instances(bench *self);
void rows_lights(bench *self);
void rows_bounce(bench *self);
void rows_passes(bench *self);

/* ---- fusion/rows.c ---- */

void rows_fusion(bench *self);

/* ---- video.c ---- */

void rows_anime4k(bench *self);
void rows_ravu(bench *self);
void rows_hdr(bench *self);

#endif
