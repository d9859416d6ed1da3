/* gobo render. A still is a sequence of one frame in which time stands still. */
#include "command/commands.h"
#include "command/measure.h"
#include "command/messages.h"
#include "command/outputs.h"

#include <math.h>

enum {
    DEFAULT_FPS = 30,
    POLL_MS = 20,
    BUSY_POLL_MS = 2,
    STATUS_MS = 100,
    /* Of a longer range, the later frames' files are claimed only as their turn comes. */
    CLAIMED_AHEAD = 10000,
};

typedef struct sequence {
    const gobo_options *options;
    gobo_session session;
    gobo_outputs outputs;
    gobo_trace trace;
    int32_t first, last;
} sequence;

typedef struct progress {
    uint64_t done, total; /* warm-up frames included */
    double start_ms, shown_ms;
} progress;

/* The first frame pays for compiling shaders, so the rate is taken from its end. */
static void show_progress(progress *state, int32_t number, bool warming)
{
    double now = gobo_clock_ms();
    if (++state->done == 1)
        state->start_ms = state->shown_ms = now;
    if (now - state->shown_ms < STATUS_MS)
        return;
    state->shown_ms = now;
    double frame_ms = (now - state->start_ms) / (double)(state->done - 1);
    uint64_t total = GOBO_MAX(state->total, state->done);
    unsigned long left = (unsigned long)(frame_ms * (double)(total - state->done) / 1000 + 0.5);
    gobo_print_status("%s %d   %3.0f%%   %.1f frames/s   %lu:%02lu:%02lu left",
                      warming ? "warm-up frame" : "frame", number,
                      100.0 * (double)state->done / (double)total, 1000 / frame_ms, left / 3600,
                      left / 60 % 60, left % 60);
}

static double fps_of(const gobo_options *options)
{
    return options->fps.given ? options->fps.v[0] : DEFAULT_FPS;
}

static bool render_frame(sequence *run, int32_t number, bool cut, bool saved, gobo_error *error)
{
    const gobo_options *options = run->options;
    gobo_frame_desc frame = {
        .size = sizeof frame,
        .number = number,
        .time = options->time.v[0] + (options->frames.given ? number / fps_of(options) : 0),
        .cut = cut,
    };
    if (saved)
        gobo_outputs_attach(&run->outputs, &frame);
    if (gobo_console_interrupted())
        return gobo_error_as(error, OTHER, "interrupted before frame %d", number);
    uint64_t written = run->outputs.frames_written;
    if (!gobo_trace_render(&run->trace, &run->session, &frame, error) ||
        !gobo_encoder_check(run->outputs.encoder, false, error))
        return false;
    bool stats_due = run->outputs.frames_written > written && number < run->last;
    return !stats_due || gobo_stats_write(&run->session, error);
}

/* What must be rendered before a frame that is saved. Every range is a part of one sequence, which
 * begins a little before frame 0, so early frames need less than their tasks' whole past. */
typedef struct warmup {
    int32_t frames;
    int32_t beginning;
    bool from_beginning; /* a task never forgets */
} warmup;

static warmup warmup_of(const sequence *run)
{
    const gobo_options *options = run->options;
    if (options->warmup.given)
        return (warmup){(int32_t)options->warmup.v[0], INT32_MIN};
    if (!options->frames.given)
        return (warmup){(int32_t)gobo_session_settling_frames(&run->session), INT32_MIN};
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(run->session.renderer, &past);
    int32_t frames =
        (int32_t)fmin(past.frames + ceil(past.seconds * fps_of(options)), GOBO_LONGEST_WARMUP);
    return (warmup){frames, -GOBO_MIN(frames, GOBO_SETTLING_FRAMES),
                    (past.flags & GOBO_PAST_ALL) != 0};
}

/* Frames with negative numbers lie before the sequence, and get their whole past. */
static int32_t start_for(warmup before, int32_t number)
{
    int32_t start = number - before.frames;
    return number >= 0 && (before.from_beginning || start < before.beginning) ? before.beginning
                                                                              : start;
}

