/* Between FFmpeg's pixel formats and colour tags, and those of gobo/video.h. The GPU does all the
 * arithmetic: here, samples are only moved. */
#include "video/internal.h"

#include <libavutil/csp.h>
#include <libavutil/imgutils.h>

enum {
    NOT_SAMPLES = AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT,
    NOT_WRITTEN = NOT_SAMPLES | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM,
};

static bool is_rgb(const AVPixFmtDescriptor *pixels)
{
    return pixels->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

/* These are FFmpeg's old way of saying that the range is full. */
static bool is_jpeg(const AVPixFmtDescriptor *pixels)
{
    return strncmp(pixels->name, "yuvj", 4) == 0;
}

/* Which of our planes holds one of FFmpeg's components. Alpha is the last in both. */
static int plane_of(const AVPixFmtDescriptor *pixels, int component)
{
    return pixels->nb_components == 2 && component == 1 ? 3 : component;
}

int gobo_pixels_depth(enum AVPixelFormat pixels)
{
    return GOBO_MAX(av_pix_fmt_desc_get(pixels)->comp[0].depth, 8);
}

static bool is_planar(const AVPixFmtDescriptor *pixels)
{
    bool planar = !(pixels->flags & (NOT_WRITTEN | AV_PIX_FMT_FLAG_BE));
    for (int i = 0; i < pixels->nb_components; i++) {
        const AVComponentDescriptor *it = &pixels->comp[i];
        planar &= it->depth >= 8 && it->step == (it->depth + 7) / 8 && !it->shift;
    }
    return planar;
}

enum AVPixelFormat gobo_pixels_planar(bool rgb, int channels, int depth, int shift_x, int shift_y)
{
    const AVPixFmtDescriptor *best = NULL;
    for (const AVPixFmtDescriptor *it = NULL; (it = av_pix_fmt_desc_next(it));)
        if (is_planar(it) && !is_jpeg(it) && is_rgb(it) == rgb && it->nb_components == channels &&
            it->log2_chroma_w == shift_x && it->log2_chroma_h == shift_y &&
            it->comp[0].depth >= depth && (!best || it->comp[0].depth < best->comp[0].depth))
            best = it;
    return best ? av_pix_fmt_desc_get_id(best) : AV_PIX_FMT_NONE;
}

bool gobo_pixels_can_write(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(format);
    return !(pixels->flags & NOT_WRITTEN) && pixels->comp[0].depth >= 8 &&
           pixels->log2_chroma_w <= 1 && pixels->log2_chroma_h <= 1 &&
           strncmp(pixels->name, "xyz", 3) != 0;
}

/* ---- Tags ---- */

gobo_look gobo_look_of(const AVFrame *frame, uint32_t turn)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    gobo_look look = {frame->format,
                      frame->colorspace,
                      frame->color_range,
                      frame->color_trc,
                      frame->color_primaries,
                      frame->chroma_location,
                      turn};
    bool wide = look.primaries == AVCOL_PRI_BT2020 || look.matrix == AVCOL_SPC_BT2020_NCL;
    bool high_definition = frame->width >= 1280 || frame->height > 576;
    if (is_rgb(pixels))
        look.matrix = AVCOL_SPC_RGB;
    else if (look.matrix == AVCOL_SPC_UNSPECIFIED || look.matrix == AVCOL_SPC_RESERVED ||
             look.matrix == AVCOL_SPC_RGB)
        look.matrix = wide              ? AVCOL_SPC_BT2020_NCL
                      : high_definition ? AVCOL_SPC_BT709
                                        : AVCOL_SPC_SMPTE170M;
    if (is_rgb(pixels) || is_jpeg(pixels))
        look.range = AVCOL_RANGE_JPEG;
    else if (look.range == AVCOL_RANGE_UNSPECIFIED)
        look.range = pixels->nb_components < 3 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (look.transfer == AVCOL_TRC_UNSPECIFIED || look.transfer == AVCOL_TRC_RESERVED0 ||
        look.transfer == AVCOL_TRC_RESERVED)
        look.transfer = AVCOL_TRC_BT709;
    if (!av_csp_primaries_desc_from_id(look.primaries))
        look.primaries = wide ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    if (look.siting == AVCHROMA_LOC_UNSPECIFIED)
        look.siting = is_jpeg(pixels) ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_LEFT;
    return look;
}

