/* TIFF, by libtiff: a file's first picture. Grey, RGB and CMYK of 8 bits or more are read as they
 * are stored. libtiff converts the other kinds, such as palettes and YCbCr, to 8-bit RGBA. */
#include "media/raster.h"

#include <tiffio.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- A file in memory ---- */

typedef struct source {
    gobo_bytes file;
    uint64_t at;
    gobo_error error; /* libtiff's first complaint */
} source;

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t size)
{
    source *it = user;
    if (it->at >= it->file.size)
        return 0;
    size_t count = (size_t)GOBO_MIN((uint64_t)size, it->file.size - it->at);
    memcpy(bytes, it->file.data + it->at, count);
    it->at += count;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t user, void *bytes, tmsize_t size)
{
    (void)user, (void)bytes, (void)size;
    return -1;
}

static toff_t seek(thandle_t user, toff_t offset, int origin)
{
    source *it = user;
    return it->at = offset + (origin == SEEK_CUR ? it->at : origin == SEEK_END ? it->file.size : 0);
}

static int close_nothing(thandle_t user)
{
    (void)user;
    return 0;
}

static toff_t measure(thandle_t user)
{
    return ((source *)user)->file.size;
}

GOBO_PRINTF(4, 0)
static int note_problem(TIFF *tiff, void *user, const char *module, const char *format,
                        va_list args)
{
    (void)tiff, (void)module;
    gobo_error *error = user;
    if (error && !*error->message)
        gobo_error_vwrite(error, GOBO_ERROR_MALFORMED, format, args);
    return true; /* so that libtiff prints nothing */
}

static TIFF *open_source(source *it)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_problem, &it->error);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_problem, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)GOBO_IMAGE_FILE_LIMIT);
    TIFF *tiff = TIFFClientOpenExt("the file", "rm", it, read_bytes, write_nothing, seek,
                                   close_nothing, measure, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

/* ---- Pixels ---- */

typedef struct layout {
    uint16_t bits, samples; /* samples in a pixel */
    uint16_t colors;        /* how many of those are colour; 0 leaves the pixels to libtiff */
    bool floats, planar, inverted, has_alpha, premultiplied;
} layout;

static uint16_t get_short(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static layout read_layout(TIFF *tiff)
{
    uint16_t kind = get_short(tiff, TIFFTAG_PHOTOMETRIC);
    uint16_t format = get_short(tiff, TIFFTAG_SAMPLEFORMAT), extra_count = 0, *extras = NULL;
    layout it = {get_short(tiff, TIFFTAG_BITSPERSAMPLE), get_short(tiff, TIFFTAG_SAMPLESPERPIXEL),
                 .floats = format == SAMPLEFORMAT_IEEEFP,
                 .planar = get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
                 .inverted = kind == PHOTOMETRIC_MINISWHITE || kind == PHOTOMETRIC_SEPARATED};
    if (kind == PHOTOMETRIC_MINISBLACK || kind == PHOTOMETRIC_MINISWHITE)
        it.colors = 1;
    else if (kind == PHOTOMETRIC_RGB || kind == PHOTOMETRIC_SEPARATED)
        it.colors = kind == PHOTOMETRIC_RGB ? 3 : 4;
    bool known =
        it.floats ? (it.bits == 16 || it.bits == 32) && !it.inverted
                  : (it.bits == 8 || it.bits == 16 || it.bits == 32) && format != SAMPLEFORMAT_INT;
    if (!known || !it.colors || it.colors > it.samples)
        return (layout){.bits = 8, .premultiplied = true};
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    it.has_alpha = it.colors < 4 && it.samples > it.colors && extra_count &&
                   extras[0] != EXTRASAMPLE_UNSPECIFIED;
    it.premultiplied = it.has_alpha && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    return it;
}

static float from_half(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

/* Stores sample `from` of a block as value `to` of the raster. */
static void copy_sample(const layout *it, const void *block, size_t from, bool invert, void *pixels,
                        size_t to)
{
    unsigned flip = invert ? UINT16_MAX : 0;
    if (it->floats)
        ((float *)pixels)[to] = it->bits == 32 ? ((const float *)block)[from]
                                               : from_half(((const uint16_t *)block)[from]);
    else if (it->bits == 32)
        ((uint16_t *)pixels)[to] = (uint16_t)(((const uint32_t *)block)[from] >> 16 ^ flip);
    else if (it->bits == 16)
        ((uint16_t *)pixels)[to] = (uint16_t)(((const uint16_t *)block)[from] ^ flip);
    else
        ((uint8_t *)pixels)[to] = (uint8_t)(((const uint8_t *)block)[from] ^ flip);
}

/* A strip or a tile, of one plane or of all. */
typedef struct block {
    void *data;
    uint32_t x, y, width, height;
    uint16_t plane;
} block;

static void copy_block(const layout *it, const block *piece, const gobo_raster *raster)
{
    uint32_t width = GOBO_MIN(piece->width, raster->width - piece->x);
    uint32_t height = GOBO_MIN(piece->height, raster->height - piece->y);
    size_t step = it->planar ? 1 : it->samples;
    for (unsigned channel = 0; channel < 3u + (it->has_alpha || raster->inks); channel++) {
        bool is_alpha = channel == 3 && it->has_alpha;
        unsigned sample = is_alpha ? it->colors : raster->grey ? 0 : channel;
        if (it->planar && sample != piece->plane)
            continue;
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++)
                copy_sample(it, piece->data,
                            (y * piece->width + x) * step + (it->planar ? 0 : sample),
                            it->inverted && !is_alpha, raster->pixels,
                            ((piece->y + y) * raster->width + piece->x + x) * 4 + channel);
    }
}

static bool read_block(TIFF *tiff, const block *piece, tmsize_t room)
{
    if (TIFFIsTiled(tiff))
        return TIFFReadTile(tiff, piece->data, piece->x, piece->y, 0, piece->plane) >= 0;
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, piece->y, piece->plane), piece->data,
                                room) >= 0;
}

