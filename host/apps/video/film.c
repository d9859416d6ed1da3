/* Writing a video file, on a thread that encodes the frames and lays the sound between them. */
#include "video/internal.h"

#include <stdlib.h>

enum {
    /* More than any encoder holds back. */
    KNOWN_STAMPS = 1024
};

struct gobo_film {
    char *path;
    gobo_new_file *file;
    AVIOContext *stream;
    AVFormatContext *output;
    AVCodecContext *encoder;
    gobo_sound *sound; /* or NULL */
    gobo_frame_queue queue;
    gobo_thread *thread;

    AVRational unit; /* of the caller's timestamps */
    int64_t origin;  /* the film's time 0, in that unit. AV_NOPTS_VALUE: that of its first frame */
    bool trimmed, all_sound;

    /* The thread's. An encoder drops the lengths of frames, and reorders them. */
    gobo_timestamp stamps[KNOWN_STAMPS];
    uint64_t sent;
};

/* ---- The thread ---- */

static bool write_sound(gobo_film *film, int64_t until, gobo_error *error)
{
    return !film->sound ||
           gobo_sound_write(film->sound, av_rescale_q(film->origin, film->unit, AV_TIME_BASE_Q),
                            film->trimmed, until, error);
}

static int64_t length_at(const gobo_film *film, int64_t start)
{
    for (uint64_t back = 1; back <= film->sent && back <= KNOWN_STAMPS; back++)
        if (film->stamps[(film->sent - back) % KNOWN_STAMPS].start == start)
            return film->stamps[(film->sent - back) % KNOWN_STAMPS].length;
    return 0;
}