static bool is_done(const sequence *run, int32_t number, bool verify)
{
    return run->options->resume && gobo_outputs_exist(&run->outputs, number, verify);
}

/* After a gap in the frames that are wanted, the warm-up is done again. */
static bool render_wanted(sequence *run, gobo_error *error)
{
    warmup before = warmup_of(run);
    progress state = {.total = (uint64_t)((int64_t)run->last - start_for(before, run->first)) + 1};
    for (int32_t number = run->first; run->options->resume && number <= run->last; number++)
        state.total -= is_done(run, number, false);

    int32_t next = INT32_MIN;
    for (int32_t wanted = run->first; wanted <= run->last; wanted++) {
        if (wanted == 0 && (before.from_beginning || -before.frames < before.beginning))
            next =
                INT32_MIN; /* what the negative frames have left would keep ranges from joining */
        if (!gobo_outputs_claim(&run->outputs, wanted, error))
            return false;
        if (!gobo_console_interrupted() && is_done(run, wanted, true))
            continue;
        int32_t start = start_for(before, wanted);
        bool cut = next < start;
        for (next = GOBO_MAX(next, start); next <= wanted; next++, cut = false) {
            if (!render_frame(run, next, cut, next == wanted, error))
                return false;
            if (!run->options->quiet)
                show_progress(&state, next, next < wanted);
        }
    }
    return true;
}

static bool render_all(sequence *run, gobo_error *error)
{
    gobo_renderer *renderer = run->session.renderer;
    bool ok = gobo_renderer_build(renderer, error) && gobo_session_note_reads(&run->session, error);
    for (int32_t i = 0; ok && i < CLAIMED_AHEAD && run->first + i <= run->last; i++)
        ok = gobo_outputs_claim(&run->outputs, run->first + i, error);
    ok = ok && render_wanted(run, error) && gobo_renderer_finish(renderer, error) &&
         gobo_encoder_check(run->outputs.encoder, true, error) &&
         gobo_stats_write(&run->session, error);
    if (!run->options->quiet)
        gobo_print_status("%s", "");
    return ok;
}

/* Only a picture that cannot be written ends the watch: anything else can still be mended. */
static bool watch(sequence *run, gobo_error *error)
{
    if (!run->options->quiet)
        gobo_print_log(NULL, GOBO_LOG_INFO, "watching for changes; Ctrl-C ends");
    while (!gobo_console_interrupted()) {
        uint32_t found = gobo_renderer_poll(run->session.renderer);
        if (found & GOBO_POLL_CHANGED) {
            if (gobo_session_pose_scene(&run->session, error) && render_all(run, error))
                continue;
            gobo_stats stats = {.size = sizeof stats};
            gobo_renderer_stats(run->session.renderer, &stats);
            if (stats.validation_messages || !gobo_encoder_check(run->outputs.encoder, true, error))
                return false;
            if (!gobo_console_interrupted())
                gobo_report_failure(error);
        }
        if (found & GOBO_POLL_REFUSED && !gobo_stats_write(&run->session, error))
            return false;
        gobo_sleep_ms(found & GOBO_POLL_BUSY ? BUSY_POLL_MS : POLL_MS);
    }
    return true;
}

static int render(const gobo_options *options)
{
    sequence run = {.options = options,
                    .first = (int32_t)options->frames.v[0],
                    .last = (int32_t)options->frames.v[1]};
    gobo_error error;
    gobo_console_catch_interrupts();
    bool ok = gobo_session_open(&run.session, options, NULL, &error) &&
              gobo_outputs_open(&run.outputs, &run.session, &error) &&
              gobo_session_build(&run.session, &error) && render_all(&run, &error) &&
              (!options->watch || watch(&run, &error));
    ok &= gobo_trace_finish(&run.trace, &run.session, ok ? &error : NULL);
    gobo_session_close(&run.session);
    gobo_outputs_close(&run.outputs);
    return ok ? GOBO_EXIT_SUCCESS : gobo_report_failure(&error);
}

int gobo_command_render(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_RENDER, argc, argv, render);
}
