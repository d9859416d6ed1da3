#include "command/source.h"

#include "command/frame_name.h"
#include "command/listing.h"
#include "command/messages.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_SIDE = 16384
};

/* Matroska rounds times to milliseconds. */
#define SLACK_SECONDS 0.001

const gobo_clips_api *gobo_clips_load(const char *path, gobo_error *error)
{
#ifdef _WIN32
    gobo_error_as(error, UNSUPPORTED,
                  "%s: this build of Gobo has no FFmpeg, and so no video files; use numbered "
                  "pictures, or pipe raw frames from and to ffmpeg",
                  path);
    return NULL;
#else
    gobo_arena arena = {0};
    const char *module = gobo_path_installed(&arena, GOBO_CLIPS_MODULE);
    const gobo_clips_api *clips = module || gobo_error_memory(error)
                                      ? gobo_library_symbol(module, GOBO_CLIPS_SYMBOL, error)
                                      : NULL;
    if (!clips)
        gobo_error_prepend(error, "%s: video needs FFmpeg's libraries: ", path);
    gobo_arena_free(&arena);
    return clips;
#endif
}

/* ---- Going on ---- */

static bool seek_file(gobo_source *source, int32_t number, gobo_error *error)
{
    int32_t last = gobo_source_last(source);
    source->ended = number > last;
    number = source->kind == GOBO_SOURCE_FOLDER ? number : GOBO_MIN(number, last);
    for (; number > source->number && number <= last; source->ended = ++number > last) {
        gobo_image_free(&source->picture);
        source->number = number;
        source->fresh = gobo_decoder_take(source->decoder, (uint32_t)(number - source->first),
                                          &source->picture, error);
        if (source->fresh || source->kind != GOBO_SOURCE_FOLDER)
            return source->fresh;
        gobo_report_failure(error);
        source->failures++;
    }
    return true;
}

static bool read_raw(gobo_source *source, gobo_error *error)
{
    const gobo_image *frame = &source->picture;
    size_t bytes = (size_t)frame->width * frame->height * 4, got;
    if (!gobo_console_read(frame->pixels, bytes, &got, error))
        return false;
    if (gobo_console_interrupted())
        return gobo_error_as(error, OTHER, "interrupted before frame %d", source->number + 1);
    if (got && got < bytes)
        return gobo_error_as(error, MALFORMED,
                             "standard input ends within frame %d, after %zu of the %zu bytes of "
                             "%ux%u RGBA8",
                             source->number + 1, got, bytes, frame->width, frame->height);
    source->ended = !got;
    return true;
}

/* Takes the next frame of a stream, unless that comes after `seconds`. */
static bool step(gobo_source *source, double seconds, bool *stepped, gobo_error *error)
{
    double time = -INFINITY;
    if (!(source->clip ? source->clips->peek(source->clip, &time, error) : read_raw(source, error)))
        return false;
    source->ended |= time == INFINITY;
    *stepped = !source->ended && time <= seconds;
    source->number += *stepped;
    source->fresh |= *stepped;
    return !*stepped || !source->clip || source->clips->advance(source->clip, error);
}

static bool go_on(gobo_source *source, int32_t number, double seconds, gobo_error *error)
{
    if (source->decoder)
        return seek_file(source, number, error);
    bool stepped = source->kind != GOBO_SOURCE_PICTURE;
    while (stepped && !source->ended && source->number < number) {
        if (gobo_console_interrupted())
            return gobo_error_as(error, OTHER, "interrupted before frame %d", source->number + 1);
        if (!step(source, seconds, &stepped, error))
            return false;
    }
    return true;
}

bool gobo_source_seek(gobo_source *source, int32_t number, gobo_error *error)
{
    return go_on(source, number, INFINITY, error);
}

bool gobo_source_follow(gobo_source *source, double seconds, double rate, gobo_error *error)
{
    seconds += fmin(SLACK_SECONDS, 0.5 / rate);
    double number = source->clip ? GOBO_LAST_FRAME : source->first + floor(fmax(seconds, 0) * rate);
    return go_on(source, (int32_t)fmin(number, GOBO_LAST_FRAME), seconds, error);
}

/* ---- Opening ---- */

static bool open_files(gobo_source *source, int32_t wanted, gobo_error *error)
{
    source->number = source->first - 1;
    source->decoder = gobo_decoder_create(source->files.items, source->files.count, error);
    return source->decoder && seek_file(source, wanted, error) &&
           (!source->ended ||
            gobo_error_as(error, MALFORMED, "none of the pictures in %s can be read",
                          source->path));
}

