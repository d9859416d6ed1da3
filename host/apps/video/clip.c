/* Reading a video's frames, a few ahead of the one that is wanted. */
#include "video/internal.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_SIDE = 16384,
    FALLBACK_RATE = 25,
};

/* Matroska keeps the alpha of VP8 and VP9 beside their frames, where only libvpx looks for it. */
static const AVCodec *find_decoder(const AVStream *stream)
{
    enum AVCodecID id = stream->codecpar->codec_id;
    if (av_dict_get(stream->metadata, "alpha_mode", NULL, 0) &&
        (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return avcodec_find_decoder(id);
}

AVCodecContext *gobo_decoder_open(const AVStream *stream, gobo_error *error)
{
    const AVCodec *codec = find_decoder(stream);
    AVCodecContext *decoder = codec ? avcodec_alloc_context3(codec) : NULL;
    if (!codec) {
        gobo_error_as(error, UNSUPPORTED, "FFmpeg has no decoder for '%s'",
                      avcodec_get_name(stream->codecpar->codec_id));
    } else if (!decoder || avcodec_parameters_to_context(decoder, stream->codecpar) < 0) {
        (void)gobo_error_memory(error);
    } else {
        decoder->pkt_timebase = stream->time_base;
        decoder->thread_count = 0; /* one for each core */
        decoder->max_pixels = (int64_t)LONGEST_SIDE * LONGEST_SIDE;
        if (GOBO_AV(avcodec_open2(decoder, codec, NULL), MALFORMED, error))
            return decoder;
    }
    avcodec_free_context(&decoder);
    return NULL;
}

/* ---- The decoding thread ---- */

/* A frame with no time, or one that goes back, follows the frame before it. Its length travels in
 * pkt_dts, as FFmpeg's versions disagree on the member for it. */
static void stamp(gobo_clip *clip, AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR < 58
    int64_t length = frame->pkt_duration;
#else
    int64_t length = frame->duration;
#endif
    int64_t start = frame->best_effort_timestamp;
    if (start == AV_NOPTS_VALUE || (clip->decoded && start <= clip->last.start))
        start = av_sat_add64(clip->last.start, clip->last.length);
    if (length <= 0)
        length = GOBO_MAX(av_rescale_q(1, av_inv_q(clip->rate), clip->unit), 1);
    clip->last = (gobo_timestamp){frame->pts = start, frame->pkt_dts = length};
    clip->decoded++;
}

/* Gives the decoder the next packet, or tells it that there are no more. Some demuxers only log
 * that a file is cut short. */
static bool feed(gobo_clip *clip, AVPacket *packet, gobo_error *error)
{
    int result;
    do {
        av_packet_unref(packet);
        gobo_av_listen();
        result = av_read_frame(clip->container.format, packet);
    } while (result >= 0 && (packet->stream_index != clip->stream->index || !packet->size));
    if (result == AVERROR_EOF && !*gobo_av_complaint())
        result = avcodec_send_packet(clip->decoder, NULL);
    else if (result >= 0)
        result = avcodec_send_packet(clip->decoder, packet);
    /* A recording can begin with frames whose key frame it lacks. */
    return (result == AVERROR_INVALIDDATA && packet->size && !clip->decoded) ||
           gobo_av_check(result, GOBO_ERROR_MALFORMED, error);
}

static bool decode_all(gobo_clip *clip, AVPacket *packet, gobo_error *error)
{
    for (AVFrame *frame; (frame = gobo_queue_back(&clip->queue));) {
        gobo_av_listen();
        int result = avcodec_receive_frame(clip->decoder, frame);
        if (result == AVERROR_EOF)
            break;
        if (result == AVERROR_INVALIDDATA && !clip->decoded)
            continue;
        if (result == AVERROR(EAGAIN) ? !feed(clip, packet, error)
                                      : !gobo_av_check(result, GOBO_ERROR_MALFORMED, error))
            return gobo_error_prefix(
                error, "damaged or cut short after %lld frames: ", (long long)clip->decoded);
        if (result < 0)
            continue;
        stamp(clip, frame);
        if (!gobo_pixels_separate(frame, error))
            return false;
        gobo_queue_push(&clip->queue);
    }
    return true;
}

static void decode(void *user)
{
    gobo_clip *clip = user;
    gobo_error error;
    AVPacket *packet = av_packet_alloc();
    bool ok = packet ? decode_all(clip, packet, &error) : gobo_error_memory(&error);
    gobo_queue_end(&clip->queue, ok ? NULL : &error);
    av_packet_free(&packet);
}

/* ---- The caller's thread ---- */

/* The matrix takes (x, y) to (m0 x + m3 y, m1 x + m4 y). Other angles go to the nearest right one.
 */
static uint32_t turn_of(const int32_t *matrix)
{
    bool transposed = llabs(matrix[1]) > llabs(matrix[0]);
    return (transposed ? GOBO_VIDEO_TRANSPOSE : 0u) |
           (matrix[transposed ? 1 : 0] < 0 ? GOBO_VIDEO_MIRROR_X : 0u) |
           (matrix[transposed ? 3 : 4] < 0 ? GOBO_VIDEO_MIRROR_Y : 0u);
}

static bool choose_stream(gobo_clip *clip, gobo_error *error)
{
    AVFormatContext *format = clip->container.format;
    int index = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0)
        return gobo_error_as(error, WRONG_KIND, "it holds no video");
    for (unsigned i = 0; i < format->nb_streams; i++)
        format->streams[i]->discard = (int)i == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    AVStream *stream = clip->stream = format->streams[index];
    clip->unit = stream->time_base;
    clip->rate = av_guess_frame_rate(format, stream, NULL);
    if (clip->rate.num <= 0 || clip->rate.den <= 0)
        clip->rate = (AVRational){FALLBACK_RATE, 1};
    clip->count = stream->nb_frames;
    bool stated = format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    clip->end = stated ? av_sat_add64(stream->start_time, stream->duration) : AV_NOPTS_VALUE;
    clip->seconds = (double)GOBO_MAX(format->duration, 0) / AV_TIME_BASE;
    /* A broadcast's clock starts anywhere. */
    if (format->iformat->flags & AVFMT_TS_DISCONT && format->start_time != AV_NOPTS_VALUE)
        clip->origin = format->start_time;
    clip->pixel_shape = av_guess_sample_aspect_ratio(format, stream, NULL);
    if (clip->pixel_shape.num <= 0)
        clip->pixel_shape = (AVRational){1, 1};
    size_t size = 0;
    const uint8_t *display = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
    if (size >= sizeof clip->display)
        clip->turn = turn_of(memcpy(clip->display, display, sizeof clip->display));
    return (clip->decoder = gobo_decoder_open(stream, error)) != NULL;
}

static double time_of(const gobo_clip *clip, const AVFrame *frame)
{
    return (double)av_sat_sub64(frame->pts, clip->first_stamp) * av_q2d(clip->unit);
}

/* A file's own lengths can be those of the order of decoding, so they are the last resort. */
static int64_t length_of(gobo_clip *clip, const AVFrame *frame)
{
    const AVFrame *next = gobo_queue_front(&clip->queue, 1);
    int64_t end = next ? next->pts : clip->end;
    return end > frame->pts ? av_sat_sub64(end, frame->pts) : frame->pkt_dts;
}

static bool present(gobo_clip *clip, const AVFrame *frame, gobo_error *error)
{
    gobo_look look = gobo_look_of(frame, clip->turn);
    if (!gobo_look_format(&look, &clip->format, error))
        return false;
    clip->format.width = (uint32_t)frame->width;
    clip->format.height = (uint32_t)frame->height;
    double shape = av_q2d(clip->pixel_shape), time = time_of(clip, frame);
    double pace = time > 1 ? (double)clip->queue.popped / time : av_q2d(clip->rate);
    clip->frame = (gobo_clip_frame){
        .planes = {.size = sizeof(gobo_video_frame), .format = &clip->format},
        .stamp = {frame->pts, length_of(clip, frame)},
        .time = time,
        .pixel_aspect = clip->turn & GOBO_VIDEO_TRANSPOSE ? 1 / shape : shape,
        .rate = av_q2d(clip->rate),
        .count = clip->count > 0 ? (double)clip->count : clip->seconds * pace,
    };
    gobo_pixels_view(frame, &clip->frame.planes);
    return true;
}

static bool start(gobo_clip *clip, const char *path, gobo_error *error)
{
    if (!(clip->path = av_strdup(path)) || !(clip->first = av_frame_alloc()))
        return gobo_error_memory(error);
    if (!gobo_container_open(&clip->container, path, error) || !choose_stream(clip, error) ||
        !gobo_queue_open(&clip->queue, error))
        return false;
    if (!(clip->thread = gobo_thread_start(decode, clip)))
        return gobo_error_as(error, SYSTEM, "cannot start a thread to decode it");
    const AVFrame *first = gobo_queue_front(&clip->queue, 0);
    if (!first)
        return gobo_queue_check(&clip->queue, error) &&
               gobo_error_as(error, MALFORMED, "it has no frame that can be decoded");
    clip->first_stamp = first->pts;
    clip->look = gobo_look_of(first, clip->turn);
    clip->first->width = first->width;
    clip->first->height = first->height;
    return GOBO_AV(av_frame_copy_props(clip->first, first), MEMORY, error) &&
           present(clip, first, error);
}

gobo_clip *gobo_clip_open(const char *path, gobo_error *error)
{
    gobo_clip *clip = calloc(1, sizeof *clip);
    if (clip ? start(clip, path, error) : gobo_error_memory(error))
        return clip;
    gobo_error_prepend(error, "%s: ", path);
    gobo_clip_close(clip);
    return NULL;
}

void gobo_clip_close(gobo_clip *clip)
{
    if (!clip)
        return;
    if (clip->thread)
        gobo_queue_end(&clip->queue, NULL);
    gobo_thread_join(clip->thread);
    gobo_queue_close(&clip->queue);
    avcodec_free_context(&clip->decoder);
    gobo_container_close(&clip->container);
    av_frame_free(&clip->first);
    av_free(clip->path);
    free(clip);
}

const gobo_clip_frame *gobo_clip_present(const gobo_clip *clip)
{
    return &clip->frame;
}

bool gobo_clip_peek(gobo_clip *clip, double *time, gobo_error *error)
{
    const AVFrame *next = gobo_queue_front(&clip->queue, 1);
    *time = next ? time_of(clip, next) : INFINITY;
    return next || gobo_queue_check(&clip->queue, error) ||
           gobo_error_prefix(error, "%s: ", clip->path);
}

bool gobo_clip_advance(gobo_clip *clip, gobo_error *error)
{
    gobo_queue_pop(&clip->queue);
    return present(clip, gobo_queue_front(&clip->queue, 0), error) ||
           gobo_error_prefix(error, "%s: ", clip->path);
}
