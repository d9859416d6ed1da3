/* Reading and writing video files: the table that the module lib/gobo/video.so gives the command.
 * A clip decodes, and a film encodes, on threads of its own. */
#ifndef GOBO_APPS_VIDEO_CLIPS_H
#define GOBO_APPS_VIDEO_CLIPS_H

#include <gobo/system.h>
#include <gobo/video.h>

#define GOBO_CLIPS_MODULE "lib/gobo/video" GOBO_LIBRARY_SUFFIX
#define GOBO_CLIPS_SYMBOL "gobo_clips"

typedef struct gobo_clip gobo_clip; /* a file that is read */
typedef struct gobo_film gobo_film; /* a file that is written */

/* When a frame is shown and for how long: in a clip's own units, or else in frames. */
typedef struct gobo_timestamp {
    int64_t start, length;
} gobo_timestamp;

typedef struct gobo_clip_frame {
    gobo_video_frame planes;
    gobo_timestamp stamp;
    double time;         /* seconds since the first frame */
    double pixel_aspect; /* a pixel's width over its height, in the upright picture */
    double rate, count;  /* the clip's usual frames a second, and a guess at its frames or 0 */
} gobo_clip_frame;

typedef struct gobo_film_desc {
    const char *path;
    const char *codec, *pixel_format; /* by FFmpeg's names; NULL: what suits */
    const char *const *options;       /* the encoder's, as NAME=VALUE; NULL, or ends with NULL */
    uint32_t width, height;           /* upright */
    double rate;                      /* without a clip */
    const gobo_clip *clip;            /* gives the timestamps' unit, and the sound; or NULL */
    bool shows_clip;  /* it also gives the pixel format, the colour tags and the orientation */
    bool tone_mapped; /* an HDR clip has been brought into the ordinary range */
    bool trimmed;     /* the clip's first frames are left out, so times count from the film's */
    bool alpha;       /* is wanted, if the codec has it */
    bool deep;        /* without a clip: 16 bits are wanted, if the codec is lossless */
    gobo_log_fn log;
} gobo_film_desc;

typedef struct gobo_clips_api {
    /* The clip stands at its first frame. It reads no other file. */
    gobo_clip *(*open)(const char *path, gobo_error *error);
    void (*close)(gobo_clip *clip); /* accepts NULL */
    /* Valid until the clip advances. */
    const gobo_clip_frame *(*frame)(const gobo_clip *clip);
    /* Gives the time of the next frame, or infinity if there is none. */
    bool (*peek)(gobo_clip *clip, double *time, gobo_error *error);
    /* Once `peek` has found a frame. */
    bool (*advance)(gobo_clip *clip, gobo_error *error);

    /* Says in `format` what frames it takes. */
    gobo_film *(*create)(const gobo_film_desc *desc, gobo_video_format *format, gobo_error *error);
    /* Copies the frame, and waits only while too many others do. */
    void (*add)(gobo_film *film, const gobo_video_frame *frame, gobo_timestamp stamp);
    /* False once the film has failed. */
    bool (*check)(gobo_film *film, gobo_error *error);
    /* Puts the file in place. With `all_sound`, sound that outlasts the last frame is kept. */
    bool (*finish)(gobo_film *film, bool all_sound, gobo_error *error);
    /* A film that was not finished leaves nothing. Accepts NULL. */
    void (*destroy)(gobo_film *film);
} gobo_clips_api;

#endif
