/* gobo render. A still is a sequence of one frame in which time stands still, and a folder is one
 * still after another. */
#include "command/commands.h"
#include "command/inputs.h"
#include "command/measure.h"
#include "command/messages.h"
#include "command/outputs.h"
#include "command/progress.h"

#include <math.h>

enum {
    POLL_MS = 20,
    BUSY_POLL_MS = 2,
    /* Of a longer range, the later frames' files are claimed only as their turn comes. */
    CLAIMED_AHEAD = 10000,
};

typedef struct sequence {
    const gobo_options *options;
    gobo_session session;
    gobo_outputs outputs;
    gobo_trace trace;
    int32_t first, last;
    int32_t origin; /* where a whole run starts: 0, or at the first of numbered pictures */
} sequence;

static bool has_ended(const sequence *run)
{
    return run->session.sequence && run->session.lead && run->session.lead->ended;
}

/* The frame after the last would be the first again. */
static bool turn(const sequence *run, int32_t number, gobo_error *error)
{
    const gobo_numbers *frames = &run->options->turntable_frames;
    double turns = frames->given ? number / frames->v[0]
                                 : ((double)number - run->first) / (run->last + 1.0 - run->first);
    gobo_view view = gobo_options_view(run->options);
    view.orbit = (turns - floor(turns)) * 360 * GOBO_RADIANS_PER_DEGREE;
    return gobo_renderer_set_view(run->session.renderer, &view, error);
}

/* Does nothing beyond the input's last frame. */
static bool render_frame(sequence *run, int32_t number, bool cut, bool saved, gobo_error *error)
{
    gobo_session *session = &run->session;
    gobo_frame_desc frame = {.size = sizeof frame, .number = number, .cut = cut};
    gobo_timestamp stamp = {0};
    if (gobo_console_interrupted())
        return gobo_error_as(error, OTHER, "interrupted before frame %d", number);
    if (session->sequence && !gobo_inputs_seek(session, number, &frame.time, &stamp, error))
        return false;
    if (has_ended(run))
        return true;
    if (run->options->turntable && session->sequence && !turn(run, number, error))
        return false;
    frame.time += run->options->time.v[0];
    if (saved)
        gobo_outputs_attach(&run->outputs,
                            gobo_session_has_folder(session) ? session->lead->number : number,
                            stamp, &frame);
    uint64_t written = run->outputs.frames_written;
    if (!gobo_trace_render(&run->trace, session, &frame, error) ||
        !gobo_outputs_check(&run->outputs, false, error))
        return false;
    bool stats_due = run->outputs.frames_written > written && number < run->last;
    return !stats_due || gobo_stats_write(session, error);
}

/* What must be rendered before a frame that is saved. Every range is a part of one sequence, which
 * begins a little before its origin, so early frames need less than their tasks' whole past. */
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
    if (!run->session.sequence)
        return (warmup){(int32_t)gobo_session_settling_frames(&run->session), INT32_MIN};
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(run->session.renderer, &past);
    int32_t frames = (int32_t)fmin(
        past.frames + ceil(past.seconds * gobo_inputs_rate(&run->session)), GOBO_LONGEST_WARMUP);
    /* A loop has no beginning: its first frame follows its last, and so gets its whole past. */
    return (warmup){frames,
                    run->origin -
                        (options->turntable ? frames : GOBO_MIN(frames, GOBO_SETTLING_FRAMES)),
                    (past.flags & GOBO_PAST_ALL) != 0};
}

/* Frames before the origin lie before the sequence, and get their whole past. */
static int32_t start_for(const sequence *run, warmup before, int32_t number)
{
    int32_t start = number - before.frames;
    return number >= run->origin && (before.from_beginning || start < before.beginning)
               ? before.beginning
               : start;
}

static bool is_done(const sequence *run, int32_t number, bool verify)
{
    return run->options->resume && gobo_outputs_exist(&run->outputs, number, verify);
}

/* The last frame as far as is known so far. */
static int32_t likely_last(const sequence *run)
{
    const gobo_source *lead = run->session.sequence ? run->session.lead : NULL;
    return lead ? GOBO_MIN(run->last, gobo_source_last(lead)) : run->last;
}

static bool check_range(const sequence *run, gobo_error *error)
{
    const gobo_source *lead = run->session.lead;
    if (!has_ended(run) || !run->options->frames.given)
        return true;
    gobo_error_as(error, BAD_VALUE, "--frames: the last frame of %s is %d", lead->path,
                  lead->number);
    if (lead->number >= run->first)
        gobo_print_log(NULL, GOBO_LOG_WARNING, error->message);
    return lead->number >= run->first;
}

