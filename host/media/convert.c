/* Between sRGB bytes and linear floats, by the curve of IEC 61966-2-1. */
#include "media/codec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float to_linear(float srgb)
{
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

static void widen(const unsigned char *bytes, float *floats, size_t count)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = to_linear((float)i / 255);
    for (size_t i = 0; i < count; i++)
        floats[i] = i % 4 == 3 ? (float)bytes[i] / 255 : linear[bytes[i]];
}

/* A search among the values at which each byte begins is exact, and takes NaN to 0. */
static void narrow(const float *floats, unsigned char *bytes, size_t count)
{
    float begins[2][256];
    for (int i = 0; i < 256; i++) {
        begins[1][i] = ((float)i - 0.5f) / 255;
        begins[0][i] = to_linear(begins[1][i]);
    }
    for (size_t i = 0; i < count; i++) {
        const float *table = begins[i % 4 == 3];
        unsigned byte = 0;
        for (unsigned step = 128; step; step /= 2)
            byte += floats[i] >= table[byte + step] ? step : 0;
        bytes[i] = (unsigned char)byte;
    }
}

bool gobo_image_convert(const gobo_image *source, uint32_t format, gobo_image *image,
                        gobo_error *error)
{
    if (!gobo_image_check(source, error))
        return false;
    gobo_image result = *source;
    result.format = format;
    if (!gobo_image_check(&result, error))
        return false;
    result.pixels = malloc(gobo_image_size(&result));
    if (!result.pixels)
        return gobo_error_memory(error);
    size_t count = (size_t)source->width * source->height * 4;
    if (format == source->format)
        memcpy(result.pixels, source->pixels, gobo_image_size(source));
    else if (format == GOBO_IMAGE_RGBA8)
        narrow(source->pixels, result.pixels, count);
    else
        widen(source->pixels, result.pixels, count);
    *image = result;
    return true;
}
