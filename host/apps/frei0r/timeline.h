/* Frame numbers and cuts, from the one thing that a frei0r host tells: the time. */
#ifndef GOBO_APPS_FREI0R_TIMELINE_H
#define GOBO_APPS_FREI0R_TIMELINE_H

#include "protocol.h"

/* Zero is one that has had no frame. */
typedef struct gobo_timeline {
    bool started;
    bool counting;       /* the latest frame came with no time */
    bool counts_seconds; /* the host is FFmpeg, but its times have proved to be seconds */
    double host_time;    /* of the latest frame, in the host's unit */
    double period;       /* the least seconds seen between frames, or 0 */
    int32_t number;
} gobo_timeline;

/* Sets the request's time, period, number and cut. `rate` is in frames a second, or 0 to measure
 * it.
 */
void gobo_timeline_advance(gobo_timeline *timeline, double host_time, bool host_is_ffmpeg,
                           double rate, gobo_frei0r_request *request);

#endif