/* The curves of ordinary video are taken as sRGB's, as web browsers do. So a frame that is saved as
 * a picture, or given to a shader, has the numbers that it has in other programs. */
static bool find_transfer(enum AVColorTransferCharacteristic tag, uint32_t *transfer)
{
    switch (tag) {
    case AVCOL_TRC_LINEAR: *transfer = GOBO_TRANSFER_LINEAR; return true;
    case AVCOL_TRC_GAMMA22: *transfer = GOBO_TRANSFER_GAMMA22; return true;
    case AVCOL_TRC_GAMMA28: *transfer = GOBO_TRANSFER_GAMMA28; return true;
    case AVCOL_TRC_SMPTE2084: *transfer = GOBO_TRANSFER_PQ; return true;
    case AVCOL_TRC_ARIB_STD_B67: *transfer = GOBO_TRANSFER_HLG; return true;
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
    case AVCOL_TRC_SMPTE428: return false;
    default: *transfer = GOBO_TRANSFER_SRGB; return true;
    }
}

/* Only the centre stays where it is when a picture is turned, and so survives a film that cannot
 * say that it is turned. */
static uint32_t siting_flags(const gobo_look *look)
{
    bool left = look->siting == AVCHROMA_LOC_LEFT || look->siting == AVCHROMA_LOC_TOPLEFT ||
                look->siting == AVCHROMA_LOC_BOTTOMLEFT;
    bool top = look->siting == AVCHROMA_LOC_TOPLEFT || look->siting == AVCHROMA_LOC_TOP;
    return look->turn ? 0 : (left ? GOBO_VIDEO_COSITED_X : 0u) | (top ? GOBO_VIDEO_COSITED_Y : 0u);
}

bool gobo_look_format(const gobo_look *look, gobo_video_format *format, gobo_error *error)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(look->pixels);
    *format = (gobo_video_format){
        .size = sizeof *format,
        .flags = look->turn | siting_flags(look) |
                 (look->range == AVCOL_RANGE_JPEG ? GOBO_VIDEO_FULL_RANGE : 0u) |
                 (pixels->flags & AV_PIX_FMT_FLAG_ALPHA ? GOBO_VIDEO_ALPHA : 0u) |
                 (pixels->nb_components < 3 ? GOBO_VIDEO_GREY : 0u),
        .depth = (uint32_t)gobo_pixels_depth(look->pixels),
        .chroma_shift = {pixels->log2_chroma_w, pixels->log2_chroma_h},
    };
    if (!find_transfer(look->transfer, &format->transfer))
        return gobo_error_as(error, UNSUPPORTED, "Gobo does not know the transfer '%s'",
                             av_color_transfer_name(look->transfer));
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(look->matrix);
    if (!luma || look->matrix == AVCOL_SPC_YCGCO || look->matrix == AVCOL_SPC_BT2020_CL) {
        const char *name = av_color_space_name(look->matrix);
        if (look->matrix != AVCOL_SPC_RGB)
            return gobo_error_as(error, UNSUPPORTED, "Gobo does not know the matrix '%s'",
                                 name ? name : "reserved");
    } else if (look->matrix != AVCOL_SPC_RGB) {
        format->luma_red = (float)av_q2d(luma->cr);
        format->luma_blue = (float)av_q2d(luma->cb);
    }
    const AVColorPrimariesDesc *gamut = av_csp_primaries_desc_from_id(look->primaries);
    const AVCIExy points[] = {gamut->prim.r, gamut->prim.g, gamut->prim.b, gamut->wp};
    for (size_t i = 0; i < 4; i++) {
        format->primaries[2 * i] = (float)av_q2d(points[i].x);
        format->primaries[2 * i + 1] = (float)av_q2d(points[i].y);
    }
    return true;
}

/* ---- Samples ---- */

static int extent(int size, int shift, int plane)
{
    return plane == 1 || plane == 2 ? AV_CEIL_RSHIFT(size, shift) : size;
}

