/* JPEG, by libjpeg-turbo. It reports an error by a jump, so the functions that call it own nothing.
 */
#include "media/raster.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    QUALITY = 95,
    SCAN_LIMIT = 500, /* each scan costs a pass over the picture, and real files have about ten */
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2
};

typedef struct handler {
    struct jpeg_error_mgr manager; /* first, so that libjpeg's pointer leads here */
    jmp_buf escape;
    gobo_error *error;
} handler;

static void fail(j_common_ptr codec)
{
    handler *it = (handler *)codec->err;
    char message[JMSG_LENGTH_MAX];
    it->manager.format_message(codec, message);
    if (it->manager.msg_code == JERR_OUT_OF_MEMORY)
        gobo_error_memory(it->error);
    else
        gobo_error_as(it->error, MALFORMED, "%s", message);
    longjmp(it->escape, 1);
}

/* Cameras and exporters leave stray bytes that only earn a warning, but a missing end is a loss. */
static void note_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER))
        fail(codec);
    codec->err->num_warnings += level < 0;
}

static struct jpeg_error_mgr *prepare_handler(handler *it, gobo_error *error)
{
    jpeg_std_error(&it->manager);
    it->manager.error_exit = fail;
    it->manager.emit_message = note_message;
    it->error = error;
    return &it->manager;
}

/* ---- Reading ---- */

static void limit_scans(j_common_ptr codec)
{
    handler *it = (handler *)codec->err;
    if (((j_decompress_ptr)codec)->input_scan_number > SCAN_LIMIT) {
        gobo_error_as(it->error, LIMIT, "more than the limit of %d scans", SCAN_LIMIT);
        longjmp(it->escape, 1);
    }
}

static void read_tags(j_decompress_ptr decoder, gobo_raster_tags *tags)
{
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length > 4 &&
            !memcmp(marker->data, "Exif", 4) &&
            !gobo_tags_read_exif(tags, marker->data, marker->data_length))
            ERREXIT1(decoder, JERR_OUT_OF_MEMORY, 0);
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(decoder, &profile, &size)) {
        tags->profile = profile;
        tags->profile_size = size;
    }
}

static void read_pixels(j_decompress_ptr decoder, gobo_raster *raster)
{
    decoder->out_color_space = raster->inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < raster->height)
        jpeg_read_scanlines(decoder, &(JSAMPROW){gobo_raster_row(raster, decoder->output_scanline)},
                            1);
    jpeg_finish_decompress(decoder);
    raster->flawed = decoder->err->num_warnings > 0;
}

static bool read_jpeg(j_decompress_ptr decoder, struct jpeg_progress_mgr *progress,
                      const gobo_bytes *file, gobo_raster *raster)
{
    if (setjmp(((handler *)decoder->err)->escape))
        return false;
    jpeg_create_decompress(decoder);
    decoder->progress = progress;
    jpeg_mem_src(decoder, file->data, (unsigned long)file->size);
    jpeg_save_markers(decoder, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(decoder, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(decoder, TRUE);
    if (!raster->pixels) {
        *raster = (gobo_raster){decoder->image_width, decoder->image_height, 8,
                                .grey = decoder->num_components == 1,
                                .inks = decoder->out_color_space == JCS_CMYK};
        return true;
    }
    read_tags(decoder, &raster->tags);
    read_pixels(decoder, raster);
    return true;
}

bool gobo_jpeg_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    handler errors;
    struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
    struct jpeg_decompress_struct decoder = {.err = prepare_handler(&errors, error)};
    bool done = read_jpeg(&decoder, &progress, &file, raster);
    jpeg_destroy_decompress(&decoder);
    return done;
}

/* ---- Writing ---- */

typedef struct sink {
    struct jpeg_destination_mgr manager; /* first, so that libjpeg's pointer leads here */
    gobo_file_bytes *file;
    JOCTET buffer[4096];
} sink;

static void start_buffer(j_compress_ptr encoder)
{
    sink *it = (sink *)encoder->dest;
    it->manager.next_output_byte = it->buffer;
    it->manager.free_in_buffer = sizeof it->buffer;
}

static void flush_buffer(j_compress_ptr encoder)
{
    sink *it = (sink *)encoder->dest;
    if (!gobo_file_bytes_put(it->file, it->file->count, it->buffer,
                             sizeof it->buffer - it->manager.free_in_buffer))
        ERREXIT1(encoder, JERR_OUT_OF_MEMORY, 0);
    start_buffer(encoder);
}

static boolean flush_full_buffer(j_compress_ptr encoder)
{
    encoder->dest->free_in_buffer = 0;
    flush_buffer(encoder);
    return TRUE;
}

/* Returns the row itself if it is opaque, and otherwise `room`. */
static JSAMPROW lay_over_black(JSAMPROW row, size_t size, JSAMPROW room)
{
    unsigned char alpha = UINT8_MAX;
    for (size_t i = 3; i < size; i += 4)
        alpha &= row[i];
    if (alpha == UINT8_MAX)
        return row;
    for (size_t i = 0; i < size; i++)
        room[i] = (JSAMPLE)((row[i] * row[i | 3] + UINT8_MAX / 2) / UINT8_MAX);
    return room;
}

static void write_rows(j_compress_ptr encoder, const gobo_raster *raster)
{
    size_t size = gobo_raster_row_size(raster);
    JSAMPROW room = encoder->mem->alloc_large((j_common_ptr)encoder, JPOOL_IMAGE, size);
    for (uint32_t y = 0; y < raster->height; y++)
        jpeg_write_scanlines(
            encoder, &(JSAMPROW){lay_over_black(gobo_raster_row(raster, y), size, room)}, 1);
}

static bool write_jpeg(j_compress_ptr encoder, sink *out, const gobo_raster *raster)
{
    if (setjmp(((handler *)encoder->err)->escape))
        return false;
    jpeg_create_compress(encoder);
    encoder->dest = &out->manager;
    encoder->image_width = raster->width;
    encoder->image_height = raster->height;
    encoder->input_components = 4;
    encoder->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, QUALITY, TRUE);
    /* Colour keeps its full resolution. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(encoder, TRUE);

    unsigned char profile[2048];
    uint32_t profile_size = gobo_color_srgb_profile(profile, sizeof profile);
    if (!profile_size)
        ERREXIT1(encoder, JERR_OUT_OF_MEMORY, 0);
    jpeg_write_icc_profile(encoder, profile, profile_size);
    write_rows(encoder, raster);
    jpeg_finish_compress(encoder);
    return true;
}

bool gobo_jpeg_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error)
{
    handler errors;
    sink out = {{.init_destination = start_buffer,
                 .empty_output_buffer = flush_full_buffer,
                 .term_destination = flush_buffer},
                file};
    struct jpeg_compress_struct encoder = {.err = prepare_handler(&errors, error)};
    bool done = write_jpeg(&encoder, &out, raster);
    jpeg_destroy_compress(&encoder);
    return done;
}
