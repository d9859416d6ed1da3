#include "command/measure.h"

#include "command/json.h"
#include "command/messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRACE_BYTES = 256 << 20,
    CPU_TRACK = 1,
    GPU_TRACK = 2,
};

bool gobo_stats_write(gobo_session *session, gobo_error *error)
{
    if (!session->options->stats)
        return true;
    if (!gobo_session_claim(session, "--stats", session->options->stats, error))
        return false;
    json_t *passes = json_array();
    gobo_pass_stats pass = {.size = sizeof pass};
    for (uint32_t i = 0; gobo_renderer_pass_stats(session->renderer, i, &pass); i++)
        gobo_json_append(&passes,
                         json_pack("{so so sb sf sf so*}", "name", gobo_json_text(pass.name),
                                   "task", gobo_json_text(pass.task), "culled", pass.culled != 0,
                                   "gpu_ms", pass.gpu_ms, "cpu_ms", pass.cpu_ms, "fused_into",
                                   pass.fused_into ? gobo_json_text(pass.fused_into) : NULL));
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(session->renderer, &stats);
    /* clang-format off */
    json_t *root = json_pack("{so si si sI sI sI sf sf sf si si sf so si si si so}",
        "device", gobo_json_text(stats.device),
        "width", (int)session->width,
        "height", (int)session->height,
        "transient_bytes", (json_int_t)stats.transient_bytes,
        "peak_live_bytes", (json_int_t)stats.peak_live_bytes,
        "unaliased_bytes", (json_int_t)stats.unaliased_bytes,
        "build_ms", stats.build_ms,
        "cpu_ms", stats.cpu_ms,
        "gpu_ms", stats.gpu_ms,
        "swaps_accepted", (int)stats.swaps_accepted,
        "swaps_refused", (int)stats.swaps_refused,
        "last_swap_ms", stats.last_swap_ms,
        "last_refusal", gobo_json_text(stats.last_refusal),
        "recoveries", (int)stats.recoveries,
        "gpu_objects", (int)stats.gpu_objects,
        "validation_messages", (int)stats.validation_messages,
        "passes", passes);
    /* clang-format on */
    return gobo_json_write(session->options->stats, root, error);
}

static bool append(gobo_trace *trace, const char *text)
{
    size_t length = strlen(text);
    if (!GOBO_RESERVE(trace->text, trace->text.count + length))
        return false;
    memcpy(trace->text.items + trace->text.count, text, length);
    trace->text.count += (uint32_t)length;
    return true;
}

/* Takes `event`. */
static bool add_event(gobo_trace *trace, json_t *event)
{
    char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(14));
    bool ok = text && append(trace, trace->text.count ? ",\n" : "{\"traceEvents\":[\n") &&
              append(trace, text);
    free(text);
    json_decref(event);
    return ok;
}

static bool add_track(gobo_trace *trace, int track, const char *name)
{
    return add_event(trace, json_pack("{ss ss si si s{ss}}", "ph", "M", "name", "thread_name",
                                      "pid", 1, "tid", track, "args", "name", name));
}

static bool add_span(gobo_trace *trace, int track, const char *name, const char *task,
                     double start_ms, double duration_ms)
{
    return add_event(trace,
                     json_pack("{ss so so si si sf sf}", "ph", "X", "name", gobo_json_text(name),
                               "cat", gobo_json_text(task), "pid", 1, "tid", track, "ts",
                               (start_ms - trace->start_ms) * 1000, "dur", duration_ms * 1000));
}

/* The two clocks are not related, so the GPU's work is drawn from the moment of submission. */
static bool add_frame(gobo_trace *trace, const gobo_renderer *renderer, int32_t number,
                      double submitted_ms)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(renderer, &stats);
    double begun_ms = submitted_ms - stats.cpu_ms;
    if (!trace->text.count) {
        trace->start_ms = begun_ms;
        if (!add_track(trace, CPU_TRACK, "CPU") || !add_track(trace, GPU_TRACK, "GPU"))
            return false;
    }
    char name[32];
    snprintf(name, sizeof name, "frame %d", number);
    bool ok = add_span(trace, CPU_TRACK, name, "frame", begun_ms, stats.cpu_ms) &&
              add_span(trace, GPU_TRACK, name, "frame", submitted_ms, stats.gpu_ms);
    gobo_pass_stats pass = {.size = sizeof pass};
    for (uint32_t i = 0; ok && gobo_renderer_pass_stats(renderer, i, &pass); i++)
        ok = pass.culled ||
             (add_span(trace, CPU_TRACK, pass.name, pass.task, begun_ms + pass.cpu_start_ms,
                       pass.cpu_ms) &&
              (pass.gpu_ms <= 0 || add_span(trace, GPU_TRACK, pass.name, pass.task,
                                            submitted_ms + pass.gpu_start_ms, pass.gpu_ms)));
    return ok;
}

bool gobo_trace_render(gobo_trace *trace, const gobo_session *session, const gobo_frame_desc *frame,
                       gobo_error *error)
{
    if (!gobo_renderer_render(session->renderer, frame, error))
        return false;
    if (!session->options->trace || trace->full)
        return true;
    double submitted_ms = gobo_clock_ms();
    if (!gobo_renderer_finish(session->renderer, error))
        return false;
    uint32_t whole = trace->text.count;
    if (!add_frame(trace, session->renderer, frame->number, submitted_ms)) {
        trace->text.count = whole;
        return gobo_error_memory(error);
    }
    trace->full = trace->text.count > MOST_TRACE_BYTES;
    if (trace->full)
        gobo_print_log(NULL, GOBO_LOG_WARNING, "the trace has reached 256 MiB, and ends here");
    return true;
}

bool gobo_trace_finish(gobo_trace *trace, gobo_session *session, gobo_error *error)
{
    bool ok =
        !trace->text.count ||
        ((append(trace, "\n]}\n") || gobo_error_memory(error)) &&
         gobo_session_claim(session, "--trace", session->options->trace, error) &&
         gobo_file_write(session->options->trace, trace->text.items, trace->text.count, error));
    free(trace->text.items);
    *trace = (gobo_trace){0};
    return ok;
}
