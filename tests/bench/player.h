/* A renderer under test. Each is linked with play.c into a program of its own, so that both are
 * timed by the same code, and neither's libraries or crashes count against the other. A failure
 * prints its cause and ends the program. */
#ifndef GOBO_BENCH_PLAYER_H
#define GOBO_BENCH_PLAYER_H

#include "workload.h"

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct player player;

player *player_open(const workload *work);
/* Moves what moves and submits a frame. With `pixels`, it waits for them: RGBA8, top row first. */
void player_draw(player *self, int32_t frame, unsigned char *pixels);
void player_wait(player *self);
/* Adds what only this renderer can tell. It may draw more frames. */
void player_report(player *self, json_t *report);
void player_close(player *self);

/* Sorts the samples. */
double play_median(double *samples, size_t count);

#ifdef __cplusplus
}
#endif
#endif
