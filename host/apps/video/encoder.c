/* Choosing a film's encoder, pixel format and tags. */
#include "video/internal.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

enum {
    MOST_PIXEL_FORMATS = 256,
    MPEG4_FINEST_UNIT = 60000,
    RATE_PRECISION = 1001000,
};

/* FFmpeg's own defaults lose what effects add, or are very slow. A user's option of QUALITY_OPTIONS
 * replaces all of `quality`, and any other just that of its name. */
#define QUALITY_OPTIONS "crf,qp,b,lossless,global_quality"
static const struct {
    const char *encoders, *quality, *others;
} defaults[] = {
    {"libx264,libx264rgb", "crf=18", ""},
    {"libx265", "crf=20", "x265-params=log-level=error"},
    {"libvpx-vp9,libaom-av1", "crf=24:b=0", "row-mt=1:cpu-used=4"},
    {"libvpx", "crf=8:b=50M", "auto-alt-ref=0"},
    {"mpeg1video,mpeg2video,mpeg4,mjpeg", "flags=+qscale:global_quality=236", ""},
};

bool gobo_muxer_takes(const AVOutputFormat *muxer, const AVCodecParameters *stream)
{
    AVFormatContext *trial = NULL;
    avformat_alloc_output_context2(&trial, muxer, NULL, NULL);
    AVStream *added = trial ? avformat_new_stream(trial, NULL) : NULL;
    bool takes = added && avcodec_parameters_copy(added->codecpar, stream) >= 0 &&
                 avio_open_dyn_buf(&trial->pb) >= 0;
    if (takes) {
        if (stream->codec_type != AVMEDIA_TYPE_VIDEO) /* its tag is that of another kind of file */
            added->codecpar->codec_tag = 0;
        takes = avformat_write_header(trial, NULL) >= 0;
        uint8_t *bytes = NULL;
        avio_close_dyn_buf(trial->pb, &bytes);
        av_free(bytes);
    }
    avformat_free_context(trial);
    return takes;
}

static const AVCodec *find_codec(const char *name, const AVOutputFormat *muxer, gobo_error *error)
{
    name = name ? name : strcmp(muxer->name, "webm") == 0 ? "vp9" : "h264";
    gobo_suggestion nearest = {.wanted = name};
    void *state = NULL;
    const AVCodec *of_kind = NULL;
    for (const AVCodec *it; (it = av_codec_iterate(&state));) {
        if (!av_codec_is_encoder(it) || it->type != AVMEDIA_TYPE_VIDEO)
            continue;
        if (gobo_text_equal(name, it->name))
            return it;
        if (gobo_text_equal(name, avcodec_get_name(it->id)))
            of_kind = avcodec_find_encoder(it->id);
        gobo_suggestion_offer(&nearest, it->name);
    }
    if (!of_kind)
        gobo_error_as(error, UNKNOWN_NAME, "FFmpeg has no video encoder '%s'%s", name,
                      gobo_suggestion_hint(&nearest));
    return of_kind;
}

static bool read_options(const gobo_film_desc *desc, const AVCodec *codec, AVDictionary **options)
{
    bool ok = true, has_quality = false;
    for (const char *const *option = desc->options; ok && option && *option; option++) {
        size_t length = strcspn(*option, "=");
        char *name = av_strndup(*option, length);
        has_quality |= name && av_match_name(name, QUALITY_OPTIONS);
        ok = name && av_dict_set(options, name, *option + length + 1, 0) >= 0;
        av_free(name);
    }
    for (size_t i = 0; ok && i < FF_ARRAY_ELEMS(defaults); i++)
        if (av_match_name(codec->name, defaults[i].encoders))
            ok = av_dict_parse_string(options, has_quality ? "" : defaults[i].quality, "=", ":",
                                      AV_DICT_DONT_OVERWRITE) >= 0 &&
                 av_dict_parse_string(options, defaults[i].others, "=", ":",
                                      AV_DICT_DONT_OVERWRITE) >= 0;
    return ok;
}

/* ---- What the film looks like ---- */

static bool is_hdr(const gobo_look *look)
{
    return look->transfer == AVCOL_TRC_SMPTE2084 || look->transfer == AVCOL_TRC_ARIB_STD_B67;
}

static bool is_lossless(const AVCodec *codec)
{
    return !(avcodec_descriptor_get(codec->id)->props & AV_CODEC_PROP_LOSSY);
}

