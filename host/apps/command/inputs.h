/* A session's --input options, and how they keep in step. */
#ifndef GOBO_APPS_COMMAND_INPUTS_H
#define GOBO_APPS_COMMAND_INPUTS_H

#include "command/session.h"

/* Reads the first frame of each, and sets the session's `lead` and `sequence`. It needs no
 * renderer. */
bool gobo_inputs_open(gobo_session *session, gobo_error *error);
/* Gives those frames to the renderer, and has it watch the pictures. */
bool gobo_inputs_start(gobo_session *session, gobo_error *error);
/* Gives the renderer the frames that it lacks. */
bool gobo_inputs_give(gobo_session *session, gobo_error *error);

/* Frames a second: those of --fps, or the usual ones of a clip. */
double gobo_inputs_rate(const gobo_session *session);
/* Brings the inputs of a sequence to a frame, and gives its time after frame 0 and its timestamp.
 * Beyond the last, the lead has `ended`. Frames before the first show that one. */
bool gobo_inputs_seek(gobo_session *session, int32_t number, double *time, gobo_timestamp *stamp,
                      gobo_error *error);

#endif
