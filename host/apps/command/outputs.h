/* The pictures and videos that -o names. */
#ifndef GOBO_APPS_COMMAND_OUTPUTS_H
#define GOBO_APPS_COMMAND_OUTPUTS_H

#include "command/encoder.h"
#include "command/layers.h"
#include "command/session.h"

/* What a frame in flight is to be saved as. */
typedef struct gobo_delivery {
    struct gobo_outputs *outputs;
    int32_t number; /* as gobo_output_name takes it */
    gobo_timestamp stamp;
    bool light; /* it ends with the scene's light */
    gobo_image light_picture;
} gobo_delivery;

typedef struct gobo_outputs {
    gobo_session *session;
    gobo_words pictures, videos; /* standard output counts as a picture */
    uint32_t shown_count;        /* the pictures after these are files of layers alone */
    gobo_layers layers;
    bool light_has_layers;
    gobo_encoder *encoder;
    const gobo_clips_api *clips;
    gobo_film *films[GOBO_MOST_VIDEO_OUTPUTS];
    gobo_delivery deliveries[4]; /* more than the frames in flight */
    uint64_t frames_attached, frames_written;
} gobo_outputs;

/* Asks the renderer for the pictures that they need. Close them even if this fails. */
bool gobo_outputs_open(gobo_outputs *outputs, gobo_session *session, gobo_error *error);
void gobo_outputs_close(gobo_outputs *outputs);

/* Starts the videos and the layers, once the graph is built. `first` is the number of their first
 * frame. */
bool gobo_outputs_begin(gobo_outputs *outputs, int32_t first, gobo_error *error);
/* False once any output has failed. With `wait`, all pictures have been written. */
bool gobo_outputs_check(gobo_outputs *outputs, bool wait, gobo_error *error);
/* Writes all that has been delivered, and puts the videos in place. */
bool gobo_outputs_finish(gobo_outputs *outputs, gobo_error *error);

/* Fails if one of that frame's pictures may not be written; see gobo_run_files_claim. */
bool gobo_outputs_claim(gobo_outputs *outputs, int32_t number, gobo_error *error);
/* Whether all of that frame's files exist. With `verify`, they must also be whole pictures of the
 * size and depth that would be written. */
bool gobo_outputs_exist(const gobo_outputs *outputs, int32_t number, bool verify);
/* Has the frame deliver its pictures, to be saved under that number and timestamp. */
void gobo_outputs_attach(gobo_outputs *outputs, int32_t number, gobo_timestamp stamp,
                         gobo_frame_desc *frame);

#endif
