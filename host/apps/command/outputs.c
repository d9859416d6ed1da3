#include "command/outputs.h"

#include "command/frame_name.h"
#include "command/inputs.h"
#include "command/messages.h"
#include "command/output_name.h"

#include <gobo/sdk.h>

#include <stdlib.h>

/* A file of floats holds the scene's light, and any other the picture as it is shown. */
static bool holds_light(const char *name)
{
    uint32_t format;
    return name && gobo_image_can_save(name, &format, NULL) && format == GOBO_IMAGE_RGBA32F;
}

/* Whether a picture of that frame holds the light, or with `light` false, does not. */
static bool any_holds(const gobo_outputs *outputs, int32_t number, bool light)
{
    gobo_arena arena = {0};
    bool found = false;
    for (uint32_t i = 0; !found && i < outputs->shown_count; i++)
        found = light == holds_light(gobo_output_name(outputs->session, outputs->pictures.items[i],
                                                      number, &arena));
    gobo_arena_free(&arena);
    return found;
}

static bool make_folder(gobo_session *session, const char *output, gobo_error *error)
{
    const char *folder = output;
    if (gobo_output_field(output))
        folder = gobo_arena_print(&session->arena, "%.*s",
                                  (int)(gobo_file_name_of(output) - output), output);
    return folder ? !*folder || gobo_stamp_of(folder).kind != GOBO_STAMP_MISSING ||
                        gobo_folder_make(folder, error)
                  : gobo_error_memory(error);
}

static bool add_output(gobo_outputs *outputs, const char *output, gobo_error *error)
{
    gobo_session *session = outputs->session;
    bool folder = gobo_session_has_folder(session), video = !folder && gobo_output_is_video(output);
    if (!GOBO_PUSH(*(video ? &outputs->videos : &outputs->pictures), output))
        return gobo_error_memory(error);
    if (folder)
        return make_folder(session, output, error);
    if (gobo_output_is_raw(output))
        return !gobo_console_is_terminal(stdout) ||
               gobo_error_as(error, BAD_VALUE,
                             "-o - writes raw pixels: send them to a pipe or a file");
    if (!video)
        return !session->sequence || session->options->frames.given ||
               gobo_frame_name_check(output, error);
    if (!session->sequence)
        return gobo_error_as(error, MISSING,
                             "%s needs frames: name them, as in --frames 0:299, or give --input a "
                             "video",
                             output);
    if (outputs->videos.count > GOBO_MOST_VIDEO_OUTPUTS)
        return gobo_error_as(error, LIMIT, "more than the limit of %d videos to write",
                             GOBO_MOST_VIDEO_OUTPUTS);
    return (outputs->clips = gobo_clips_load(output, error)) != NULL;
}

bool gobo_outputs_open(gobo_outputs *outputs, gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    *outputs = (gobo_outputs){.session = session};
    bool raw = false;
    for (uint32_t i = 0; i < options->outputs.count; i++) {
        if (!add_output(outputs, options->outputs.items[i], error))
            return false;
        raw |= gobo_output_is_raw(options->outputs.items[i]);
    }
    outputs->shown_count = outputs->pictures.count;
    if (!gobo_layers_open(&outputs->layers, session, error))
        return false;
    for (uint32_t i = 0; i < outputs->layers.files.count; i++) {
        const char *output = outputs->layers.files.items[i].output;
        outputs->light_has_layers |= !output;
        if (output && !add_output(outputs, output, error))
            return false;
    }
    uint32_t files = gobo_session_has_folder(session) ? session->lead->files.count : 1;
    bool light = false;
    for (uint32_t i = 0; !light && i < files; i++)
        light = any_holds(outputs, (int32_t)i, true);

    /* Raw frames must leave in order. */
    double frames = session->sequence && !options->frames.given
                        ? GOBO_LAST_FRAME
                        : options->frames.v[1] - options->frames.v[0] + files;
    double threads = raw ? 1 : GOBO_MIN(frames * outputs->pictures.count, gobo_cpu_count());
    outputs->encoder = gobo_encoder_create((uint32_t)GOBO_MAX(threads, 1), options->depth, error);
    uint32_t encoding = options->depth > 8 ? GOBO_PICTURE_LINEAR : GOBO_PICTURE_SRGB8;
    return outputs->encoder && gobo_session_guard(session, outputs->encoder, error) &&
           gobo_renderer_set_picture(session->renderer, encoding, error) &&
           gobo_renderer_set_light(session->renderer, light, error);
}

