/* Gobo and its peers take turns at one workload. */
#ifndef GOBO_BENCH_MATCH_H
#define GOBO_BENCH_MATCH_H

#include "bench.h"

enum {
    GOBO,
    FILAMENT,
    LIBPLACEBO,
    LIBPLACEBO_IN_COMPUTE,
    PLAYERS
};
enum {
    FRAME,
    CPU,
    BUSY,
    PEAK,
    START,
    MEASURES
};

typedef struct text {
    char is[PATH_MAX + 64];
} text;
#define TEXT(name, ...)                                                                            \
    text name;                                                                                     \
    snprintf(name.is, sizeof name.is, __VA_ARGS__)

typedef struct match {
    const char *picture;  /* its name; NULL: none is kept or compared */
    const char *words[4]; /* for the players */
    unsigned peers;       /* a bit for each; 0: Filament */
    bool alone;           /* without peers */
    bool cold;            /* each run has an empty cache folder */
    bool doubled;         /* at twice the width and height */
} match;

/* A player that is missing or fails has NAN. */
typedef struct score {
    double of[PLAYERS][MEASURES];
    double difference[PLAYERS]; /* the mean from Gobo's picture, in 255ths */
} score;

bool player_exists(const bench *self, int player);
/* Runs one player once, and returns its report or NULL. */
json_t *play(bench *self, const match *it, int player);
/* Each figure is the median of its rounds. */
score play_match(bench *self, match it);

#endif