static bool open_raw(gobo_source *source, const gobo_options *options, gobo_error *error)
{
    const double *size = options->input_size.given ? options->input_size.v : options->size.v;
    if (size[0] > LONGEST_SIDE || size[1] > LONGEST_SIDE)
        return gobo_error_as(error, LIMIT, "a side of a raw frame has at most %d pixels",
                             LONGEST_SIDE);
    if (gobo_console_is_terminal(stdin))
        return gobo_error_as(error, BAD_VALUE, "- reads raw pixels: send them through a pipe");
    source->picture = (gobo_image){(uint32_t)size[0], (uint32_t)size[1], GOBO_IMAGE_RGBA8,
                                   .pixels = malloc((size_t)(size[0] * size[1]) * 4)};
    source->number = -1;
    return (source->picture.pixels || gobo_error_memory(error)) &&
           gobo_source_seek(source, 0, error) &&
           (!source->ended || gobo_error_as(error, MALFORMED, "standard input holds no frame"));
}

static bool open_clip(gobo_source *source, gobo_error *error)
{
    source->clips = gobo_clips_load(source->path, error);
    source->clip = source->clips ? source->clips->open(source->path, error) : NULL;
    source->kind = source->clip ? GOBO_SOURCE_CLIP : GOBO_SOURCE_PICTURE;
    return source->clip != NULL;
}

/* The content decides, but the name says what to try first, and which failure to report. */
static bool open_file(gobo_source *source, gobo_error *error)
{
    const char *path = source->path;
    bool is_file = gobo_stamp_of(path).kind == GOBO_STAMP_FILE;
    if (is_file && gobo_name_is_video(path))
        return open_clip(source, error) || (gobo_error_code(error) == GOBO_ERROR_UNSUPPORTED &&
                                            gobo_image_import(path, &source->picture, NULL));
    if (gobo_image_import(path, &source->picture, error))
        return true;
    gobo_error why;
    bool may_be_video = is_file && !gobo_name_is_picture(path) &&
                        (gobo_error_code(error) == GOBO_ERROR_UNSUPPORTED ||
                         gobo_error_code(error) == GOBO_ERROR_LIMIT);
    return may_be_video &&
           (open_clip(source, &why) ||
            (gobo_error_code(&why) != GOBO_ERROR_UNSUPPORTED && gobo_error_copy(error, &why)));
}

bool gobo_source_open(gobo_source *source, const char *path, const gobo_options *options,
                      const gobo_numbers *range, gobo_error *error)
{
    *source = (gobo_source){.path = path, .fresh = true};
    uint64_t kind = gobo_stamp_of(path).kind;
    if (gobo_output_is_raw(path)) {
        source->kind = GOBO_SOURCE_RAW;
        return open_raw(source, options, error);
    }
    if (kind == GOBO_STAMP_FOLDER) {
        source->kind = GOBO_SOURCE_FOLDER;
        return gobo_list_pictures(path, options->quiet, &source->arena, &source->files, error) &&
               open_files(source, 0, error);
    }
    if (kind == GOBO_STAMP_MISSING && gobo_frame_name_fields(path)) {
        source->kind = GOBO_SOURCE_NUMBERED;
        return gobo_list_numbered(path, range, &source->arena, &source->files, &source->first,
                                  error) &&
               open_files(source, source->first, error);
    }
    return open_file(source, error);
}

void gobo_source_close(gobo_source *source)
{
    if (source->clip)
        source->clips->close(source->clip);
    gobo_decoder_destroy(source->decoder);
    if (source->kind == GOBO_SOURCE_RAW)
        free(source->picture.pixels);
    else
        gobo_image_free(&source->picture);
    free(source->files.items);
    gobo_arena_free(&source->arena);
    *source = (gobo_source){0};
}

/* ---- The frame that it holds ---- */

bool gobo_source_give(const gobo_source *source, gobo_renderer *renderer, const char *name,
                      gobo_error *error)
{
    if (source->clip)
        return gobo_renderer_set_video_input(renderer, name,
                                             &source->clips->frame(source->clip)->planes, error);
    return gobo_renderer_set_input(renderer, name, &source->picture, error);
}

void gobo_source_size(const gobo_source *source, bool square, uint32_t *width, uint32_t *height)
{
    *width = source->picture.width;
    *height = source->picture.height;
    if (!source->clip)
        return;
    const gobo_clip_frame *frame = source->clips->frame(source->clip);
    const gobo_video_format *format = frame->planes.format;
    bool turned = format->flags & GOBO_VIDEO_TRANSPOSE;
    double shape = square ? frame->pixel_aspect : 1;
    *width = (uint32_t)fmin((turned ? format->height : format->width) * fmax(shape, 1) + 0.5, 1e9);
    *height = (uint32_t)fmin((turned ? format->width : format->height) / fmin(shape, 1) + 0.5, 1e9);
}

int32_t gobo_source_last(const gobo_source *source)
{
    if (source->decoder)
        return source->first + (int32_t)source->files.count - 1;
    double count = source->clip ? source->clips->frame(source->clip)->count : 0;
    return count >= 1 && count < GOBO_LAST_FRAME ? GOBO_MAX((int32_t)(count - 0.5), source->number)
                                                 : GOBO_LAST_FRAME;
}
