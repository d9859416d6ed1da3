#include "command/outputs.h"

#include "command/frame_name.h"

#include <stdlib.h>
#include <string.h>

/* On the heap; NULL if memory ran out. */
static char *name_of(const gobo_options *options, uint32_t index, int32_t number)
{
    const char *output = options->outputs.items[index];
    if (options->frames.given)
        return gobo_frame_name(output, number);
    char *copy = malloc(strlen(output) + 1);
    return copy ? memcpy(copy, output, strlen(output) + 1) : NULL;
}

/* A file of floats holds the scene's light, and any other the picture as it is shown. */
static bool holds_light(const char *output)
{
    uint32_t format;
    return gobo_image_can_save(output, &format, NULL) && format == GOBO_IMAGE_RGBA32F;
}

bool gobo_outputs_open(gobo_outputs *outputs, gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    *outputs = (gobo_outputs){.session = session};
    for (uint32_t i = 0; i < options->outputs.count; i++) {
        outputs->raw |= gobo_output_is_raw(options->outputs.items[i]);
        *(holds_light(options->outputs.items[i]) ? &outputs->light : &outputs->shown) = true;
    }
    if (outputs->raw && gobo_console_is_terminal(stdout))
        return gobo_error_as(error, BAD_VALUE,
                             "-o - writes raw pixels: send them to a pipe or a file");

    /* Raw frames must leave in order. */
    double pictures = (options->frames.v[1] - options->frames.v[0] + 1) * options->outputs.count;
    uint32_t threads = outputs->raw ? 1 : (uint32_t)GOBO_MIN(pictures, gobo_cpu_count());
    outputs->encoder = gobo_encoder_create(threads, options->depth, error);
    uint32_t encoding = options->depth > 8 ? GOBO_PICTURE_LINEAR : GOBO_PICTURE_SRGB8;
    return outputs->encoder && gobo_session_guard(session, outputs->encoder, error) &&
           gobo_renderer_set_picture(session->renderer, encoding, error) &&
           gobo_renderer_set_light(session->renderer, outputs->light, error);
}

void gobo_outputs_close(gobo_outputs *outputs)
{
    gobo_encoder_destroy(outputs->encoder);
    *outputs = (gobo_outputs){0};
}

bool gobo_outputs_claim(gobo_outputs *outputs, int32_t number, gobo_error *error)
{
    const gobo_options *options = outputs->session->options;
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->outputs.count; i++) {
        if (gobo_output_is_raw(options->outputs.items[i]))
            continue;
        char *name = name_of(options, i, number);
        /* A watched input that was replaced would be read and worked on again, without end. */
        gobo_claim claim = {"-o", name, i, number,
                            options->watch ? GOBO_REPLACES_NOTHING : GOBO_REPLACES_INPUT};
        ok = name ? gobo_run_files_claim(&outputs->session->files, &claim, error)
                  : gobo_error_memory(error);
        free(name);
    }
    return ok;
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
    const gobo_options *options = outputs->session->options;
    bool exist = true;
    for (uint32_t i = 0; exist && i < options->outputs.count; i++) {
        char *name = name_of(options, i, number);
        exist = name && gobo_stamp_of(name).size && (!verify || is_whole(outputs->session, name));
        free(name);
    }
    return exist;
}

static void take(gobo_outputs *outputs, bool light, int32_t number, const gobo_image *picture)
{
    const gobo_options *options = outputs->session->options;
    for (uint32_t i = 0; i < options->outputs.count; i++) {
        if (holds_light(options->outputs.items[i]) != light)
            continue;
        char *name = name_of(options, i, number);
        gobo_encoder_add(outputs->encoder, name, picture);
        free(name);
    }
    outputs->frames_written += light == outputs->light;
}

static void take_shown(void *outputs, int32_t number, const gobo_image *picture)
{
    take(outputs, false, number, picture);
}

static void take_light(void *outputs, int32_t number, const gobo_image *picture)
{
    take(outputs, true, number, picture);
}

void gobo_outputs_attach(gobo_outputs *outputs, gobo_frame_desc *frame)
{
    frame->picture = outputs->shown ? take_shown : NULL;
    frame->light = outputs->light ? take_light : NULL;
    frame->picture_user = outputs;
}
