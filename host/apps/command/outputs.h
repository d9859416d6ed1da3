/* The pictures that -o names. */
#ifndef GOBO_APPS_COMMAND_OUTPUTS_H
#define GOBO_APPS_COMMAND_OUTPUTS_H

#include "command/encoder.h"
#include "command/session.h"

typedef struct gobo_outputs {
    gobo_session *session;
    gobo_encoder *encoder;
    bool raw;   /* one is standard output */
    bool shown; /* one holds the picture as it is shown */
    bool light; /* one holds the scene's light */
    uint64_t frames_written;
} gobo_outputs;

/* Asks the renderer for the pictures that they need. Close them even if this fails. */
bool gobo_outputs_open(gobo_outputs *outputs, gobo_session *session, gobo_error *error);
void gobo_outputs_close(gobo_outputs *outputs);

/* Fails if one of that frame's files may not be written; see gobo_run_files_claim. */
bool gobo_outputs_claim(gobo_outputs *outputs, int32_t number, gobo_error *error);
/* Whether all of that frame's files exist. With `verify`, they must also be whole pictures of the
 * size and depth that would be written. */
bool gobo_outputs_exist(const gobo_outputs *outputs, int32_t number, bool verify);
/* Has the frame deliver its pictures to the encoder. */
void gobo_outputs_attach(gobo_outputs *outputs, gobo_frame_desc *frame);

#endif
