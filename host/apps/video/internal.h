/* What the files of the video module share. */
#ifndef GOBO_APPS_VIDEO_INTERNAL_H
#define GOBO_APPS_VIDEO_INTERNAL_H

#include "video/clips.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>

/* ---- module.c ---- */

/* Keeps FFmpeg from printing, and forgets this thread's last complaint. */
void gobo_av_listen(void);
/* The first error that FFmpeg has logged on this thread since then, or "". */
const char *gobo_av_complaint(void);
/* True unless `result` is one of FFmpeg's errors. Its code is `code` if the system did not fail. */
bool gobo_av_check(int result, uint32_t code, gobo_error *error);
#define GOBO_AV(call, code, error) (gobo_av_listen(), gobo_av_check(call, GOBO_ERROR_##code, error))

/* ---- files.c: FFmpeg opens no file itself ---- */

/* Reads or writes `stream`, which it does not own, from a position of its own. */
AVIOContext *gobo_av_stream(FILE *stream, bool writes);
void gobo_av_stream_free(AVIOContext *stream); /* accepts NULL */

typedef struct gobo_container {
    FILE *file;
    AVIOContext *stream;
    AVFormatContext *format;
} gobo_container;

/* Close it even if this fails. The message has no path. */
bool gobo_container_open(gobo_container *container, const char *path, gobo_error *error);
void gobo_container_close(gobo_container *container);

/* ---- queue.c: frames on their way from one thread to another ---- */

enum {
    GOBO_QUEUED_FRAMES = 8
};

typedef struct gobo_frame_queue {
    AVFrame *frames[GOBO_QUEUED_FRAMES];
    gobo_lock *lock; /* guards what follows */
    uint64_t pushed, popped;
    bool ended, failed;
    gobo_error error;
} gobo_frame_queue;

/* Close it even if this fails. */
bool gobo_queue_open(gobo_frame_queue *queue, gobo_error *error);
void gobo_queue_close(gobo_frame_queue *queue);
/* Waits for a frame to fill, which holds what it held last. NULL once the queue has ended. */
AVFrame *gobo_queue_back(gobo_frame_queue *queue);
void gobo_queue_push(gobo_frame_queue *queue);
/* Waits for the frame that many after the first. NULL if the queue has ended without one. */
AVFrame *gobo_queue_front(gobo_frame_queue *queue, uint32_t after);
void gobo_queue_pop(gobo_frame_queue *queue);
/* From either side. `failure` may be NULL. */
void gobo_queue_end(gobo_frame_queue *queue, const gobo_error *failure);
bool gobo_queue_check(gobo_frame_queue *queue, gobo_error *error);

/* ---- pixels.c ---- */

/* What a stream's samples mean. Nothing in it is unspecified. */
typedef struct gobo_look {
    enum AVPixelFormat pixels;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorPrimaries primaries;
    enum AVChromaLocation siting;
    uint32_t turn; /* GOBO_VIDEO_MIRROR_* and GOBO_VIDEO_TRANSPOSE */
} gobo_look;

/* Fills in what the frame leaves unsaid, as players do. */
gobo_look gobo_look_of(const AVFrame *frame, uint32_t turn);
/* All of `format` but its width and height. */
bool gobo_look_format(const gobo_look *look, gobo_video_format *format, gobo_error *error);
/* The format with a plane for each channel, or the next deeper one. AV_PIX_FMT_NONE if none. */
enum AVPixelFormat gobo_pixels_planar(bool rgb, int channels, int depth, int shift_x, int shift_y);
int gobo_pixels_depth(enum AVPixelFormat pixels);
bool gobo_pixels_can_write(enum AVPixelFormat pixels);
/* Gives a frame a plane for each channel, if it has not that already. */
bool gobo_pixels_separate(AVFrame *frame, gobo_error *error);
/* Points at the planes of such a frame. */
void gobo_pixels_view(const AVFrame *frame, gobo_video_frame *view);
/* Copies planes into a frame of any format that can be written. */
bool gobo_pixels_fill(AVFrame *frame, const gobo_video_frame *planes);

