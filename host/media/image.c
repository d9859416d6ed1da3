#include "media/codec.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const char *name;
    const char *magic;
    size_t magic_offset;
    /* The most that the format can pack, or 0. A header that claims more is refused before it
     * costs any memory. */
    uint32_t pixels_per_byte;
    bool (*measure)(gobo_bytes file, gobo_image *image, gobo_error *error);
    bool (*unpack)(gobo_bytes file, const gobo_image *image, gobo_error *error);
} reader;

static const reader readers[] = {
    {"PNG", "\x89PNG", 0, 8 * 1032, gobo_png_measure, gobo_png_unpack},
    {"JPEG", "\xff\xd8\xff", 0, 1024, gobo_jpeg_measure, gobo_jpeg_unpack},
    {"WebP", "WEBP", 8, 0, gobo_webp_measure, gobo_webp_unpack},
    {"HDR", "#?", 0, 16, gobo_hdr_measure, gobo_hdr_unpack},
    {"EXR", "\x76\x2f\x31\x01", 0, 4096, gobo_exr_measure, gobo_exr_unpack},
};

typedef struct writer {
    const char *extension;
    uint32_t format;
    void *(*encode)(const gobo_image *image, size_t *size, gobo_error *error);
} writer;

static const writer writers[] = {
    {".png", GOBO_IMAGE_RGBA8, gobo_png_encode},
    {".jpg", GOBO_IMAGE_RGBA8, gobo_jpeg_encode},
    {".jpeg", GOBO_IMAGE_RGBA8, gobo_jpeg_encode},
    {".exr", GOBO_IMAGE_RGBA32F, gobo_exr_encode},
};

static const reader *find_reader(gobo_bytes file, gobo_error *error)
{
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        size_t length = strlen(readers[i].magic), offset = readers[i].magic_offset;
        if (file.size >= offset + length && !memcmp(file.data + offset, readers[i].magic, length))
            return &readers[i];
    }
    gobo_error_format(error, file.size ? "not a PNG, JPEG, WebP, HDR or EXR picture" : "empty");
    return NULL;
}

static const writer *find_writer(const char *path, gobo_error *error)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < sizeof writers / sizeof *writers; i++)
        if (gobo_text_equal(dot, writers[i].extension))
            return &writers[i];
    gobo_error_format(error, "cannot write '%s': a picture's name must end in .png, .jpg or .exr",
                      path ? path : "");
    return NULL;
}

static bool check_size(const gobo_image *image, gobo_error *error)
{
    if (image->width && image->height &&
        GOBO_MAX(image->width, image->height) <= GOBO_IMAGE_SIDE_LIMIT)
        return true;
    return gobo_error_set(error, "a picture of %ux%u is outside the limits of 1 and %u a side",
                          image->width, image->height, GOBO_IMAGE_SIDE_LIMIT);
}

bool gobo_image_check(const gobo_image *image, gobo_error *error)
{
    if (!image || !image->pixels)
        return gobo_error_set(error, "the image has no pixels");
    if (image->format > GOBO_IMAGE_RGBA32F)
        return gobo_error_set(error, "%u is not a format of images", image->format);
    return check_size(image, error);
}

bool gobo_image_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    *image = (gobo_image){0};
    const reader *codec = find_reader(file, error);
    if (!codec)
        return false;
    if (file.size > GOBO_IMAGE_FILE_LIMIT)
        return gobo_error_set(error, "larger than the limit of 2 GiB");
    if (!codec->measure(file, image, error))
        return gobo_error_prefix(error, "unreadable %s: ", codec->name);
    if (!check_size(image, error))
        return false;
    if (codec->pixels_per_byte && image->width * image->height / codec->pixels_per_byte > file.size)
        return gobo_error_set(error, "unreadable %s: too short for %ux%u pixels", codec->name,
                              image->width, image->height);
    return true;
}

bool gobo_image_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    const reader *codec = find_reader(file, error);
    return codec && (codec->unpack(file, image, error) ||
                     gobo_error_prefix(error, "unreadable %s: ", codec->name));
}

bool gobo_image_decode(const void *bytes, size_t size, gobo_image *image, gobo_error *error)
{
    gobo_bytes file = {bytes, bytes ? size : 0};
    if (gobo_image_measure(file, image, error)) {
        image->pixels = malloc(gobo_image_size(image));
        if (image->pixels ? gobo_image_unpack(file, image, error) : gobo_error_memory(error))
            return true;
    }
    gobo_image_free(image);
    return false;
}

bool gobo_image_load(const char *path, gobo_image *image, gobo_error *error)
{
    *image = (gobo_image){0};
    size_t size;
    void *bytes = gobo_file_read(path ? path : "", GOBO_IMAGE_FILE_LIMIT, &size, error);
    bool done = bytes && (gobo_image_decode(bytes, size, image, error) ||
                          gobo_error_prefix(error, "%s: ", path));
    free(bytes);
    return done;
}

void gobo_image_free(gobo_image *image)
{
    if (image) {
        free(image->pixels);
        *image = (gobo_image){0};
    }
}

bool gobo_image_can_save(const char *path, uint32_t *format, gobo_error *error)
{
    const writer *codec = find_writer(path, error);
    if (codec && format)
        *format = codec->format;
    return codec != NULL;
}

bool gobo_image_save(const char *path, const gobo_image *image, gobo_error *error)
{
    const writer *codec = find_writer(path, error);
    if (!codec)
        return false;
    gobo_image converted = {0};
    void *bytes = NULL;
    size_t size = 0;
    if (gobo_image_check(image, error)) {
        if (image->format == codec->format)
            bytes = codec->encode(image, &size, error);
        else if (gobo_image_convert(image, codec->format, &converted, error))
            bytes = codec->encode(&converted, &size, error);
    }
    bool done = bytes ? gobo_file_write(path, bytes, size, error)
                      : gobo_error_prefix(error, "cannot write %s: ", path);
    gobo_image_free(&converted);
    free(bytes);
    return done;
}
