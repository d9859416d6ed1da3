/* Pictures in memory and in files. Every function here can be called from any thread. */
#ifndef GOBO_IMAGE_H
#define GOBO_IMAGE_H

#include <gobo/common.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GOBO_IMAGE_RGBA8,  /* bytes; colour is sRGB */
    GOBO_IMAGE_RGBA32F /* floats; colour is linear and unclamped */
};

/* Rows run from the top down, with no gaps. Alpha is not premultiplied. Unlike other structs this
 * one never grows, so it has no size. */
typedef struct gobo_image {
    uint32_t width, height;
    uint32_t format; /* GOBO_IMAGE_* */
    uint32_t reserved;
    void *pixels;
} gobo_image;

/* Reads PNG, JPEG or WebP as RGBA8, and Radiance HDR or OpenEXR as RGBA32F. The content tells
 * which, not the name. On failure `image` is zero. */
GOBO_API bool gobo_image_load(const char *path, gobo_image *image, gobo_error *error);
GOBO_API bool gobo_image_decode(const void *bytes, size_t size, gobo_image *image,
                                gobo_error *error);

/* A new image with the same picture in `format`. */
GOBO_API bool gobo_image_convert(const gobo_image *source, uint32_t format, gobo_image *image,
                                 gobo_error *error);

/* Frees the pixels of an image that the library made, and zeroes it. Accepts NULL. */
GOBO_API void gobo_image_free(gobo_image *image);

/* Writes .png, .jpg, .jpeg or .exr (32-bit floats), by the extension in any letter case, converting
 * the pixels if need be. A failure leaves an existing file as it was. JPEG has no alpha, so the
 * picture is laid over black. OpenEXR takes floats exactly as they are. */
GOBO_API bool gobo_image_save(const char *path, const gobo_image *image, gobo_error *error);

/* Whether this build can save under that name. `format`, if not NULL, receives the GOBO_IMAGE_*
 * that such a file holds. */
GOBO_API bool gobo_image_can_save(const char *path, uint32_t *format, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