static void drop_films(gobo_outputs *outputs)
{
    for (uint32_t i = 0; outputs->clips && i < GOBO_MOST_VIDEO_OUTPUTS; i++) {
        outputs->clips->destroy(outputs->films[i]);
        outputs->films[i] = NULL;
    }
}

void gobo_outputs_close(gobo_outputs *outputs)
{
    drop_films(outputs);
    gobo_encoder_destroy(outputs->encoder);
    gobo_layers_close(&outputs->layers);
    free(outputs->pictures.items);
    free(outputs->videos.items);
    *outputs = (gobo_outputs){0};
}

/* A watched input that was replaced would be read and worked on again, without end. A slip with a
 * folder would replace all of its pictures, and --resume would take an input for a result. */
static bool claim(gobo_session *session, const char *name, uint32_t index, int32_t number,
                  gobo_error *error)
{
    bool in_place =
        !session->options->watch && !session->options->resume && !gobo_session_has_folder(session);
    gobo_claim it = {"-o", name, index, number,
                     in_place ? GOBO_REPLACES_INPUT : GOBO_REPLACES_NOTHING};
    return name ? gobo_run_files_claim(&session->files, &it, error) : gobo_error_memory(error);
}

/* ---- Videos ---- */

static bool is_translucent(const gobo_image *picture)
{
    const uint8_t *bytes = picture->pixels;
    const float *floats = picture->pixels;
    for (size_t i = 3; i < (size_t)picture->width * picture->height * 4; i += 4)
        if (picture->format == GOBO_IMAGE_RGBA8 ? bytes[i] < UINT8_MAX : floats[i] < 1)
            return true;
    return false;
}

bool gobo_outputs_begin(gobo_outputs *outputs, int32_t first, gobo_error *error)
{
    gobo_session *session = outputs->session;
    const gobo_options *options = session->options;
    const gobo_source *lead = session->lead;
    if (!outputs->videos.count && !outputs->layers.files.count)
        return true;
    /* Frames of an earlier run that failed must not reach the new films and layers. */
    gobo_renderer_finish(session->renderer, NULL);
    drop_films(outputs);
    if (!gobo_encoder_check(outputs->encoder, true, error) ||
        !gobo_layers_begin(&outputs->layers, session, error))
        return false;
    bool shows_lead = lead && lead == &session->inputs.items[0].source && !options->subject;
    gobo_film_desc desc = {
        .codec = options->codec,
        .pixel_format = options->pixel_format,
        .options = options->codec_options.items,
        .width = session->width,
        .height = session->height,
        .rate = gobo_inputs_rate(session),
        .clip = lead ? lead->clip : NULL,
        .shows_clip = shows_lead && lead->clip,
        .tone_mapped = gobo_renderer_maps_tones(session->renderer),
        .trimmed = first > 0,
        .alpha = options->transparent || (shows_lead && is_translucent(&lead->picture)),
        .deep = shows_lead && lead->picture.format == GOBO_IMAGE_RGBA32F,
        .log = gobo_print_log,
    };
    for (uint32_t i = 0; i < outputs->videos.count; i++) {
        gobo_video_format format;
        desc.path = outputs->videos.items[i];
        if (!claim(session, desc.path, outputs->pictures.count + i, 0, error) ||
            !(outputs->films[i] = outputs->clips->create(&desc, &format, error)) ||
            !gobo_renderer_set_video_output(session->renderer, i, &format, error))
            return false;
    }
    return true;
}

bool gobo_outputs_check(gobo_outputs *outputs, bool wait, gobo_error *error)
{
    for (uint32_t i = 0; i < outputs->videos.count; i++)
        if (outputs->films[i] && !outputs->clips->check(outputs->films[i], error))
            return false;
    return gobo_encoder_check(outputs->encoder, wait, error);
}

bool gobo_outputs_finish(gobo_outputs *outputs, gobo_error *error)
{
    const gobo_source *lead = outputs->session->lead;
    bool ok = gobo_outputs_check(outputs, true, error);
    for (uint32_t i = 0; ok && i < outputs->videos.count; i++)
        ok = outputs->clips->finish(outputs->films[i], lead && lead->ended, error);
    return ok;
}

/* ---- Pictures ---- */

bool gobo_outputs_claim(gobo_outputs *outputs, int32_t number, gobo_error *error)
{
    gobo_arena arena = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < outputs->pictures.count; i++) {
        const char *output = outputs->pictures.items[i];
        ok = gobo_output_is_raw(output) ||
             claim(outputs->session, gobo_output_name(outputs->session, output, number, &arena), i,
                   number, error);
    }
    gobo_arena_free(&arena);
    return ok;
}

