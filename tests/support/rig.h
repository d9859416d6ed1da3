/* Rendering in tests, through the embedding API, with validation on. Any failure ends the test.
 * One renderer serves a whole test program, since making a device is slow. */
#ifndef GOBO_TESTS_RIG_H
#define GOBO_TESTS_RIG_H

#include "suite.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

/* The program's renderer, reset: no scene, no environment, the default view, resolution 1, linear
 * pictures of this size, and no shown port. Its graph is `graph`: a shipped name, a path, or JSON
 * if it starts with '{', in which ' may stand for ". The next frame is a cut. */
gobo_renderer *rig_start(const char *graph, uint32_t width, uint32_t height);

/* Requires that a call which takes RIG_ERROR succeeds, and prints its message if not. */
#define RIG_ERROR (rig_error())
#define RIG_OK(call) ((call) ? test_pass() : test_stop(rig_error()->message, __FILE__, __LINE__))
gobo_error *rig_error(void);

/* rig_set("blur.radius=%g", 4.0) */
void rig_set(const char *format, ...) GOBO_PRINTF(1, 2);
/* Imports linear RGBA floats as the graph texture `name`. */
void rig_input(const char *name, uint32_t width, uint32_t height, const float *pixels);

/* Renders `count` frames at `time`, and returns the last one's linear RGBA floats, top row first.
 * They last until the next call. */
const float *rig_render(uint32_t count, double time);
const float *rig_pixel(uint32_t x, uint32_t y);
/* Saves the last picture, to look at. */
void rig_save(const char *path);

/* Requires that the draft fails to build, and returns the message. */
const char *rig_refusal(void);
/* What the renderer has logged since rig_start. */
const char *rig_log(void);

#endif
