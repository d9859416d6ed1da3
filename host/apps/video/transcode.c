/* Encoding sound again: as Opus for WebM, and otherwise as AAC. */
#include "video/internal.h"

#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>

#include <stdlib.h>

enum {
    SAMPLE_RATE = 48000,
    CHANNEL_BIT_RATE = 96000,
    MOST_CHANNELS = 8,
};

/* Opus has one order for each number of channels, which is not always FFmpeg's usual one. */
static const uint64_t layouts[MOST_CHANNELS] = {
    AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
    AV_CH_LAYOUT_QUAD,    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
    AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1};

struct gobo_transcoder {
    AVFormatContext *output;
    AVStream *stream;
    AVCodecContext *decoder, *encoder;
    SwrContext *resampler;
    AVAudioFifo *samples; /* that wait for a whole frame of the encoder's */
    AVFrame *decoded, *frame;
    AVPacket *packet;
    int64_t next; /* the time of the first of them */
};

static bool start(gobo_transcoder *it, const AVStream *from, gobo_error *error)
{
    bool webm = strcmp(it->output->oformat->name, "webm") == 0;
    const AVCodec *codec = avcodec_find_encoder(webm ? AV_CODEC_ID_OPUS : AV_CODEC_ID_AAC);
    if (!codec)
        return gobo_error_as(error, UNSUPPORTED, "FFmpeg has no encoder for the sound");
    if (!(it->decoder = gobo_decoder_open(from, error)))
        return false;
    int channels = av_clip(it->decoder->ch_layout.nb_channels, 1, MOST_CHANNELS);
    AVCodecContext *encoder = it->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !(it->resampler = swr_alloc()) || !(it->decoded = av_frame_alloc()) ||
        !(it->frame = av_frame_alloc()) || !(it->packet = av_packet_alloc()) ||
        !(it->samples = av_audio_fifo_alloc(codec->sample_fmts[0], channels, 1)))
        return gobo_error_memory(error);
    av_channel_layout_from_mask(&encoder->ch_layout, layouts[channels - 1]);
    encoder->sample_fmt = codec->sample_fmts[0];
    encoder->sample_rate = SAMPLE_RATE;
    encoder->time_base = it->stream->time_base = (AVRational){1, SAMPLE_RATE};
    encoder->bit_rate = (int64_t)CHANNEL_BIT_RATE * channels;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return GOBO_AV(avcodec_open2(encoder, codec, NULL), UNSUPPORTED, error) &&
           GOBO_AV(avcodec_parameters_from_context(it->stream->codecpar, encoder), MEMORY, error);
}

gobo_transcoder *gobo_transcoder_open(const AVStream *from, AVFormatContext *output, AVStream *to,
                                      gobo_error *error)
{
    gobo_transcoder *it = calloc(1, sizeof *it);
    if (it)
        *it = (gobo_transcoder){output, to, .next = AV_NOPTS_VALUE};
    if (it ? start(it, from, error) : gobo_error_memory(error))
        return it;
    gobo_error_prepend(error, "the sound: ");
    gobo_transcoder_close(it);
    return NULL;
}

void gobo_transcoder_close(gobo_transcoder *it)
{
    if (!it)
        return;
    avcodec_free_context(&it->decoder);
    avcodec_free_context(&it->encoder);
    swr_free(&it->resampler);
    av_audio_fifo_free(it->samples);
    av_frame_free(&it->decoded);
    av_frame_free(&it->frame);
    av_packet_free(&it->packet);
    free(it);
}

/* The functions below return one of FFmpeg's errors, or a number that is not negative. */

static int reset_frame(gobo_transcoder *it)
{
    av_frame_unref(it->frame);
    it->frame->format = it->encoder->sample_fmt;
    it->frame->sample_rate = SAMPLE_RATE;
    return av_channel_layout_copy(&it->frame->ch_layout, &it->encoder->ch_layout);
}

/* NULL takes what the resampler still holds. */
static int resample(gobo_transcoder *it, AVFrame *decoded)
{
    if (decoded && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
    if (decoded && it->next == AV_NOPTS_VALUE)
        it->next = av_rescale_q(GOBO_MAX(decoded->pts, 0), it->decoder->pkt_timebase,
                                it->encoder->time_base);
    int result = reset_frame(it);
    result = result < 0 ? result : swr_convert_frame(it->resampler, it->frame, decoded);
    if (result == AVERROR_INPUT_CHANGED) {
        swr_close(it->resampler);
        result = swr_convert_frame(it->resampler, it->frame, decoded);
    }
    return result < 0 ? result
                      : av_audio_fifo_write(it->samples, (void **)it->frame->extended_data,
                                            it->frame->nb_samples);
}

static int encode(gobo_transcoder *it, const AVFrame *frame)
{
    int result = avcodec_send_frame(it->encoder, frame);
    while (result >= 0 && (result = avcodec_receive_packet(it->encoder, it->packet)) >= 0)
        result = gobo_sound_put(it->output, it->stream, it->packet, it->encoder->time_base);
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

static int encode_waiting(gobo_transcoder *it, int least)
{
    int result = 0;
    while (result >= 0 && av_audio_fifo_size(it->samples) >= least) {
        result = reset_frame(it);
        it->frame->nb_samples = GOBO_MIN(av_audio_fifo_size(it->samples), it->encoder->frame_size);
        it->frame->pts = it->next;
        it->next += it->frame->nb_samples;
        if (result >= 0 && (result = av_frame_get_buffer(it->frame, 0)) >= 0) {
            av_audio_fifo_read(it->samples, (void **)it->frame->extended_data,
                               it->frame->nb_samples);
            result = encode(it, it->frame);
        }
    }
    return result;
}

static int transcode(gobo_transcoder *it, const AVPacket *packet)
{
    int result = avcodec_send_packet(it->decoder, packet);
    while (result >= 0 && (result = avcodec_receive_frame(it->decoder, it->decoded)) >= 0)
        result = resample(it, it->decoded);
    if (result == AVERROR(EAGAIN))
        return encode_waiting(it, it->encoder->frame_size);
    if (result != AVERROR_EOF)
        return result;
    result = swr_is_initialized(it->resampler) ? resample(it, NULL) : 0;
    result = result < 0 ? result : encode_waiting(it, 1);
    return result < 0 ? result : encode(it, NULL);
}

bool gobo_transcoder_write(gobo_transcoder *it, const AVPacket *packet, gobo_error *error)
{
    return GOBO_AV(transcode(it, packet), MALFORMED, error) ||
           gobo_error_prefix(error, "the sound: ");
}