/* Whether the file for that output has the layers that go into it. */
static bool has_layers(const gobo_outputs *outputs, uint32_t index, const char *path)
{
    for (uint32_t i = 0; i < outputs->layers.files.count; i++) {
        const gobo_layer_file *file = &outputs->layers.files.items[i];
        bool goes_here = file->output ? file->output == outputs->pictures.items[index]
                                      : index < outputs->shown_count && holds_light(path);
        if (goes_here && !gobo_channels_verify(path, &file->channels, NULL))
            return false;
    }
    return true;
}

static bool is_whole(const gobo_session *session, const char *path)
{
    gobo_image_info info = {.size = sizeof info};
    uint32_t depth = GOBO_MAX(session->options->depth, 8);
    return gobo_image_verify(path, &info, NULL) && info.width == session->width &&
           info.height == session->height && (!gobo_output_is_png(path) || info.depth == depth);
}

bool gobo_outputs_exist(const gobo_outputs *outputs, int32_t number, bool verify)
{
    gobo_arena arena = {0};
    bool exist = true;
    for (uint32_t i = 0; exist && i < outputs->pictures.count; i++) {
        const char *name =
            gobo_output_name(outputs->session, outputs->pictures.items[i], number, &arena);
        exist = name && gobo_stamp_of(name).size &&
                (!verify || (is_whole(outputs->session, name) && has_layers(outputs, i, name)));
    }
    gobo_arena_free(&arena);
    return exist;
}

/* ---- Deliveries ---- */

static void take(const gobo_delivery *delivery, bool light, const gobo_image *picture)
{
    gobo_outputs *outputs = delivery->outputs;
    gobo_arena arena = {0};
    for (uint32_t i = 0; i < outputs->shown_count && !(light && outputs->light_has_layers); i++) {
        const char *name = gobo_output_name(outputs->session, outputs->pictures.items[i],
                                            delivery->number, &arena);
        if (!name || holds_light(name) == light)
            gobo_encoder_add(outputs->encoder, name, picture);
    }
    gobo_arena_free(&arena);
    outputs->frames_written += light == delivery->light;
}

static void take_shown(void *delivery, int32_t number, const gobo_image *picture)
{
    (void)number;
    take(delivery, false, picture);
}

static void take_light(void *delivery, int32_t number, const gobo_image *picture)
{
    (void)number;
    ((gobo_delivery *)delivery)->light_picture = *picture;
    take(delivery, true, picture);
}

static void take_layers(void *user, int32_t number, const gobo_image *sources, uint32_t count)
{
    (void)number, (void)count;
    const gobo_delivery *delivery = user;
    const gobo_outputs *outputs = delivery->outputs;
    gobo_arena arena = {0};
    for (uint32_t i = 0; i < outputs->layers.files.count; i++) {
        const gobo_layer_file *file = &outputs->layers.files.items[i];
        for (uint32_t j = 0; j < (file->output ? 1 : outputs->shown_count); j++) {
            const char *name = gobo_output_name(
                outputs->session, file->output ? file->output : outputs->pictures.items[j],
                delivery->number, &arena);
            if (file->output || (delivery->light && (!name || holds_light(name))))
                gobo_layers_save(file, name, &delivery->light_picture, sources, outputs->encoder);
        }
    }
    gobo_arena_free(&arena);
}

static void take_video(void *user, int32_t number, uint32_t index, const gobo_video_frame *frame)
{
    (void)number;
    const gobo_delivery *delivery = user;
    delivery->outputs->clips->add(delivery->outputs->films[index], frame, delivery->stamp);
}

void gobo_outputs_attach(gobo_outputs *outputs, int32_t number, gobo_timestamp stamp,
                         gobo_frame_desc *frame)
{
    gobo_delivery *delivery =
        &outputs->deliveries[outputs->frames_attached++ % GOBO_COUNT(outputs->deliveries)];
    *delivery = (gobo_delivery){outputs, number, stamp, any_holds(outputs, number, true)};
    frame->picture = any_holds(outputs, number, false) ? take_shown : NULL;
    frame->light = delivery->light ? take_light : NULL;
    frame->video = outputs->videos.count ? take_video : NULL;
    frame->layers = outputs->layers.files.count ? take_layers : NULL;
    frame->picture_user = delivery;
}
