/* A video file is data. FFmpeg gets the bytes of the one file that the user named, in a format that
 * holds its own frames, and no means to open another file or the network. */
#include "video/internal.h"

#include <libavutil/avstring.h>

#include <errno.h>

enum {
    BUFFER_BYTES = 256 << 10
};

#define CONTAINERS                                                                                 \
    "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,nut,rm,dv,ivf,yuv4mpegpipe,gif,h264,hevc,obu,"   \
    "av1,m4v,mpegvideo"

typedef struct cursor {
    FILE *stream;
    long position; /* negative: the stream cannot seek */
} cursor;

static int transfer(cursor *at, uint8_t *bytes, int size, bool writes)
{
    if (at->position >= 0 && fseek(at->stream, at->position, SEEK_SET) != 0)
        return AVERROR(errno);
    size_t count = writes ? fwrite(bytes, 1, (size_t)size, at->stream)
                          : fread(bytes, 1, (size_t)size, at->stream);
    if (ferror(at->stream))
        return AVERROR(errno);
    at->position += at->position < 0 ? 0 : (long)count;
    return count ? (int)count : AVERROR_EOF;
}

static int read_bytes(void *at, uint8_t *bytes, int size)
{
    return transfer(at, bytes, size, false);
}

#if LIBAVFORMAT_VERSION_MAJOR < 61
static int write_bytes(void *at, uint8_t *bytes, int size)
#else
static int write_bytes(void *at, const uint8_t *bytes, int size)
#endif
{
    return transfer(at, (uint8_t *)bytes, size, true);
}

static int64_t seek(void *user, int64_t offset, int whence)
{
    cursor *at = user;
    if (whence == AVSEEK_SIZE)
        return fseek(at->stream, 0, SEEK_END) == 0 ? ftell(at->stream) : AVERROR(errno);
    return whence == SEEK_SET && offset >= 0 ? (at->position = offset) : AVERROR(EINVAL);
}

AVIOContext *gobo_av_stream(FILE *stream, bool writes)
{
    cursor *at = av_malloc(sizeof *at);
    unsigned char *buffer = av_malloc(BUFFER_BYTES);
    bool seeks = ftell(stream) >= 0;
    AVIOContext *made = at && buffer
                            ? avio_alloc_context(buffer, BUFFER_BYTES, writes, at, read_bytes,
                                                 write_bytes, seeks ? seek : NULL)
                            : NULL;
    if (made) {
        *at = (cursor){stream, seeks ? 0 : -1};
    } else {
        av_free(at);
        av_free(buffer);
    }
    return made;
}

void gobo_av_stream_free(AVIOContext *stream)
{
    if (!stream)
        return;
    av_free(stream->opaque);
    av_free(stream->buffer);
    avio_context_free(&stream);
}

static int refuse(AVFormatContext *format, AVIOContext **stream, const char *url, int flags,
                  AVDictionary **options)
{
    (void)format, (void)stream, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

static const AVInputFormat *recognise(AVIOContext *stream, const char *path, gobo_error *error)
{
    const AVInputFormat *kind = NULL;
    if (av_probe_input_buffer2(stream, &kind, gobo_extension_of(path), NULL, 0, 0) < 0)
        gobo_error_as(error, UNSUPPORTED, "not a video");
    else if (av_match_name(kind->name, "concat,hls,dash,imf,sdp"))
        gobo_error_as(error, NOT_ALLOWED,
                      "a playlist (%s), and a video may not open other files or the network",
                      kind->name);
    else if (av_match_list(kind->name, CONTAINERS, ',') <= 0)
        gobo_error_as(error, UNSUPPORTED, "not a video that Gobo reads, but %s",
                      kind->long_name ? kind->long_name : kind->name);
    else
        return kind;
    return NULL;
}

bool gobo_container_open(gobo_container *container, const char *path, gobo_error *error)
{
    gobo_av_listen();
    *container = (gobo_container){fopen(path, "rbe")};
    if (!container->file)
        return gobo_error_errno(error, errno, "cannot open it");
    if (!(container->stream = gobo_av_stream(container->file, false)))
        return gobo_error_memory(error);
    const AVInputFormat *kind = recognise(container->stream, path, error);
    if (!kind)
        return false;
    AVFormatContext *format = container->format = avformat_alloc_context();
    if (!format || !(format->protocol_whitelist = av_strdup("none")))
        return gobo_error_memory(error);
    format->pb = container->stream;
    format->io_open = refuse;
    return (GOBO_AV(avformat_open_input(&container->format, "", kind, NULL), MALFORMED, error) &&
            GOBO_AV(avformat_find_stream_info(format, NULL), MALFORMED, error)) ||
           gobo_error_prefix(error, "damaged or cut short: ");
}

void gobo_container_close(gobo_container *container)
{
    avformat_close_input(&container->format);
    gobo_av_stream_free(container->stream);
    if (container->file)
        fclose(container->file);
}
