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

/* Rows run from the top down, with no gaps. Colour has sRGB's primaries, and is not
 * premultiplied by alpha. Light that covers nothing, such as a glow on a transparent background,
 * has an alpha of -0.0f, so that it can be told from the hidden colour of a transparent pixel.
 * Unlike other structs this one never grows, so it has no size. */
typedef struct gobo_image {
    uint32_t width, height;
    uint32_t format; /* GOBO_IMAGE_* */
    uint32_t reserved;
    void *pixels;
} gobo_image;

/* Reads a picture as it is meant to be seen, for an input or an environment: turned upright, and
 * converted from its colour profile, gamma, primaries and exposure. The result is RGBA8 if that
 * loses nothing, and otherwise RGBA32F. The formats are PNG, JPEG, WebP, TIFF, Radiance HDR and
 * OpenEXR; the content tells which, not the name. On failure `image` is zero. */
GOBO_API bool gobo_image_import(const char *path, gobo_image *image, gobo_error *error);
GOBO_API bool gobo_image_import_bytes(const void *bytes, size_t size, gobo_image *image,
                                      gobo_error *error);

/* Reads the same formats as numbers, for a texture or a table: orientation and colour tags are
 * ignored. A file of integers gives RGBA8, and one of floats RGBA32F. */
GOBO_API bool gobo_image_load(const char *path, gobo_image *image, gobo_error *error);
GOBO_API bool gobo_image_decode(const void *bytes, size_t size, gobo_image *image,
                                gobo_error *error);

typedef struct gobo_image_info {
    uint32_t size;
    uint32_t width, height; /* as stored */
    uint32_t depth;         /* bits in a channel: 8, 16, or 32 for floats */
} gobo_image_info;

/* Decodes a file to its end, and fails if it is damaged or cut short. `info` may be NULL. */
GOBO_API bool gobo_image_verify(const char *path, gobo_image_info *info, gobo_error *error);

/* A new image with the same picture in `format`. */
GOBO_API bool gobo_image_convert(const gobo_image *source, uint32_t format, gobo_image *image,
                                 gobo_error *error);

/* Frees the pixels of an image that the library made, and zeroes it. Accepts NULL. */
GOBO_API void gobo_image_free(gobo_image *image);

/* Writes .png, .jpg, .jpeg or .exr (32-bit floats), by the extension in any letter case, converting
 * the pixels if need be. A failure leaves an existing file as it was. JPEG has no alpha, so the
 * picture is laid over black. OpenEXR holds colour premultiplied by alpha. */
GOBO_API bool gobo_image_save(const char *path, const gobo_image *image, gobo_error *error);

typedef struct gobo_image_save_options {
    uint32_t size;
    uint32_t depth; /* bits in a channel of a PNG: 8, which is the default, or 16 */
} gobo_image_save_options;

/* `options` may be NULL. */
GOBO_API bool gobo_image_save_with(const char *path, const gobo_image *image,
                                   const gobo_image_save_options *options, gobo_error *error);

/* Named channels of floats, such as the layers of a shot. */
typedef struct gobo_channels {
    uint32_t size;
    uint32_t width, height, count;
    const char *const *names;      /* such as "R" or "Depth.Z" */
    const float *values;           /* each pixel's `count` in turn, with rows from the top down */
    const char *const *attributes; /* optional: a name and its text, and so on; ends with NULL */
} gobo_channels;

/* Writes them as they are to an OpenEXR file. A failure leaves an existing file as it was. */
GOBO_API bool gobo_channels_save(const char *path, const gobo_channels *channels,
                                 gobo_error *error);

/* Fails unless the file is OpenEXR, and has a channel for each of the `names`. */
GOBO_API bool gobo_channels_verify(const char *path, const gobo_channels *channels,
                                   gobo_error *error);

/* Whether Gobo can save under that name. `format`, if not NULL, receives the GOBO_IMAGE_*
 * that such a file holds by default. */
GOBO_API bool gobo_image_can_save(const char *path, uint32_t *format, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