/* NULL takes what the encoder still holds. */
static bool encode(gobo_film *film, const AVFrame *frame, AVPacket *packet, gobo_error *error)
{
    AVCodecContext *encoder = film->encoder;
    if (frame)
        film->stamps[film->sent++ % KNOWN_STAMPS] = (gobo_timestamp){frame->pts, frame->pkt_dts};
    if (!GOBO_AV(avcodec_send_frame(encoder, frame), UNSUPPORTED, error))
        return false;
    for (;;) {
        int result = avcodec_receive_packet(encoder, packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return true;
        if (!gobo_av_check(result, GOBO_ERROR_UNSUPPORTED, error) ||
            !write_sound(film, av_rescale_q(packet->dts, encoder->time_base, AV_TIME_BASE_Q),
                         error))
            return false;
        packet->duration = length_at(film, packet->pts);
        av_packet_rescale_ts(packet, encoder->time_base, film->output->streams[0]->time_base);
        if (!GOBO_AV(av_interleaved_write_frame(film->output, packet), UNSUPPORTED, error))
            return false;
    }
}

static bool write_all(gobo_film *film, AVPacket *packet, gobo_error *error)
{
    int64_t end = 0;
    for (const AVFrame *frame; (frame = gobo_queue_front(&film->queue, 0));) {
        if (!gobo_queue_check(&film->queue, error) || !encode(film, frame, packet, error))
            return false;
        end = av_rescale_q(av_sat_add64(frame->pts, frame->pkt_dts), film->encoder->time_base,
                           AV_TIME_BASE_Q);
        gobo_queue_pop(&film->queue);
    }
    if (!gobo_queue_check(&film->queue, error) || !encode(film, NULL, packet, error) ||
        !write_sound(film, film->all_sound ? INT64_MAX : end, error) ||
        (film->sound && !gobo_sound_flush(film->sound, error)) ||
        !GOBO_AV(av_write_trailer(film->output), UNSUPPORTED, error))
        return false;
    avio_flush(film->stream);
    return GOBO_AV(film->stream->error, SYSTEM, error);
}

static void work(void *user)
{
    gobo_film *film = user;
    gobo_error error;
    AVPacket *packet = av_packet_alloc();
    if (!(packet ? write_all(film, packet, &error) : gobo_error_memory(&error)))
        gobo_queue_end(&film->queue, &error);
    av_packet_free(&packet);
}

/* ---- The caller's side ---- */

/* To put an MP4 file's index first, where a player on the web needs it, the muxer reads back what
 * it has written. */
static int open_again(AVFormatContext *output, AVIOContext **stream, const char *url, int flags,
                      AVDictionary **options)
{
    (void)url, (void)flags, (void)options;
    const gobo_film *film = output->opaque;
    *stream = gobo_av_stream(gobo_new_file_stream(film->file), false);
    return *stream ? 0 : AVERROR(ENOMEM);
}

static int close_again(AVFormatContext *output, AVIOContext *stream)
{
    (void)output;
    gobo_av_stream_free(stream);
    return 0;
}

static bool write_header(gobo_film *film, gobo_error *error)
{
    AVFormatContext *output = film->output;
    output->pb = film->stream;
    output->opaque = film;
    output->io_open = open_again;
    output->io_close2 = close_again;
    /* Sound can start before time 0, and that must not move the frames. */
    output->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
    AVDictionary *options = NULL;
    av_dict_set(
        &options, "movflags",
        film->stream->seekable ? "faststart+write_colr" : "frag_keyframe+delay_moov+write_colr", 0);
    bool ok = GOBO_AV(avformat_write_header(output, &options), UNSUPPORTED, error);
    av_dict_free(&options);
    return ok;
}

static bool start(gobo_film *film, const gobo_film_desc *desc, gobo_video_format *format,
                  gobo_error *error)
{
    const gobo_clip *clip = desc->clip;
    const AVOutputFormat *muxer = av_guess_format(NULL, gobo_extension_of(desc->path), NULL);
    if (!GOBO_AV(avformat_alloc_output_context2(&film->output, muxer, NULL, NULL), UNSUPPORTED,
                 error) ||
        !(film->encoder = gobo_encoder_open(desc, film->output, format, error)) ||
        (clip && !(film->sound = gobo_sound_open(desc, film->output, error))))
        return false;
    film->unit = clip ? clip->unit : av_inv_q(film->encoder->framerate);
    film->trimmed = desc->trimmed;
    film->origin = clip && !desc->trimmed ? av_rescale_q(clip->origin, AV_TIME_BASE_Q, clip->unit)
                                          : AV_NOPTS_VALUE;
    if (!(film->path = av_strdup(desc->path)) ||
        !(film->stream = gobo_av_stream(gobo_new_file_stream(film->file), true)))
        return gobo_error_memory(error);
    return write_header(film, error) && gobo_queue_open(&film->queue, error) &&
           ((film->thread = gobo_thread_start(work, film)) ||
            gobo_error_as(error, SYSTEM, "cannot start a thread to encode it"));
}

gobo_film *gobo_film_create(const gobo_film_desc *desc, gobo_video_format *format,
                            gobo_error *error)
{
    gobo_av_listen();
    gobo_film *film = calloc(1, sizeof *film);
    if ((film || gobo_error_memory(error)) &&
        (film->file = gobo_new_file_open(desc->path, error)) &&
        (start(film, desc, format, error) ||
         gobo_error_prefix(error, "cannot write %s: ", desc->path)))
        return film;
    gobo_film_destroy(film);
    return NULL;
}

/* A frame's memory is used again, unless the encoder still holds it. */
static bool prepare(const AVCodecContext *encoder, AVFrame *frame)
{
    if (av_frame_is_writable(frame))
        return true;
    av_frame_unref(frame);
    frame->format = encoder->pix_fmt;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->sample_aspect_ratio = encoder->sample_aspect_ratio;
    frame->colorspace = encoder->colorspace;
    frame->color_range = encoder->color_range;
    frame->color_trc = encoder->color_trc;
    frame->color_primaries = encoder->color_primaries;
    frame->chroma_location = encoder->chroma_sample_location;
    frame->quality = encoder->global_quality;
    return av_frame_get_buffer(frame, 0) >= 0;
}

void gobo_film_add(gobo_film *film, const gobo_video_frame *planes, gobo_timestamp stamp)
{
    AVFrame *frame = gobo_queue_back(&film->queue);
    if (!frame)
        return;
    if (!prepare(film->encoder, frame) || !gobo_pixels_fill(frame, planes)) {
        gobo_error error;
        (void)gobo_error_memory(&error);
        gobo_queue_end(&film->queue, &error);
        return;
    }
    if (film->origin == AV_NOPTS_VALUE)
        film->origin = stamp.start;
    AVRational unit = film->encoder->time_base;
    frame->pts = av_rescale_q(av_sat_sub64(stamp.start, film->origin), film->unit, unit);
    frame->pkt_dts = av_rescale_q(stamp.length, film->unit, unit); /* as in a clip's frames */
    gobo_queue_push(&film->queue);
}

bool gobo_film_check(gobo_film *film, gobo_error *error)
{
    return gobo_queue_check(&film->queue, error) ||
           gobo_error_prefix(error, "cannot write %s: ", film->path);
}

static void stop(gobo_film *film, const gobo_error *failure)
{
    if (film->thread)
        gobo_queue_end(&film->queue, failure);
    gobo_thread_join(film->thread);
    film->thread = NULL;
}

bool gobo_film_finish(gobo_film *film, bool all_sound, gobo_error *error)
{
    film->all_sound = all_sound;
    stop(film, NULL);
    if (!gobo_film_check(film, error))
        return false;
    gobo_new_file *file = film->file;
    film->file = NULL;
    return gobo_new_file_close(file, true, error);
}

void gobo_film_destroy(gobo_film *film)
{
    if (!film)
        return;
    stop(film, &(gobo_error){"it was given up"});
    gobo_queue_close(&film->queue);
    gobo_sound_close(film->sound);
    avcodec_free_context(&film->encoder);
    avformat_free_context(film->output);
    gobo_av_stream_free(film->stream);
    gobo_new_file_close(film->file, false, NULL);
    av_free(film->path);
    free(film);
}