/* ---- clip.c ---- */

struct gobo_clip {
    char *path;
    gobo_container container;
    gobo_frame_queue queue;
    gobo_thread *thread;

    /* Of the stream and its first frame. They do not change. */
    AVStream *stream;
    AVRational unit, rate, pixel_shape;
    int64_t origin;           /* in AV_TIME_BASE: what a film takes off all times */
    int64_t first_stamp, end; /* `end` is far below 0 if the file does not say */
    int64_t count;
    double seconds;
    int32_t display[9];
    uint32_t turn;
    gobo_look look;
    AVFrame *first; /* without pixels */

    /* The decoding thread's. */
    AVCodecContext *decoder;
    int64_t decoded;
    gobo_timestamp last;

    gobo_clip_frame frame;
    gobo_video_format format;
};

gobo_clip *gobo_clip_open(const char *path, gobo_error *error);
void gobo_clip_close(gobo_clip *clip);
const gobo_clip_frame *gobo_clip_present(const gobo_clip *clip);
bool gobo_clip_peek(gobo_clip *clip, double *time, gobo_error *error);
bool gobo_clip_advance(gobo_clip *clip, gobo_error *error);
AVCodecContext *gobo_decoder_open(const AVStream *stream, gobo_error *error);

/* ---- encoder.c ---- */

/* Opens the encoder that `desc` asks for, and adds its stream to `output` as the first. */
AVCodecContext *gobo_encoder_open(const gobo_film_desc *desc, AVFormatContext *output,
                                  gobo_video_format *format, gobo_error *error);
/* Whether such a file can hold such a stream. */
bool gobo_muxer_takes(const AVOutputFormat *muxer, const AVCodecParameters *stream);

/* ---- sound.c: a clip's sound and subtitles, on their way into a film ---- */

typedef struct gobo_sound gobo_sound;

/* Adds their streams to `output`. */
gobo_sound *gobo_sound_open(const gobo_film_desc *desc, AVFormatContext *output, gobo_error *error);
void gobo_sound_close(gobo_sound *sound); /* accepts NULL */
/* Writes what starts before `until` in the film. The film's time 0 is the clip's `origin`, and with
 * `cut`, what comes before it is left out. Times are in AV_TIME_BASE. */
bool gobo_sound_write(gobo_sound *sound, int64_t origin, bool cut, int64_t until,
                      gobo_error *error);
bool gobo_sound_flush(gobo_sound *sound, gobo_error *error);

/* Writes a packet whose times are in `unit`. Returns one of FFmpeg's errors, or 0. */
int gobo_sound_put(AVFormatContext *output, const AVStream *stream, AVPacket *packet,
                   AVRational unit);

/* ---- transcode.c: for sound that a film cannot hold as it is ---- */

typedef struct gobo_transcoder gobo_transcoder;

/* Describes the new sound in `to`. */
gobo_transcoder *gobo_transcoder_open(const AVStream *from, AVFormatContext *output, AVStream *to,
                                      gobo_error *error);
void gobo_transcoder_close(gobo_transcoder *it); /* accepts NULL */
/* NULL ends the sound. */
bool gobo_transcoder_write(gobo_transcoder *it, const AVPacket *packet, gobo_error *error);

/* ---- film.c ---- */

gobo_film *gobo_film_create(const gobo_film_desc *desc, gobo_video_format *format,
                            gobo_error *error);
void gobo_film_add(gobo_film *film, const gobo_video_frame *planes, gobo_timestamp stamp);
bool gobo_film_check(gobo_film *film, gobo_error *error);
bool gobo_film_finish(gobo_film *film, bool all_sound, gobo_error *error);
void gobo_film_destroy(gobo_film *film);

#endif