/* A film keeps its clip's samples where it can. Colour that was never subsampled stays whole in a
 * lossless codec, and otherwise becomes 4:2:0, which every player knows. */
static enum AVPixelFormat ideal_pixels(const gobo_look *source, const AVCodec *codec, bool alpha,
                                       bool transposed)
{
    const AVPixFmtDescriptor *given = av_pix_fmt_desc_get(source->pixels);
    bool rgb = source->matrix == AVCOL_SPC_RGB, lossless = is_lossless(codec);
    int shift[2] = {!lossless, !lossless};
    if (!rgb && given->nb_components >= 3) {
        shift[transposed] = GOBO_MIN(given->log2_chroma_w, 1);
        shift[!transposed] = GOBO_MIN(given->log2_chroma_h, 1);
    }
    int depth = gobo_pixels_depth(source->pixels), channels = alpha ? 4 : 3;
    enum AVPixelFormat ideal =
        gobo_pixels_planar(rgb && lossless, channels, depth, shift[0], shift[1]);
    return ideal != AV_PIX_FMT_NONE ? ideal : gobo_pixels_planar(false, channels, depth, 0, 0);
}

/* H.264 and HEVC cannot subsample a side of odd length. */
static bool suits(const AVCodecContext *encoder, enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(format);
    bool even = encoder->codec_id == AV_CODEC_ID_H264 || encoder->codec_id == AV_CODEC_ID_HEVC;
    return gobo_pixels_can_write(format) && !(even && (encoder->width & pixels->log2_chroma_w ||
                                                       encoder->height & pixels->log2_chroma_h));
}

static bool choose_pixels(const gobo_film_desc *desc, const AVOutputFormat *muxer,
                          AVCodecContext *encoder, enum AVPixelFormat ideal, bool alpha,
                          gobo_error *error)
{
    const AVCodec *codec = encoder->codec;
    enum AVPixelFormat named = desc->pixel_format ? av_get_pix_fmt(desc->pixel_format) : ideal;
    enum AVPixelFormat usable[MOST_PIXEL_FORMATS + 1], any[] = {named, AV_PIX_FMT_NONE};
    char names[1024] = "";
    int count = 0;
    /* QuickTime's muxer takes any raw frames, but has names only for these. */
    static const enum AVPixelFormat quicktime[] = {AV_PIX_FMT_UYVY422, AV_PIX_FMT_RGB24,
                                                   AV_PIX_FMT_ARGB, AV_PIX_FMT_NONE};
    bool raw = codec->id == AV_CODEC_ID_RAWVIDEO && av_match_name(muxer->name, "mov");
    for (const enum AVPixelFormat *it = raw               ? quicktime
                                        : codec->pix_fmts ? codec->pix_fmts
                                                          : any;
         *it != AV_PIX_FMT_NONE && count < MOST_PIXEL_FORMATS; it++) {
        if (!suits(encoder, *it))
            continue;
        av_strlcatf(names, sizeof names, " %s", av_get_pix_fmt_name(*it));
        if (!desc->pixel_format || *it == named)
            usable[count++] = *it;
    }
    usable[count] = AV_PIX_FMT_NONE;
    if (!count)
        return gobo_error_as(error, UNSUPPORTED, "%s cannot be given %s at %d x %d; it takes:%s",
                             codec->name, desc->pixel_format ? desc->pixel_format : "our frames",
                             encoder->width, encoder->height, *names ? names : " none");
    encoder->pix_fmt = avcodec_find_best_pix_fmt_of_list(usable, named, alpha, NULL);
    return true;
}

