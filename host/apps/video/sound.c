/* The sound has a reader of its own, which the film drives. So however far apart a file keeps its
 * sound and its frames, neither piles up in memory. */
#include "video/internal.h"

#include <libavutil/avstring.h>

#include <stdlib.h>

enum {
    OPUS_RATE = 48000
};

typedef struct track {
    AVStream *to; /* NULL: it is left out */
    gobo_transcoder *transcoder;
    int64_t last, next; /* the times of the latest packet, and of its end */
} track;

struct gobo_sound {
    gobo_container container;
    AVFormatContext *output;
    GOBO_ARRAY(track) tracks; /* by the clip's streams */
    AVPacket *packet;
    bool waiting, ended; /* `packet` has been read but not written; there are no more */
};

static bool add_track(gobo_sound *sound, const gobo_film_desc *desc, AVStream *from, track *it,
                      gobo_error *error)
{
    const AVCodecParameters *kind = from->codecpar;
    bool audible = kind->codec_type == AVMEDIA_TYPE_AUDIO;
    *it = (track){.last = AV_NOPTS_VALUE};
    from->discard = AVDISCARD_ALL;
    if (audible ? kind->sample_rate <= 0 : kind->codec_type != AVMEDIA_TYPE_SUBTITLE)
        return true;
    if (!gobo_muxer_takes(sound->output->oformat, kind)) {
        gobo_error warning;
        gobo_error_format(&warning, "%s cannot hold the %s %s, so %s", desc->path,
                          avcodec_get_name(kind->codec_id), audible ? "sound" : "subtitles",
                          audible ? "it is encoded again" : "they are left out");
        desc->log(NULL, GOBO_LOG_WARNING, warning.message);
        if (!audible)
            return true;
        kind = NULL;
    }
    AVStream *to = it->to = avformat_new_stream(sound->output, NULL);
    if (!to || av_dict_copy(&to->metadata, from->metadata, 0) < 0 ||
        (kind && avcodec_parameters_copy(to->codecpar, kind) < 0))
        return gobo_error_memory(error);
    from->discard = AVDISCARD_DEFAULT;
    to->disposition = from->disposition;
    to->time_base = from->time_base;
    to->codecpar->codec_tag = 0;
    return kind || (it->transcoder = gobo_transcoder_open(from, sound->output, to, error));
}

static bool copy_chapters(const AVFormatContext *from, AVFormatContext *to)
{
    to->chapters = av_calloc(from->nb_chapters + 1, sizeof(AVChapter *));
    for (unsigned i = 0; to->chapters && i < from->nb_chapters; i++) {
        AVChapter *copy = av_memdup(from->chapters[i], sizeof *copy);
        if (!copy)
            return false;
        to->chapters[to->nb_chapters++] = copy;
        copy->metadata = NULL;
        if (av_dict_copy(&copy->metadata, from->chapters[i]->metadata, 0) < 0)
            return false;
    }
    return to->chapters != NULL;
}

/* That of the film's first frame, or NULL. Some files have it with the video, and some with all. */
static const char *timecode_of(const gobo_film_desc *desc)
{
    const gobo_clip *clip = desc->clip;
    const AVDictionaryEntry *found = av_dict_get(clip->stream->metadata, "timecode", NULL, 0);
    found = found ? found : av_dict_get(clip->container.format->metadata, "timecode", NULL, 0);
    return found && !desc->trimmed ? found->value : NULL;
}

static bool start(gobo_sound *sound, const gobo_film_desc *desc, gobo_error *error)
{
    if (!gobo_container_open(&sound->container, desc->clip->path, error))
        return gobo_error_prefix(error, "%s: ", desc->clip->path);
    const AVFormatContext *from = sound->container.format;
    if (!(sound->packet = av_packet_alloc()) || !GOBO_RESERVE(sound->tracks, from->nb_streams) ||
        av_dict_copy(&sound->output->metadata, from->metadata, 0) < 0 ||
        av_dict_set(&sound->output->metadata, "timecode", timecode_of(desc), 0) < 0 ||
        (!desc->trimmed && !copy_chapters(from, sound->output)))
        return gobo_error_memory(error);
    for (unsigned i = 0; i < from->nb_streams; i++)
        if (!add_track(sound, desc, from->streams[i], &sound->tracks.items[sound->tracks.count++],
                       error))
            return false;
    sound->ended = sound->output->nb_streams == 1;
    return true;
}