/* `row` has room for the frame's width. */
static void separate_component(const AVFrame *from, AVFrame *to, int component, uint16_t *row)
{
    const AVPixFmtDescriptor *packed = av_pix_fmt_desc_get(from->format);
    const AVPixFmtDescriptor *planar = av_pix_fmt_desc_get(to->format);
    bool palette = packed->flags & AV_PIX_FMT_FLAG_PAL;
    bool grey = packed->nb_components < 3 && !palette;
    int source = palette ? 0 : grey ? component == 3 : component;
    int width = extent(to->width, planar->log2_chroma_w, component);
    int plane = planar->comp[component].plane, depth = planar->comp[0].depth;
    uint32_t most = (1u << depth) - 1, given = (1u << packed->comp[source].depth) - 1;
    for (int y = 0; y < extent(to->height, planar->log2_chroma_h, component); y++) {
        uint8_t *line = to->data[plane] + (ptrdiff_t)y * to->linesize[plane];
        av_read_image_line(row, (const uint8_t **)from->data, from->linesize, packed, 0, y, source,
                           width, 0);
        for (int x = 0; palette && x < width; x++) /* its entries are 0xAARRGGBB */
            row[x] = ((const uint32_t *)from->data[1])[row[x]] >> (2 - component + 4) % 4 * 8 & 255;
        for (int x = 0; given != most && x < width; x++)
            row[x] = (uint16_t)((row[x] * most + given / 2) / given);
        if (depth > 8)
            memcpy(line, row, (size_t)width * sizeof *row);
        for (int x = 0; depth == 8 && x < width; x++)
            line[x] = (uint8_t)row[x];
    }
}

bool gobo_pixels_separate(AVFrame *frame, gobo_error *error)
{
    const AVPixFmtDescriptor *packed = av_pix_fmt_desc_get(frame->format);
    if (is_planar(packed))
        return true;
    bool alpha = packed->flags & AV_PIX_FMT_FLAG_ALPHA;
    int channels = alpha ? 4 : packed->nb_components < 3 ? 1 : 3;
    enum AVPixelFormat planar = gobo_pixels_planar(is_rgb(packed) || packed->nb_components == 2,
                                                   channels, gobo_pixels_depth(frame->format),
                                                   packed->log2_chroma_w, packed->log2_chroma_h);
    if (planar == AV_PIX_FMT_NONE || packed->flags & (NOT_SAMPLES | AV_PIX_FMT_FLAG_BITSTREAM) ||
        strncmp(packed->name, "xyz", 3) == 0)
        return gobo_error_as(error, UNSUPPORTED, "Gobo does not read the pixel format '%s'",
                             packed->name);
    AVFrame *made = av_frame_alloc();
    uint16_t *row = av_malloc_array((size_t)frame->width, sizeof *row);
    if (made) {
        made->format = planar;
        made->width = frame->width;
        made->height = frame->height;
    }
    bool ok =
        made && row && av_frame_get_buffer(made, 0) >= 0 && av_frame_copy_props(made, frame) >= 0;
    for (int i = 0; ok && i < channels; i++)
        separate_component(frame, made, i, row);
    if (ok) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, made);
    }
    av_frame_free(&made);
    av_free(row);
    return ok || gobo_error_memory(error);
}

void gobo_pixels_view(const AVFrame *frame, gobo_video_frame *view)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    for (int i = 0; i < pixels->nb_components; i++) {
        view->planes[plane_of(pixels, i)] = frame->data[pixels->comp[i].plane];
        view->strides[plane_of(pixels, i)] = frame->linesize[pixels->comp[i].plane];
    }
}

bool gobo_pixels_fill(AVFrame *frame, const gobo_video_frame *planes)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    bool planar = is_planar(pixels), wide = planes->format->depth > 8;
    uint16_t *row = av_malloc_array((size_t)frame->width, sizeof *row);
    /* FFmpeg adds each component's bits to those that are there. */
    for (int i = 0; !planar && i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        memset(frame->buf[i]->data, 0, frame->buf[i]->size);
    for (int i = 0; row && i < pixels->nb_components; i++) {
        int ours = plane_of(pixels, i), theirs = pixels->comp[i].plane;
        int width = extent(frame->width, pixels->log2_chroma_w, ours);
        for (int y = 0; y < extent(frame->height, pixels->log2_chroma_h, ours); y++) {
            const uint8_t *line = (const uint8_t *)planes->planes[ours] + y * planes->strides[ours];
            for (int x = 0; !planar && !wide && x < width; x++)
                row[x] = line[x];
            if (planar)
                memcpy(frame->data[theirs] + (ptrdiff_t)y * frame->linesize[theirs], line,
                       (size_t)width << wide);
            else
                av_write_image_line(wide ? (const uint16_t *)line : row, frame->data,
                                    frame->linesize, pixels, 0, y, i, width);
        }
    }
    av_free(row);
    return row != NULL;
}