/* After a gap in the frames that are wanted, the warm-up is done again. */
static bool render_wanted(sequence *run, gobo_error *error)
{
    warmup before = warmup_of(run);
    gobo_progress progress = {"frames"};
    int64_t skipped = start_for(run, before, run->first);
    bool counts_done = run->options->resume && likely_last(run) < GOBO_LAST_FRAME;
    for (int32_t number = run->first; counts_done && number <= likely_last(run); number++)
        skipped += is_done(run, number, false);

    int32_t next = INT32_MIN;
    for (int32_t wanted = run->first; wanted <= run->last && !has_ended(run); wanted++) {
        /* What earlier frames have left would keep ranges from joining. */
        if (wanted == run->origin &&
            (before.from_beginning || wanted - before.frames < before.beginning))
            next = INT32_MIN;
        if (!gobo_outputs_claim(&run->outputs, wanted, error))
            return false;
        if (!gobo_console_interrupted() && is_done(run, wanted, true))
            continue;
        int32_t start = start_for(run, before, wanted);
        bool cut = next < start;
        for (next = GOBO_MAX(next, start); next <= wanted && !has_ended(run); next++, cut = false) {
            if (!render_frame(run, next, cut, next == wanted, error))
                return false;
            int32_t last = likely_last(run);
            progress.total = last < GOBO_LAST_FRAME ? (uint64_t)GOBO_MAX(last - skipped + 1, 1) : 0;
            gobo_progress_step(&progress, next < wanted ? "warm-up frame" : "frame", next);
        }
    }
    return check_range(run, error);
}

/* A cut leaves feedback buffers as they are. They go only with a build that lacks their tasks. */
static bool forget(const sequence *run, const char *graph, gobo_error *error)
{
    gobo_renderer *renderer = run->session.renderer;
    return gobo_graph_load(renderer, GOBO_IMAGE_GRAPH, error) &&
           gobo_renderer_show(renderer, NULL, error) && gobo_renderer_build(renderer, error) &&
           gobo_graph_parse(renderer, graph, error) &&
           gobo_renderer_show(renderer, run->options->show, error);
}

/* A picture that cannot be read, or that the graph cannot be built for, is reported and left.
 * `graph` is the text of one that would remember a picture into the next, or NULL. */
static bool render_pictures(sequence *run, const char *graph, gobo_error *error)
{
    gobo_source *folder = run->session.lead;
    gobo_progress progress = {"pictures"};
    for (bool first = true; !folder->ended; first = false) {
        if (gobo_console_interrupted())
            return gobo_error_as(error, OTHER, "interrupted before %s",
                                 folder->files.items[folder->number]);
        if (graph && !first && !forget(run, graph, error))
            return false;
        if (!gobo_inputs_give(&run->session, error) ||
            !gobo_renderer_build(run->session.renderer, error)) {
            gobo_error_prepend(error, "%s: ", folder->files.items[folder->number]);
            gobo_report_failure(error);
            folder->failures++;
        } else if (!is_done(run, folder->number, true)) {
            int32_t start = -warmup_of(run).frames;
            for (int32_t number = start; number <= 0; number++)
                if (!render_frame(run, number, number == start, number == 0, error))
                    return false;
        }
        progress.total = progress.done + folder->files.count - (uint32_t)folder->number;
        gobo_progress_step(&progress, "picture", folder->number + 1);
        if (!gobo_source_seek(folder, folder->number + 1, error))
            return false;
    }
    return true;
}

static bool render_folder(sequence *run, gobo_error *error)
{
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(run->session.renderer, &past);
    if (!(past.flags & GOBO_PAST_ALL) && past.frames <= (uint32_t)warmup_of(run).frames)
        return render_pictures(run, NULL, error);
    char *graph = gobo_graph_text(run->session.renderer, error);
    bool ok = graph && render_pictures(run, graph, error);
    gobo_free(graph);
    return ok;
}

static bool claim_ahead(sequence *run, gobo_error *error)
{
    bool folder = gobo_session_has_folder(&run->session);
    int64_t last = folder ? gobo_source_last(run->session.lead)
                          : GOBO_MIN(likely_last(run), (int64_t)run->first + CLAIMED_AHEAD - 1);
    for (int32_t number = run->first; number <= last; number++)
        if (!gobo_outputs_claim(&run->outputs, number, error))
            return false;
    return true;
}