static gobo_look choose_tags(const gobo_film_desc *desc, gobo_look look, AVCodecContext *encoder)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(encoder->pix_fmt);
    look.pixels = encoder->pix_fmt;
    if (is_hdr(&look) && desc->tone_mapped) {
        look.transfer = AVCOL_TRC_BT709;
        look.primaries = AVCOL_PRI_BT709;
        look.matrix = AVCOL_SPC_BT709;
    }
    if (look.matrix == AVCOL_SPC_RGB) {
        look.matrix = look.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
        look.range = pixels->nb_components < 3 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    /* These have one matrix and range, whatever their tags say. */
    if (encoder->codec_id == AV_CODEC_ID_MJPEG || encoder->codec_id == AV_CODEC_ID_VP8)
        look.matrix = AVCOL_SPC_BT470BG;
    if (encoder->codec_id == AV_CODEC_ID_MJPEG)
        look.siting = AVCHROMA_LOC_CENTER;
    if (pixels->flags & AV_PIX_FMT_FLAG_RGB)
        look.matrix = AVCOL_SPC_RGB;
    if (pixels->flags & AV_PIX_FMT_FLAG_RGB || encoder->codec_id == AV_CODEC_ID_MJPEG ||
        av_strstart(pixels->name, "yuvj", NULL))
        look.range = AVCOL_RANGE_JPEG;
    encoder->colorspace = look.matrix;
    encoder->color_range = look.range;
    encoder->color_trc = look.transfer;
    encoder->color_primaries = look.primaries;
    encoder->chroma_sample_location =
        pixels->log2_chroma_w ? look.siting : AVCHROMA_LOC_UNSPECIFIED;
    return look;
}

/* Pixels that are not square are given the shape that keeps the picture's at its new size. */
static AVRational pixel_shape(const gobo_clip *clip, const AVCodecContext *encoder, bool transposed)
{
    AVRational shape = clip->pixel_shape;
    if (shape.num == shape.den)
        return shape;
    AVRational picture = av_mul_q(shape, (AVRational){clip->first->width, clip->first->height});
    return av_div_q(transposed ? av_inv_q(picture) : picture,
                    (AVRational){encoder->width, encoder->height});
}

static bool configure(const gobo_film_desc *desc, const AVOutputFormat *muxer,
                      AVCodecContext *encoder, gobo_look *look, gobo_error *error)
{
    const gobo_clip *clip = desc->clip;
    *look = desc->shows_clip ? clip->look
                             : (gobo_look){AV_PIX_FMT_GBRP, AVCOL_SPC_RGB,   AVCOL_RANGE_JPEG,
                                           AVCOL_TRC_BT709, AVCOL_PRI_BT709, AVCHROMA_LOC_LEFT};
    if (desc->deep && is_lossless(encoder->codec))
        look->pixels = AV_PIX_FMT_GBRP16;
    /* Only MP4 and QuickTime can say that a picture is turned. The others get it upright. */
    bool upright = look->turn && !av_match_name(muxer->name, "mp4,mov");
    bool transposed = upright && look->turn & GOBO_VIDEO_TRANSPOSE;
    if (upright) {
        look->turn = 0;
        look->siting = AVCHROMA_LOC_CENTER;
    }
    encoder->width = (int)(look->turn & GOBO_VIDEO_TRANSPOSE ? desc->height : desc->width);
    encoder->height = (int)(look->turn & GOBO_VIDEO_TRANSPOSE ? desc->width : desc->height);
    encoder->sample_aspect_ratio =
        desc->shows_clip ? pixel_shape(clip, encoder, transposed) : (AVRational){1, 1};
    encoder->framerate = clip ? clip->rate : av_d2q(desc->rate, RATE_PRECISION);
    encoder->time_base = clip ? clip->unit : av_inv_q(encoder->framerate);
    if (encoder->codec_id == AV_CODEC_ID_MPEG4 && encoder->time_base.den > MPEG4_FINEST_UNIT)
        encoder->time_base = (AVRational){1, MPEG4_FINEST_UNIT};
    encoder->thread_count = 0; /* one for each core */
    if (muxer->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    bool alpha = desc->alpha || av_pix_fmt_desc_get(look->pixels)->flags & AV_PIX_FMT_FLAG_ALPHA;
    if (!choose_pixels(desc, muxer, encoder, ideal_pixels(look, encoder->codec, alpha, transposed),
                       alpha, error))
        return false;
    *look = choose_tags(desc, *look, encoder);
    return true;
}

static bool open_codec(const gobo_film_desc *desc, AVCodecContext *encoder, gobo_error *error)
{
    const AVCodec *codec = encoder->codec; /* which a failure to open takes from `encoder` */
    AVDictionary *options = NULL;
    bool ok = read_options(desc, codec, &options) || gobo_error_memory(error);
    /* The flags of the container must outlive a user's. */
    int flags = encoder->flags;
    ok = ok &&
         GOBO_AV(av_opt_set_dict2(encoder, &options, AV_OPT_SEARCH_CHILDREN), BAD_VALUE, error);
    encoder->flags |= flags;
    const AVDictionaryEntry *unknown = av_dict_get(options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    if (ok && unknown)
        ok = gobo_error_as(error, UNKNOWN_NAME, "there is no option '%s'", unknown->key);
    av_dict_free(&options);
    return (ok && GOBO_AV(avcodec_open2(encoder, NULL, NULL), UNSUPPORTED, error)) ||
           gobo_error_prefix(error, "%s: ", codec->name);
}

static bool add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data,
                          size_t size)
{
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
    return copy && memcpy(copy, data, size);
}

/* The display that an HDR clip was mastered on, and its brightest light. */
static bool copy_hdr_data(const gobo_clip *clip, AVStream *stream)
{
    static const struct {
        enum AVFrameSideDataType of_frame;
        enum AVPacketSideDataType of_stream;
    } kinds[] = {
        {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA},
        {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL},
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kinds); i++) {
        const AVFrameSideData *found = av_frame_get_side_data(clip->first, kinds[i].of_frame);
        if (found && !add_side_data(stream, kinds[i].of_stream, found->data, found->size))
            return false;
    }
    return true;
}

