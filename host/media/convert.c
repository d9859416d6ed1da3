/* Between sRGB integers and linear floats, by the curve of IEC 61966-2-1. */
#include "media/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

float gobo_srgb_to_linear(float srgb)
{
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

static void widen(const unsigned char *bytes, float *floats, size_t count)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = gobo_srgb_to_linear((float)i / 255);
    for (size_t i = 0; i < count; i++)
        floats[i] = i % 4 == 3 ? (float)bytes[i] / 255 : linear[bytes[i]];
}

/* A search among the values at which each byte begins is exact, and takes NaN to 0. */
static void narrow(const float *floats, unsigned char *bytes, size_t count)
{
    float begins[2][256];
    for (int i = 0; i < 256; i++) {
        begins[1][i] = ((float)i - 0.5f) / 255;
        begins[0][i] = gobo_srgb_to_linear(begins[1][i]);
    }
    for (size_t i = 0; i < count; i++) {
        const float *table = begins[i % 4 == 3];
        unsigned byte = 0;
        for (unsigned step = 128; step; step /= 2)
            byte += floats[i] >= table[byte + step] ? step : 0;
        bytes[i] = (unsigned char)byte;
    }
}

static void narrow_to_words(const float *floats, uint16_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float value = floats[i] > 0 ? GOBO_MIN(floats[i], 1) : 0;
        if (i % 4 != 3)
            value = value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
        words[i] = (uint16_t)lrintf(value * UINT16_MAX);
    }
}

static void widen_to_words(const unsigned char *bytes, uint16_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = (uint16_t)(bytes[i] * (UINT16_MAX / UINT8_MAX));
}

bool gobo_raster_from_image(const gobo_image *image, uint32_t depth, gobo_raster *raster,
                            gobo_error *error)
{
    size_t count = (size_t)image->width * image->height * 4;
    void *pixels = malloc(count * depth / 8);
    if (!pixels)
        return gobo_error_memory(error);
    bool bytes = image->format == GOBO_IMAGE_RGBA8;
    if (depth == (bytes ? 8 : 32))
        memcpy(pixels, image->pixels, gobo_image_size(image));
    else if (depth == 8)
        narrow(image->pixels, pixels, count);
    else if (depth == 32)
        widen(image->pixels, pixels, count);
    else if (bytes)
        widen_to_words(image->pixels, pixels, count);
    else
        narrow_to_words(image->pixels, pixels, count);
    *raster = (gobo_raster){image->width, image->height, depth, .pixels = pixels};
    return true;
}

bool gobo_image_check_size(uint32_t width, uint32_t height, gobo_error *error)
{
    if (width && height && GOBO_MAX(width, height) <= GOBO_IMAGE_SIDE_LIMIT)
        return true;
    return gobo_error_as(error, LIMIT,
                         "a picture of %ux%u is outside the limits of 1 and %u a side", width,
                         height, GOBO_IMAGE_SIDE_LIMIT);
}

static bool check_format(uint32_t format, gobo_error *error)
{
    return format <= GOBO_IMAGE_RGBA32F ||
           gobo_error_as(error, BAD_VALUE, "%u is not a format of images", format);
}

bool gobo_image_check(const gobo_image *image, gobo_error *error)
{
    if (!image || !image->pixels)
        return gobo_error_as(error, MISSING, "the image has no pixels");
    return check_format(image->format, error) &&
           gobo_image_check_size(image->width, image->height, error);
}

bool gobo_image_convert(const gobo_image *source, uint32_t format, gobo_image *image,
                        gobo_error *error)
{
    gobo_raster raster;
    if (!gobo_image_check(source, error) || !check_format(format, error) ||
        !gobo_raster_from_image(source, format == GOBO_IMAGE_RGBA8 ? 8 : 32, &raster, error))
        return false;
    *image = (gobo_image){raster.width, raster.height, format, .pixels = raster.pixels};
    return true;
}
