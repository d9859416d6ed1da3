/* TIFF files. */
#include "pictures.h"

#include <tiffio.h>

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 19,
    HEIGHT = 18,
    BLOCK = 16 /* the side of a tile, and the rows of a strip */
};

typedef struct kind {
    uint16_t photometric, samples, bits;
    bool floats, planar, tiled, big_endian;
    uint16_t alpha; /* an EXTRASAMPLE_*, for the last sample */
} kind;

/* In 255ths. */
static int sample_at(int x, int y, int sample)
{
    return 10 + 3 * x + 2 * y + 40 * sample;
}

static TIFF *start(const char *path, kind it)
{
    TIFF *tiff = TIFFOpen(path, it.big_endian ? "wb" : "wl");
    REQUIRE(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, it.photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, it.samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, it.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, it.floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 it.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    if (it.alpha)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &it.alpha);
    if (it.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, BLOCK);
    TIFFSetField(tiff, it.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, BLOCK);
    return tiff;
}

/* An integer is its byte repeated, which is the same fraction at any depth. */
static void store(kind it, unsigned char *at, int value)
{
    float light = (float)value / 255;
    int exponent;
    double fraction = frexpf(light, &exponent);
    uint16_t half = (uint16_t)(((exponent + 14) << 10) + lround(fraction * 2048) - 1024);
    if (it.floats)
        memcpy(at, it.bits == 32 ? (void *)&light : &half, it.bits / 8);
    else
        memset(at, value, it.bits / 8);
}

static void finish(TIFF *tiff, kind it)
{
    int width = it.tiled ? BLOCK : WIDTH, step = it.planar ? 1 : it.samples, size = it.bits / 8;
    unsigned char block[WIDTH * BLOCK * 4 * 4];
    uint32_t index = 0;
    for (int plane = 0; plane < it.samples / step; plane++) {
        for (int top = 0; top < HEIGHT; top += BLOCK) {
            for (int left = 0; left < WIDTH; left += width) {
                int count = width * step * (it.tiled ? BLOCK : GOBO_MIN(BLOCK, HEIGHT - top));
                for (int i = 0; i < count; i++)
                    store(it, block + (ptrdiff_t)i * size,
                          sample_at(left + i / step % width, top + i / step / width,
                                    plane + i % step));
                REQUIRE((it.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                            tiff, index++, block, (tmsize_t)count * size) > 0);
            }
        }
    }
    TIFFClose(tiff);
}

static double expected(kind it, int x, int y, int channel)
{
    double last = sample_at(x, y, it.samples - 1) / 255.0;
    if (channel == 3)
        return it.alpha ? last : 1;
    double value = sample_at(x, y, it.samples < 3 ? 0 : channel) / 255.0;
    if (it.alpha == EXTRASAMPLE_ASSOCALPHA)
        value /= last;
    if (it.photometric == PHOTOMETRIC_MINISWHITE)
        value = 1 - value;
    if (it.photometric == PHOTOMETRIC_SEPARATED)
        value = (1 - value) * (1 - last);
    return it.floats ? value : srgb_light(value);
}

static void check(const char *path, kind it)
{
    finish(start(path, it), it);
    CU_ASSERT_EQUAL(picture_import(path)->format,
                    it.bits > 8 ? GOBO_IMAGE_RGBA32F : GOBO_IMAGE_RGBA8);
    const float *values = picture_floats(path);
    double worst = 0;
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        worst = fmax(worst, fabs(values[i] - expected(it, i / 4 % WIDTH, i / 4 / WIDTH, i % 4)));
    double half_step = it.bits == 8 ? 0.005 : it.floats && it.bits == 16 ? 0.001 : 1e-5;
    test_near(worst, 0, half_step, path, __FILE__, __LINE__);
}

static void every_depth_and_layout(void)
{
    static const kind colors[] = {
        {PHOTOMETRIC_MINISBLACK, 1},
        {PHOTOMETRIC_MINISBLACK, 2, .alpha = EXTRASAMPLE_UNASSALPHA},
        {PHOTOMETRIC_RGB, 3},
        {PHOTOMETRIC_RGB, 4, .alpha = EXTRASAMPLE_UNASSALPHA},
        {PHOTOMETRIC_RGB, 4, .alpha = EXTRASAMPLE_ASSOCALPHA},
        {PHOTOMETRIC_MINISWHITE, 1},
        {PHOTOMETRIC_SEPARATED, 4},
    };
    static const uint16_t bits[] = {8, 16, 32, /* floats: */ 16, 32};
    for (int color = 0; color < 7; color++) {
        for (int i = 0; i < (color < 5 ? 5 : 3) * 4; i++) {
            kind it = colors[color];
            it.bits = bits[i / 4];
            it.floats = i / 4 >= 3;
            it.planar = i & 1;
            it.tiled = i & 2;
            it.big_endian = (color + i / 4) & 1;
            char path[32];
            snprintf(path, sizeof path, "%d-%d.tif", color, i);
            check(path, it);
        }
    }
}

static void a_palette_turned_a_quarter(void)
{
    const kind it = {PHOTOMETRIC_PALETTE, 1, 8};
    uint16_t rising[256], falling[256];
    for (int i = 0; i < 256; i++)
        falling[255 - i] = rising[i] = (uint16_t)(257 * i);
    TIFF *tiff = start("palette.tif", it);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, rising, falling, rising);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
    finish(tiff, it);
    const gobo_image *image = picture_import("palette.tif");
    REQUIRE(image->width == HEIGHT && image->format == GOBO_IMAGE_RGBA8);
    int corner = sample_at(0, HEIGHT - 1, 0);
    CHECK_LIGHT((unsigned char *)image->pixels, 0, corner, 255 - corner, corner);
}

static void a_profile_is_honoured(void)
{
    const kind it = {PHOTOMETRIC_MINISBLACK, 2, 16, .alpha = EXTRASAMPLE_UNASSALPHA};
    gobo_bytes profile = picture_profile(NULL, 1);
    TIFF *tiff = start("linear.tif", it);
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)profile.size, profile.data);
    finish(tiff, it);
    const float *second = picture_floats("linear.tif") + 4;
    CHECK_FLOATS(second, 13 / 255.0, 13 / 255.0, 13 / 255.0, 53 / 255.0);
}

static void refusals_name_the_cause(void)
{
    gobo_image image;
    gobo_error error;
    const kind doubles = {PHOTOMETRIC_MINISBLACK, 1, 64};
    finish(start("wide.tif", doubles), doubles);
    CU_ASSERT(!gobo_image_import("wide.tif", &image, &error));
    CHECK_ERROR(&error, UNSUPPORTED, "64-bit");
    CU_ASSERT(!gobo_image_import_bytes("II*\0\377\0\0\0", 8, &image, &error));
    CHECK_ERROR(&error, MALFORMED, "unreadable TIFF");
}

TEST_MAIN(TEST(every_depth_and_layout), TEST(a_palette_turned_a_quarter),
          TEST(a_profile_is_honoured), TEST(refusals_name_the_cause))
