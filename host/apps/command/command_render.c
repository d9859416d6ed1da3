/* gobo render. A still is a sequence of one frame in which time stands still. */
#include "apps/command/commands.h"
#include "apps/command/encoder.h"
#include "apps/command/frame_name.h"
#include "apps/command/measure.h"
#include "apps/command/messages.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "base/thread.h"
#include <gobo/system.h>

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_FPS = 30,
    POLL_MS = 20,
    BUSY_POLL_MS = 2,
    STATUS_MS = 100,
};

typedef struct sequence {
    const gobo_options *options;
    gobo_session session;
    gobo_encoder *encoder;
    gobo_trace trace;
    int32_t first, last;
    bool stats_due;
} sequence;

typedef struct progress {
    uint64_t done, total; /* warm-up frames included */
    double start_ms, shown_ms;
} progress;

static char *name_of(const gobo_options *options, int32_t number)
{
    return options->frames.given ? gobo_frame_name(options->output, number)
                                 : gobo_text_copy(options->output);
}

static bool is_wanted(const sequence *run, int32_t number)
{
    char *name = run->options->resume ? name_of(run->options, number) : NULL;
    bool exists = name && gobo_stamp_of(name).size > 0;
    free(name);
    return !exists;
}

static void take_picture(void *user, int32_t number, const gobo_image *picture)
{
    sequence *run = user;
    char *name = name_of(run->options, number);
    gobo_encoder_add(run->encoder, name, picture);
    free(name);
    run->stats_due = true;
}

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

static bool render_frame(sequence *run, int32_t number, bool cut, bool saved, gobo_error *error)
{
    const gobo_options *options = run->options;
    double fps = options->fps.given ? options->fps.v[0] : DEFAULT_FPS;
    gobo_frame_desc frame = {
        .size = sizeof frame,
        .number = number,
        .time = options->time.v[0] + (options->frames.given ? number / fps : 0),
        .picture = saved ? take_picture : NULL,
        .picture_user = run,
        .cut = cut,
    };
    if (gobo_console_interrupted())
        return gobo_error_set(error, "interrupted before frame %d", number);
    if (!gobo_trace_render(&run->trace, &run->session, &frame, error) ||
        !gobo_encoder_check(run->encoder, false, error))
        return false;
    bool due = run->stats_due && number < run->last;
    run->stats_due = false;
    return !due || gobo_stats_write(&run->session, error);
}

/* Each wanted frame follows at least `warmup` others, so after a gap history settles again. */
static bool render_wanted(sequence *run, int32_t warmup, gobo_error *error)
{
    progress state = {.total = (uint64_t)warmup + (uint64_t)(run->last - run->first) + 1};
    for (int32_t number = run->first; run->options->resume && number <= run->last; number++)
        state.total -= !is_wanted(run, number);

    int32_t next = INT32_MIN;
    for (int32_t wanted = run->first; wanted <= run->last; wanted++) {
        if (!is_wanted(run, wanted))
            continue;
        bool cut = next < wanted - warmup;
        for (next = GOBO_MAX(next, wanted - warmup); next <= wanted; next++, cut = false) {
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
    const gobo_numbers *given = &run->options->warmup;
    gobo_renderer *renderer = run->session.renderer;
    if (!gobo_renderer_build(renderer, error))
        return false;
    int32_t warmup = given->given                       ? (int32_t)given->v[0]
                     : gobo_graph_has_history(renderer) ? GOBO_USUAL_WARMUP
                                                        : 0;
    bool ok = render_wanted(run, warmup, error) && gobo_renderer_finish(renderer, error) &&
              gobo_encoder_check(run->encoder, true, error) &&
              gobo_stats_write(&run->session, error);
    run->stats_due = false;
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
            if (stats.validation_messages || !gobo_encoder_check(run->encoder, true, error))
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

/* Says now what would otherwise fail only after the rendering. Accepts NULL. */
static bool check_folder(const char *path, gobo_error *error)
{
    if (!path)
        return true;
    char *folder = gobo_folder_of(path);
    bool ok =
        folder ? gobo_stamp_of(folder).kind == GOBO_STAMP_FOLDER ||
                     gobo_error_set(error, "cannot write %s: there is no folder %s", path, folder)
               : gobo_error_memory(error);
    free(folder);
    return ok;
}

static bool prepare(sequence *run, gobo_error *error)
{
    const gobo_options *options = run->options;
    bool raw = strcmp(options->output, "-") == 0;
    if (raw && gobo_console_is_terminal(stdout))
        return gobo_error_set(error, "-o - writes raw pixels: send them to a pipe or a file");
    char *first = name_of(options, run->first);
    bool ok = check_folder(first, error) && check_folder(options->stats, error) &&
              check_folder(options->trace, error);
    free(first);

    uint32_t format = GOBO_IMAGE_RGBA8;
    if (!ok || (!raw && !gobo_image_can_save(options->output, &format, error)) ||
        !gobo_session_open(&run->session, options, NULL, error))
        return false;
    if (!gobo_renderer_set_picture(
            run->session.renderer,
            format == GOBO_IMAGE_RGBA8 ? GOBO_PICTURE_SRGB8 : GOBO_PICTURE_LINEAR, error))
        return false;
    run->encoder =
        gobo_encoder_create(raw || run->first == run->last ? 1 : gobo_cpu_count(), error);
    return run->encoder && gobo_session_build(&run->session, error);
}

static int render(const gobo_options *options)
{
    sequence run = {.options = options,
                    .first = (int32_t)options->frames.v[0],
                    .last = (int32_t)options->frames.v[1]};
    gobo_error error;
    gobo_console_catch_interrupts();
    bool ok = prepare(&run, &error) && render_all(&run, &error) &&
              (!options->watch || watch(&run, &error));
    ok &= gobo_trace_finish(&run.trace, options, ok ? &error : NULL);
    gobo_session_close(&run.session);
    gobo_encoder_destroy(run.encoder);
    return ok ? GOBO_EXIT_SUCCESS : gobo_report_failure(&error);
}

int gobo_command_render(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_RENDER, argc, argv, render);
}
