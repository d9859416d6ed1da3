#include "timeline.h"

#include <math.h>

static const double usual_rate = 25;    /* as in FFmpeg and MLT */
static const double longest_period = 1; /* a longer step says nothing of the rate */
static const double longest_gap = 0.5;  /* players drop frames, and threads take turns with them */
static const double clearly_less = 0.8; /* containers round their times to milliseconds */
static const double latest_time = 1e12; /* FFmpeg gives far more for a frame that has no time */
static const double latest_number = 1e9;

void gobo_timeline_advance(gobo_timeline *timeline, double host_time, bool host_is_ffmpeg,
                           double rate, gobo_frei0r_request *request)
{
    timeline->counting = !(fabs(host_time) < latest_time);
    if (timeline->counting) {
        request->period = 1 / (rate > 0 ? rate : usual_rate);
        request->number = timeline->number += timeline->started;
        request->time = request->number * request->period;
        request->cut = !timeline->started;
        timeline->started = true;
        return;
    }
    double step = timeline->started ? host_time - timeline->host_time : 0;
    /* frei0r's times are seconds, but most releases of FFmpeg give milliseconds. */
    timeline->counts_seconds |= timeline->period == 0 && step > 0 && step < 1;
    double unit = host_is_ffmpeg && !timeline->counts_seconds ? 0.001 : 1;
    step *= unit;

    bool measured = step > 0 && step <= longest_period &&
                    (timeline->period == 0 || step < timeline->period * clearly_less);
    if (measured)
        timeline->period = step;
    double period = rate > 0 ? 1 / rate : timeline->period > 0 ? timeline->period : 1 / usual_rate;
    request->time = host_time * unit;
    request->period = period;
    request->cut = step <= 0 || step > fmax(longest_gap, 1.5 * period);
    /* A measured period is too rough to divide every time by. */
    double number = rate > 0 || measured || request->cut
                        ? round(request->time / period)
                        : timeline->number + fmax(round(step / period), 1);
    request->number = timeline->number = (int32_t)fmax(fmin(number, latest_number), -latest_number);
    timeline->host_time = host_time;
    timeline->started = true;
}
