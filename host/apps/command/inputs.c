#include "command/inputs.h"

#include "command/frame_name.h"

#include <gobo/watch.h>

enum {
    DEFAULT_FPS = 30
};

static bool any_output(const gobo_options *options, bool (*is)(const char *output))
{
    for (uint32_t i = 0; i < options->outputs.count; i++)
        if (is(options->outputs.items[i]))
            return true;
    return false;
}

static bool takes_frames(const char *output)
{
    return gobo_output_is_raw(output) || gobo_output_is_video(output) ||
           gobo_frame_name_fields(output);
}

static bool open_input(gobo_session *session, gobo_session_input *input, const char *argument,
                       gobo_error *error)
{
    const gobo_options *options = session->options;
    const char *path = gobo_input_path(argument);
    input->session = session;
    input->name = path == argument ? GOBO_IMAGE_TEXTURE
                                   : gobo_arena_print(&session->arena, "%.*s",
                                                      (int)(path - argument - 1), argument);
    gobo_source *source = &input->source;
    if (!gobo_source_open(source, path, options,
                          !session->lead && options->frames.given ? &options->frames : NULL, error))
        return false;
    bool noted = input->name && gobo_run_files_read(&session->files, path, true);
    for (uint32_t i = 0; noted && i < source->files.count; i++)
        noted = gobo_run_files_read(&session->files, source->files.items[i], true);
    if (!noted)
        return gobo_error_memory(error);
    if (source->kind == GOBO_SOURCE_PICTURE)
        return true;
    if (options->watch && options->command == GOBO_COMMAND_RENDER)
        return gobo_error_as(error, BAD_VALUE, "--watch follows single pictures, which %s is not",
                             path);
    if (session->lead &&
        (source->kind == GOBO_SOURCE_FOLDER || session->lead->kind == GOBO_SOURCE_FOLDER))
        return gobo_error_as(error, BAD_VALUE, "a folder can go only with single pictures");
    session->lead = session->lead ? session->lead : source;
    return true;
}

double gobo_inputs_rate(const gobo_session *session)
{
    const gobo_source *lead = session->lead;
    if (session->options->fps.given)
        return session->options->fps.v[0];
    return lead && lead->clip ? lead->clips->frame(lead->clip)->rate : DEFAULT_FPS;
}

static bool follow(gobo_session *session, const gobo_source *except, double seconds,
                   gobo_error *error)
{
    for (uint32_t i = 0; i < session->inputs.count; i++) {
        gobo_source *source = &session->inputs.items[i].source;
        if (source != except && source->kind > GOBO_SOURCE_FOLDER &&
            !gobo_source_follow(source, seconds, gobo_inputs_rate(session), error))
            return false;
    }
    return true;
}

static bool open_all(gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    if (options->inputs.count && !GOBO_RESERVE(session->inputs, options->inputs.count))
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < options->inputs.count; i++)
        if (!open_input(session, &session->inputs.items[session->inputs.count++],
                        options->inputs.items[i], error))
            return false;
    const gobo_source *lead = session->lead;
    session->sequence = options->frames.given || (lead && lead->kind != GOBO_SOURCE_FOLDER &&
                                                  any_output(options, takes_frames));
    if (lead && lead->clip && options->fps.given)
        return gobo_error_as(error, BAD_VALUE,
                             "the frames of %s keep their own times, so --fps cannot go with it",
                             lead->path);
    return session->sequence || follow(session, NULL, options->time.v[0], error);
}

bool gobo_inputs_open(gobo_session *session, gobo_error *error)
{
    return open_all(session, error) || gobo_error_prefix(error, "--input: ");
}

/* The first input is what the graph `image` works on, and can give the output's size. A video keeps
 * the shape of its pixels, which a picture cannot. */
static bool give(gobo_session_input *input, bool sizes, gobo_error *error)
{
    gobo_session *session = input->session;
    gobo_source *source = &input->source;
    bool first = input == session->inputs.items;
    bool renamed = first && gobo_text_equal(session->graph, GOBO_IMAGE_GRAPH) &&
                   !gobo_text_equal(input->name, GOBO_IMAGE_TEXTURE);
    bool ok = gobo_source_give(source, session->renderer, input->name, error) &&
              (!renamed || gobo_source_give(source, session->renderer, GOBO_IMAGE_TEXTURE, error));
    if (ok && first && sizes && session->sized_by_input) {
        gobo_source_size(source, !any_output(session->options, gobo_output_is_video),
                         &session->width, &session->height);
        ok = gobo_renderer_set_size(session->renderer, session->width, session->height, error);
    }
    source->fresh = false;
    if (source->kind == GOBO_SOURCE_PICTURE)
        gobo_image_free(&source->picture);
    return ok;
}

static bool reload(void *user, const char *path, gobo_error *error)
{
    gobo_session_input *input = user;
    return (gobo_image_import(path, &input->source.picture, error) && give(input, true, error)) ||
           gobo_error_prefix(error, "--input: ");
}

bool gobo_inputs_start(gobo_session *session, gobo_error *error)
{
    for (uint32_t i = 0; i < session->inputs.count; i++) {
        gobo_session_input *input = &session->inputs.items[i];
        if (!give(input, true, error) ||
            (input->source.kind == GOBO_SOURCE_PICTURE &&
             !gobo_renderer_watch(session->renderer, input->source.path, reload, input, error)))
            return gobo_error_prefix(error, "--input: ");
    }
    return true;
}

bool gobo_inputs_give(gobo_session *session, gobo_error *error)
{
    for (uint32_t i = 0; i < session->inputs.count; i++) {
        gobo_session_input *input = &session->inputs.items[i];
        if (input->source.fresh && !give(input, !session->sequence, error))
            return false;
    }
    return true;
}

bool gobo_inputs_seek(gobo_session *session, int32_t number, double *time, gobo_timestamp *stamp,
                      gobo_error *error)
{
    gobo_source *lead = session->lead;
    double rate = gobo_inputs_rate(session);
    *time = number / rate;
    *stamp = (gobo_timestamp){number, 1};
    if (!lead)
        return true;
    if (!gobo_source_seek(lead, number, error))
        return false;
    if (lead->clip && number >= 0) {
        *time = lead->clips->frame(lead->clip)->time;
        *stamp = lead->clips->frame(lead->clip)->stamp;
    }
    return lead->ended || (follow(session, lead, *time - lead->first / rate, error) &&
                           gobo_inputs_give(session, error));
}
