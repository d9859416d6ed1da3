/* The stb libraries stand in for each faster one that the build lacks. */
#include "media/codec.h"

#include <stdlib.h>
#include <string.h>

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#if !GOBO_HAS_SPNG || !GOBO_HAS_TURBOJPEG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

static bool fail(gobo_error *error)
{
    const char *reason = stbi_failure_reason();
    return gobo_error_set(error, "%s", reason && *reason ? reason : "damaged");
}

static bool measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    int width, height;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL))
        return fail(error);
    *image = (gobo_image){.width = (uint32_t)width, .height = (uint32_t)height};
    return true;
}

static bool unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    int width, height;
    void *pixels = stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, 4);
    bool done = pixels && (uint32_t)width == image->width && (uint32_t)height == image->height;
    if (done)
        memcpy(image->pixels, pixels, gobo_image_size(image));
    stbi_image_free(pixels);
    return done || fail(error);
}
#endif

#if !GOBO_HAS_DEFLATE || !GOBO_HAS_TURBOJPEG
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>
#endif

#if !GOBO_HAS_SPNG
bool gobo_png_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return measure(file, image, error);
}

bool gobo_png_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    return unpack(file, image, error);
}
#endif

#if !GOBO_HAS_TURBOJPEG
bool gobo_jpeg_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return measure(file, image, error);
}

bool gobo_jpeg_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    return unpack(file, image, error);
}

typedef struct sink {
    GOBO_ARRAY(unsigned char) bytes;
    bool failed;
} sink;

static void append(void *user, void *bytes, int size)
{
    sink *out = user;
    out->failed = out->failed || !GOBO_RESERVE(out->bytes, (size_t)out->bytes.count + (size_t)size);
    if (!out->failed) {
        memcpy(out->bytes.items + out->bytes.count, bytes, (size_t)size);
        out->bytes.count += (uint32_t)size;
    }
}

void *gobo_jpeg_encode_opaque(const gobo_image *image, size_t *size, gobo_error *error)
{
    sink out = {0};
    if (!stbi_write_jpg_to_func(append, &out, (int)image->width, (int)image->height, 4,
                                image->pixels, GOBO_JPEG_QUALITY) ||
        out.failed) {
        free(out.bytes.items);
        gobo_error_format(error, "out of memory");
        return NULL;
    }
    *size = out.bytes.count;
    return out.bytes.items;
}
#endif

#if !GOBO_HAS_DEFLATE
size_t gobo_deflate(const unsigned char *bytes, size_t size, unsigned char *packed)
{
    const int fastest = 5;
    int used = 0;
    unsigned char *stream = stbi_zlib_compress((unsigned char *)bytes, (int)size, &used, fastest);
    if (!stream || (size_t)used > gobo_deflate_bound(size))
        used = 0;
    else
        memcpy(packed, stream, (size_t)used);
    free(stream);
    return (size_t)used;
}

uint32_t gobo_crc32(unsigned char *bytes, size_t size)
{
    return stbiw__crc32(bytes, (int)size);
}
#endif