static bool add_stream(const gobo_clip *clip, const gobo_look *look, const AVCodecContext *encoder,
                       AVFormatContext *output, gobo_error *error)
{
    AVStream *stream = avformat_new_stream(output, NULL);
    if (!stream || avcodec_parameters_from_context(stream->codecpar, encoder) < 0 ||
        (look->turn &&
         !add_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, clip->display, sizeof clip->display)) ||
        (is_hdr(look) && !copy_hdr_data(clip, stream)))
        return gobo_error_memory(error);
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    if (encoder->codec_id == AV_CODEC_ID_HEVC && av_match_name(output->oformat->name, "mp4,mov"))
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1'); /* which Apple's players need */
    if (encoder->codec_id == AV_CODEC_ID_RAWVIDEO &&
        !av_match_name(output->oformat->name, "mp4,mov"))
        stream->codecpar->codec_tag = avcodec_pix_fmt_to_codec_tag(encoder->pix_fmt);
    return gobo_muxer_takes(output->oformat, stream->codecpar) ||
           gobo_error_as(error, UNSUPPORTED, "such a file cannot hold %s as %s",
                         avcodec_get_name(encoder->codec_id),
                         av_get_pix_fmt_name(encoder->pix_fmt));
}

static void warn_of_loss(const gobo_film_desc *desc, const AVCodecContext *encoder,
                         const gobo_video_format *format)
{
    int depth = desc->shows_clip ? gobo_pixels_depth(desc->clip->look.pixels) : 8;
    gobo_error warning;
    gobo_error_format(&warning, "%s: %s holds %u of the clip's %d bits", desc->path,
                      encoder->codec->name, format->depth, depth);
    if ((int)format->depth < depth && !desc->pixel_format)
        desc->log(NULL, GOBO_LOG_WARNING, warning.message);
    gobo_error_format(&warning, "%s: %s holds no alpha, so the picture is laid over black",
                      desc->path, encoder->codec->name);
    if (desc->alpha && !(format->flags & GOBO_VIDEO_ALPHA) && !desc->pixel_format)
        desc->log(NULL, GOBO_LOG_WARNING, warning.message);
}

AVCodecContext *gobo_encoder_open(const gobo_film_desc *desc, AVFormatContext *output,
                                  gobo_video_format *format, gobo_error *error)
{
    const AVCodec *codec = find_codec(desc->codec, output->oformat, error);
    AVCodecContext *encoder = codec ? avcodec_alloc_context3(codec) : NULL;
    gobo_look look;
    if (codec && (encoder || gobo_error_memory(error)) &&
        configure(desc, output->oformat, encoder, &look, error) &&
        gobo_look_format(&look, format, error) && open_codec(desc, encoder, error) &&
        add_stream(desc->clip, &look, encoder, output, error)) {
        if (desc->shows_clip && desc->clip->look.matrix != AVCOL_SPC_RGB && !desc->tone_mapped)
            format->flags |= GOBO_VIDEO_UNCLAMPED;
        warn_of_loss(desc, encoder, format);
        return encoder;
    }
    avcodec_free_context(&encoder);
    return NULL;
}