static void make_opaque(const gobo_raster *raster)
{
    const float one = 1;
    const uint16_t most = UINT16_MAX;
    size_t size = raster->depth / 8, count = (size_t)raster->width * raster->height;
    for (size_t i = 0; i < count; i++)
        memcpy((char *)raster->pixels + (4 * i + 3) * size,
               raster->depth == 32 ? (const void *)&one : &most, size);
}

static bool read_samples(TIFF *tiff, const layout *it, const gobo_raster *raster, gobo_error *error)
{
    block piece = {.width = raster->width};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &piece.width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &piece.height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &piece.height);
        piece.height = GOBO_MIN(piece.height, raster->height);
    }
    if (!gobo_image_check_size(piece.width, piece.height, error))
        return gobo_error_prefix(error, "its tiles: ");
    size_t room =
        (size_t)piece.width * piece.height * (it->planar ? 1 : it->samples) * it->bits / 8;
    piece.data = calloc(room, 1);
    if (!piece.data)
        return gobo_error_memory(error);
    bool done = true;
    unsigned planes = it->planar ? it->colors + it->has_alpha : 1;
    for (piece.plane = 0; piece.plane < planes; piece.plane++)
        for (piece.y = 0; done && piece.y < raster->height; piece.y += piece.height)
            for (piece.x = 0; done && piece.x < raster->width; piece.x += piece.width)
                if ((done = read_block(tiff, &piece, (tmsize_t)room)))
                    copy_block(it, &piece, raster);
    free(piece.data);
    if (done && !it->has_alpha && !raster->inks)
        make_opaque(raster);
    return done;
}

static bool read_tiff(TIFF *tiff, gobo_raster *raster, gobo_error *error)
{
    layout it = read_layout(tiff);
    if (!raster->pixels) {
        char why[1024];
        *raster = (gobo_raster){.depth = it.floats ? 32 : GOBO_MIN(it.bits, 16),
                                .grey = it.colors == 1,
                                .inks = it.colors == 4,
                                .premultiplied = it.premultiplied};
        TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &raster->width);
        TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &raster->height);
        return it.colors || TIFFRGBAImageOK(tiff, why) ||
               gobo_error_as(error, UNSUPPORTED, "%s", why);
    }
    uint32_t size;
    void *profile;
    if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) &&
        !gobo_tags_keep_profile(&raster->tags, profile, size))
        return gobo_error_memory(error);
    /* Asking libtiff for the file's own orientation gives the rows as they are stored. */
    uint16_t orientation = get_short(tiff, TIFFTAG_ORIENTATION);
    raster->tags.orientation = orientation;
    return it.colors ? read_samples(tiff, &it, raster, error)
                     : TIFFReadRGBAImageOriented(tiff, raster->width, raster->height,
                                                 raster->pixels, orientation, true);
}

bool gobo_tiff_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    source from = {.file = file};
    TIFF *tiff = open_source(&from);
    bool done = tiff && read_tiff(tiff, raster, &from.error);
    if (tiff)
        TIFFClose(tiff);
    if (!done && !*from.error.message)
        return gobo_error_as(error, MALFORMED, "damaged or cut short");
    return done || gobo_error_copy(error, &from.error);
}
