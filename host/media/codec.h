/* What the rest of the host needs of picture files. Errors give the cause alone; the caller names
 * the file. */
#ifndef GOBO_MEDIA_CODEC_H
#define GOBO_MEDIA_CODEC_H

#include "base/error.h"
#include "base/memory.h"

#include <gobo/image.h>

#define GOBO_IMAGE_SIDE_LIMIT 16384u
#define GOBO_IMAGE_FILE_LIMIT ((size_t)INT32_MAX)

typedef struct gobo_bytes {
    const unsigned char *data;
    size_t size;
} gobo_bytes;

/* Reads only the header of a scene's texture, which must be PNG, JPEG or WebP: fills all of `image`
 * but its pixels. */
bool gobo_image_measure(gobo_bytes file, gobo_image *image, gobo_error *error);
/* Decodes into the pixels of an image that gobo_image_measure filled, as gobo_image_decode does. */
bool gobo_image_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error);
/* Checks an image that a caller made. */
bool gobo_image_check(const gobo_image *image, gobo_error *error);

static inline size_t gobo_image_size(const gobo_image *image)
{
    return (size_t)image->width * image->height * (image->format == GOBO_IMAGE_RGBA8 ? 4 : 16);
}

#endif
