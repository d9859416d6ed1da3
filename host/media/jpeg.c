#include "media/codec.h"

#include <stdlib.h>
#include <string.h>

/* Scales the colours by the fourth channel and fills that. It lays a picture over black, and also
 * turns CMYK into RGB, since Adobe stores each ink as the light that it lets through. */
static void apply_fourth_channel(const gobo_image *image)
{
    unsigned char *pixel = image->pixels, *end = pixel + gobo_image_size(image);
    for (; pixel < end; pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (unsigned char)((pixel[i] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

#if GOBO_HAS_TURBOJPEG
#include <turbojpeg.h>

/* Cameras and exporters leave stray bytes that only earn a warning; a missing end is a loss. */
static bool is_harmless(tjhandle decoder)
{
    return tjGetErrorCode(decoder) == TJERR_WARNING &&
           !strstr(tjGetErrorStr2(decoder), "remature end");
}

/* Reads the header, and the pixels too if `image` has room for them. */
static bool read_jpeg(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return gobo_error_memory(error);
    unsigned long size = (unsigned long)file.size;
    int width = 0, height = 0, sampling, space = TJCS_RGB;
    /* This also fails over unusual subsampling, which decodes well. */
    (void)tjDecompressHeader3(decoder, file.data, size, &width, &height, &sampling, &space);
    bool done = width > 0 && height > 0;
    if (done && image->pixels) {
        bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
        done = !tjDecompress2(decoder, file.data, size, image->pixels, width, 0, height,
                              inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) ||
               is_harmless(decoder);
        if (done && inks)
            apply_fourth_channel(image);
    }
    if (!done)
        gobo_error_format(error, "%s", width > 0 ? tjGetErrorStr2(decoder) : "a damaged header");
    tjDestroy(decoder);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return done;
}

bool gobo_jpeg_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return read_jpeg(file, image, error);
}

bool gobo_jpeg_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    gobo_image target = *image;
    return read_jpeg(file, &target, error);
}

void *gobo_jpeg_encode_opaque(const gobo_image *image, size_t *size, gobo_error *error)
{
    int width = (int)image->width, height = (int)image->height;
    unsigned long used = tjBufSize(width, height, TJSAMP_444);
    unsigned char *file = malloc(used);
    tjhandle encoder = tjInitCompress();
    bool done = file && encoder;
    if (!done)
        gobo_error_format(error, "out of memory");
    else if (tjCompress2(encoder, image->pixels, width, 0, height, TJPF_RGBX, &file, &used,
                         TJSAMP_444, GOBO_JPEG_QUALITY, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT))
        done = gobo_error_set(error, "%s", tjGetErrorStr2(encoder));
    if (encoder)
        tjDestroy(encoder);
    if (!done) {
        free(file);
        return NULL;
    }
    *size = used;
    return file;
}
#endif

static bool is_opaque(const gobo_image *image)
{
    const unsigned char *bytes = image->pixels;
    unsigned char alpha = 255;
    for (size_t i = 3, size = gobo_image_size(image); i < size; i += 4)
        alpha &= bytes[i];
    return alpha == 255;
}

void *gobo_jpeg_encode(const gobo_image *image, size_t *size, gobo_error *error)
{
    if (is_opaque(image))
        return gobo_jpeg_encode_opaque(image, size, error);
    gobo_image over_black;
    if (!gobo_image_convert(image, GOBO_IMAGE_RGBA8, &over_black, error))
        return NULL;
    apply_fourth_channel(&over_black);
    void *file = gobo_jpeg_encode_opaque(&over_black, size, error);
    gobo_image_free(&over_black);
    return file;
}
