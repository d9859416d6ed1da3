/* PNG, by libpng. It reports an error by a jump, so the functions that call it own nothing. */
#include "media/raster.h"

#include <libdeflate.h>
#include <png.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void fail(png_structp png, const char *message)
{
    if (strstr(message, "memory"))
        gobo_error_memory(png_get_error_ptr(png));
    else
        gobo_error_as(png_get_error_ptr(png), MALFORMED, "%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

/* ---- Reading ---- */

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    gobo_bytes *file = png_get_io_ptr(png);
    if (size > file->size)
        png_error(png, "cut short");
    memcpy(bytes, file->data, size);
    *file = (gobo_bytes){file->data + size, file->size - size};
}

static void read_pixels(png_structp png, png_infop info, const gobo_raster *raster)
{
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png); /* the machines that Gobo runs on are little-endian */
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < raster->height; y++)
            png_read_row(png, gobo_raster_row(raster, y), NULL);
}

static bool read_tags(png_structp png, png_infop info, gobo_raster_tags *tags)
{
    png_charp name;
    png_bytep bytes;
    png_uint_32 size;
    int compression;
    if (png_get_eXIf_1(png, info, &size, &bytes) && !gobo_tags_read_exif(tags, bytes, size))
        return false;
    *tags =
        (gobo_raster_tags){.orientation = tags->orientation}; /* PNG has colour tags of its own */
    if (png_get_iCCP(png, info, &name, &compression, &bytes, &size))
        return gobo_tags_keep_profile(tags, bytes, size);
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return true;
    /* Programs write a gamma of 1/2.2 to mean sRGB's curve, as the specification suggests. */
    double gamma, *xy = tags->primaries;
    if (png_get_gAMA(png, info, &gamma) && fabs(gamma - 1 / 2.2) > 0.001)
        tags->gamma = 1 / gamma;
    png_get_cHRM(png, info, &xy[6], &xy[7], &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]);
    return true;
}

/* EXIF data may follow the pixels. A file that ends badly after them still has its picture. */
static bool read_end(png_structp png, png_infop info)
{
    png_set_error_fn(png, NULL, fail, ignore_warning);
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_end(png, info);
    return true;
}

static bool read_png(png_structp png, png_infop info, gobo_raster *raster, gobo_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    if (!raster->pixels) {
        *raster = (gobo_raster){png_get_image_width(png, info), png_get_image_height(png, info),
                                png_get_bit_depth(png, info) == 16 ? 16 : 8,
                                .grey = !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR)};
        return true;
    }
    read_pixels(png, info, raster);
    raster->flawed = !read_end(png, info);
    return read_tags(png, info, &raster->tags) || gobo_error_memory(error);
}

bool gobo_png_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, take_bytes);
    bool done = info ? read_png(png, info, raster, error) : gobo_error_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

/* ---- Writing ---- */

static void put_bytes(png_structp png, png_bytep bytes, size_t size)
{
    gobo_file_bytes *file = png_get_io_ptr(png);
    if (!gobo_file_bytes_put(file, file->count, bytes, size))
        png_error(png, "out of memory");
}

/* On rendered pictures, the difference from the row above packs about as well as a search among the
 * filters. */
static void filter_row(const gobo_raster *raster, uint32_t y, unsigned char *restrict out)
{
    size_t size = gobo_raster_row_size(raster);
    const unsigned char *row = gobo_raster_row(raster, y), *above = y ? row - size : NULL;
    *out++ = PNG_FILTER_VALUE_UP;
    if (raster->depth == 8 && above)
        for (size_t i = 0; i < size; i++)
            out[i] = (unsigned char)(row[i] - above[i]);
    else /* a word's high byte goes first */
        for (size_t i = 0, swap = raster->depth == 16; i < size; i++)
            out[i ^ swap] = (unsigned char)(row[i] - (above ? above[i] : 0));
}

/* Compression sets the pace of a sequence, and libdeflate takes less than half the time of the zlib
 * in libpng, so libpng is handed the pixels ready packed. Returns memory for free(), or NULL. */
static void *pack_pixels(const gobo_raster *raster, size_t *packed_size)
{
    size_t stride = 1 + gobo_raster_row_size(raster), size = stride * raster->height;
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    unsigned char *filtered = compressor ? malloc(size) : NULL;
    void *packed = filtered ? malloc(room) : NULL;
    for (uint32_t y = 0; packed && y < raster->height; y++)
        filter_row(raster, y, filtered + y * stride);
    if (packed)
        *packed_size = libdeflate_zlib_compress(compressor, filtered, size, packed, room);
    free(filtered);
    libdeflate_free_compressor(compressor);
    return packed;
}

static bool write_png(png_structp png, png_infop info, const gobo_raster *raster,
                      const gobo_bytes *packed)
{
    const size_t chunk_limit = 1 << 22; /* some readers refuse larger ones */
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, raster->width, raster->height, (int)raster->depth, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (size_t at = 0; at < packed->size; at += chunk_limit)
        png_write_chunk(png, (png_const_bytep) "IDAT", packed->data + at,
                        GOBO_MIN(packed->size - at, chunk_limit));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool gobo_png_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error)
{
    size_t size = 0;
    void *packed = pack_pixels(raster, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, put_bytes, NULL);
    bool done = packed && info ? write_png(png, info, raster, &(gobo_bytes){packed, size})
                               : gobo_error_memory(error);
    png_destroy_write_struct(&png, &info);
    free(packed);
    return done;
}