static bool render_all(sequence *run, gobo_error *error)
{
    gobo_session *session = &run->session;
    bool folder = gobo_session_has_folder(session);
    gobo_progress_say("rendering the first frame");
    bool ok = gobo_renderer_build(session->renderer, error) &&
              gobo_session_note_reads(session, error) && claim_ahead(run, error) &&
              gobo_outputs_begin(&run->outputs, run->first, error) &&
              (folder ? render_folder : render_wanted)(run, error) &&
              gobo_renderer_finish(session->renderer, error) &&
              gobo_outputs_finish(&run->outputs, error) && gobo_stats_write(session, error);
    gobo_progress_rest();
    return ok && (!folder || !session->lead->failures ||
                  gobo_error_as(error, MALFORMED, "%u of %u pictures failed; the rest are done",
                                session->lead->failures, session->lead->files.count));
}

/* Without --frames, a sequence has all the frames of its input. */
static bool choose_range(sequence *run, gobo_error *error)
{
    const gobo_numbers *frames = &run->options->frames;
    const gobo_source *lead = run->session.sequence ? run->session.lead : NULL;
    run->origin = lead ? lead->first : 0;
    run->first = frames->given ? (int32_t)frames->v[0] : run->origin;
    run->last = frames->given || !lead ? (int32_t)frames->v[1] : GOBO_LAST_FRAME;
    return !lead || run->first >= lead->first ||
           gobo_error_as(error, BAD_VALUE, "--frames: the first frame of %s is %d", lead->path,
                         lead->first);
}

/* Only a lost device, or a picture that cannot be written, ends this process's watch: anything else
 * can still be mended. `found` stands for a first poll. */
static bool watch(sequence *run, uint32_t found, gobo_error *error)
{
    if (!run->options->quiet)
        gobo_print_log(NULL, GOBO_LOG_INFO, "watching for changes; Ctrl-C ends");
    for (; !gobo_console_interrupted(); found = gobo_renderer_poll(run->session.renderer)) {
        uint32_t news = gobo_workshop_poll(run->session.workshop, run->session.renderer, found);
        if (found & (GOBO_POLL_CHANGED | GOBO_POLL_REFUSED) || news & GOBO_WORKSHOP_ADDED)
            gobo_session_checkpoint(&run->session);
        if (found & GOBO_POLL_WORN) {
            gobo_session_renew(&run->session);
            break;
        }
        if (found & GOBO_POLL_BUSY || news & GOBO_WORKSHOP_BUILDING)
            gobo_progress_say(found & GOBO_POLL_BUSY ? "trying a change" : "building the project");
        else
            gobo_progress_rest();
        if (found & GOBO_POLL_CHANGED || news & GOBO_WORKSHOP_ADDED) {
            for (uint32_t i = 0; gobo_graph_missing(run->session.renderer, i); i++)
                gobo_print_log(NULL, GOBO_LOG_WARNING,
                               gobo_graph_missing(run->session.renderer, i));
            if (gobo_session_pose_scene(&run->session, error) && render_all(run, error))
                continue;
            gobo_stats stats = {.size = sizeof stats};
            gobo_renderer_stats(run->session.renderer, &stats);
            if (stats.validation_messages || gobo_error_is_lost_device(error) ||
                !gobo_outputs_check(&run->outputs, true, error))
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
    sequence run = {.options = options};
    gobo_error error;
    gobo_console_catch_interrupts();
    /* Then even a first picture that fails can still be mended. */
    bool is_lenient =
        options->project || gobo_graph_is_kept(gobo_recovery_journal(options->recovery));
    bool ok = gobo_session_open(&run.session, options, NULL, &error) &&
              choose_range(&run, &error) && gobo_outputs_open(&run.outputs, &run.session, &error) &&
              gobo_session_build(&run.session, &error);
    if (ok)
        gobo_session_checkpoint(&run.session);
    ok = ok && (is_lenient || render_all(&run, &error)) &&
         (!options->watch || watch(&run, is_lenient ? GOBO_POLL_CHANGED : 0, &error));
    gobo_recovery_end(options->recovery, ok ? NULL : &error);
    ok &= gobo_trace_finish(&run.trace, &run.session, ok ? &error : NULL);
    gobo_session_close(&run.session);
    gobo_outputs_close(&run.outputs);
    return ok ? GOBO_EXIT_SUCCESS : gobo_report_failure(&error);
}

static int render_and_recover(const gobo_options *options)
{
    return options->watch ? gobo_session_run(options, render) : render(options);
}

int gobo_command_render(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_RENDER, argc, argv, render_and_recover);
}
