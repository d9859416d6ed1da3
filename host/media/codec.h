/* File formats of pictures. Errors give the cause alone; the caller names the file. */
#ifndef GOBO_MEDIA_CODEC_H
#define GOBO_MEDIA_CODEC_H

#include "base/error.h"
#include "base/memory.h"

#include <gobo/image.h>

#define GOBO_IMAGE_SIDE_LIMIT 16384u
#define GOBO_IMAGE_FILE_LIMIT ((size_t)INT32_MAX)
#define GOBO_JPEG_QUALITY 95

typedef struct gobo_bytes {
    const unsigned char *data;
    size_t size;
} gobo_bytes;

/* Reads only the header: fills all of `image` but its pixels. */
bool gobo_image_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
/* Decodes into the pixels of an image that gobo_image_measure filled. */
bool gobo_image_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
/* Checks an image that a caller made. */
bool gobo_image_check(const gobo_image *image, gobo_error *error);

static inline size_t gobo_image_size(const gobo_image *image)
{
    return (size_t)image->width * image->height * (image->format == GOBO_IMAGE_RGBA8 ? 4 : 16);
}

/* An `encode` takes the format that its file holds, and returns memory for free(). */

bool gobo_png_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
bool gobo_png_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
void *gobo_png_encode(const gobo_image *image, size_t *size, gobo_error *error);

bool gobo_jpeg_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
bool gobo_jpeg_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
void *gobo_jpeg_encode(const gobo_image *image, size_t *size, gobo_error *error);
void *gobo_jpeg_encode_opaque(const gobo_image *image, size_t *size, gobo_error *error);

bool gobo_webp_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
bool gobo_webp_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
bool gobo_webp_available(void);

bool gobo_hdr_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
bool gobo_hdr_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);

bool gobo_exr_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
bool gobo_exr_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
void *gobo_exr_encode(const gobo_image *image, size_t *size, gobo_error *error);

/* The most that gobo_deflate makes of `size` bytes. */
static inline size_t gobo_deflate_bound(size_t size)
{
    return size + size / 8 + 1024;
}

/* Writes a zlib stream and returns its size, or 0 if memory ran out. */
size_t gobo_deflate(const unsigned char *bytes, size_t size, unsigned char *packed);
uint32_t gobo_crc32(unsigned char *bytes, size_t size);

#endif