gobo_sound *gobo_sound_open(const gobo_film_desc *desc, AVFormatContext *output, gobo_error *error)
{
    gobo_sound *sound = calloc(1, sizeof *sound);
    if (sound)
        sound->output = output;
    if (sound ? start(sound, desc, error) : gobo_error_memory(error))
        return sound;
    gobo_sound_close(sound);
    return NULL;
}

void gobo_sound_close(gobo_sound *sound)
{
    if (!sound)
        return;
    for (uint32_t i = 0; i < sound->tracks.count; i++)
        gobo_transcoder_close(sound->tracks.items[i].transcoder);
    free(sound->tracks.items);
    av_packet_free(&sound->packet);
    gobo_container_close(&sound->container);
    free(sound);
}

/* Reads the next packet of a track, and gives it its time in the film. Damage ends the sound: if
 * the film gets that far, it is the clip that reports it. */
static void read_packet(gobo_sound *sound, int64_t origin)
{
    AVPacket *packet = sound->packet;
    av_packet_unref(packet);
    sound->ended = av_read_frame(sound->container.format, packet) < 0;
    uint32_t index = (uint32_t)packet->stream_index;
    if (sound->ended || index >= sound->tracks.count || !sound->tracks.items[index].to)
        return;
    track *it = &sound->tracks.items[index];
    const AVStream *from = sound->container.format->streams[index];
    bool audible = from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    int64_t start =
        av_sat_sub64(packet->pts, av_rescale_q(origin, AV_TIME_BASE_Q, from->time_base));
    if (packet->pts == AV_NOPTS_VALUE || start < av_sat_add64(it->last, audible))
        start = it->next;
    packet->pts = packet->dts = it->last = start;
    packet->time_base = from->time_base;
    it->next = av_sat_add64(start, GOBO_MAX(packet->duration, 1));
    sound->waiting = true;
}

int gobo_sound_put(AVFormatContext *output, const AVStream *stream, AVPacket *packet,
                   AVRational unit)
{
    const AVCodecParameters *kind = stream->codecpar;
    /* Before FFmpeg 6, Matroska's muxer states Opus's delay, but does not add it to the times. */
    if (LIBAVFORMAT_VERSION_MAJOR < 60 && kind->codec_id == AV_CODEC_ID_OPUS &&
        av_match_name(output->oformat->name, "matroska,webm"))
        packet->pts = packet->dts = av_sat_add64(
            packet->pts, av_rescale_q(kind->initial_padding, (AVRational){1, OPUS_RATE}, unit));
    av_packet_rescale_ts(packet, unit, stream->time_base);
    packet->stream_index = stream->index;
    return av_interleaved_write_frame(output, packet);
}

bool gobo_sound_write(gobo_sound *sound, int64_t origin, bool cut, int64_t until, gobo_error *error)
{
    AVPacket *packet = sound->packet;
    while (!sound->ended) {
        if (!sound->waiting) {
            read_packet(sound, origin);
            continue;
        }
        if (av_rescale_q(packet->pts, packet->time_base, AV_TIME_BASE_Q) >= until)
            break;
        sound->waiting = false;
        const track *it = &sound->tracks.items[packet->stream_index];
        if (cut && packet->pts < 0)
            continue;
        if (it->transcoder) {
            if (!gobo_transcoder_write(it->transcoder, packet, error))
                return false;
            continue;
        }
        if (!GOBO_AV(gobo_sound_put(sound->output, it->to, packet, packet->time_base), UNSUPPORTED,
                     error))
            return false;
    }
    return true;
}

bool gobo_sound_flush(gobo_sound *sound, gobo_error *error)
{
    for (uint32_t i = 0; i < sound->tracks.count; i++)
        if (sound->tracks.items[i].transcoder &&
            !gobo_transcoder_write(sound->tracks.items[i].transcoder, NULL, error))
            return false;
    return true;
}
