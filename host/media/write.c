/* Writing picture files. */
#include "media/raster.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const char *extension;
    uint32_t depth;
    bool has_16_bits;
    bool (*write)(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error);
} writer;

static const writer writers[] = {
    {".png", 8, true, gobo_png_write},
    {".jpg", 8, false, gobo_jpeg_write},
    {".jpeg", 8, false, gobo_jpeg_write},
    {".exr", 32, false, gobo_exr_write},
};

static const writer *find_writer(const char *path, gobo_error *error)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < sizeof writers / sizeof *writers; i++)
        if (gobo_text_equal(dot, writers[i].extension))
            return &writers[i];
    gobo_error_as(error, UNSUPPORTED,
                  "cannot write '%s': a picture's name must end in .png, .jpg or .exr",
                  path ? path : "");
    return NULL;
}

bool gobo_file_bytes_put(gobo_file_bytes *file, size_t offset, const void *bytes, size_t size)
{
    if (!GOBO_RESERVE(*file, offset + size))
        return false;
    if (size)
        memcpy(file->items + offset, bytes, size);
    file->count = (uint32_t)GOBO_MAX(file->count, offset + size);
    return true;
}

static bool encode(const writer *kind, const gobo_image *image, uint32_t depth,
                   gobo_file_bytes *file, gobo_error *error)
{
    if (depth && depth != 8 && depth != 16)
        return gobo_error_as(error, BAD_VALUE, "expected a depth of 8 or 16, found %u", depth);
    if (!gobo_image_check(image, error))
        return false;
    depth = depth == 16 && kind->has_16_bits ? 16 : kind->depth;
    gobo_raster raster = {image->width, image->height, depth, .pixels = image->pixels};
    if (depth == (image->format == GOBO_IMAGE_RGBA8 ? 8 : 32))
        return kind->write(&raster, file, error);
    if (!gobo_raster_from_image(image, depth, &raster, error))
        return false;
    bool done = kind->write(&raster, file, error);
    free(raster.pixels);
    return done;
}

bool gobo_image_can_save(const char *path, uint32_t *format, gobo_error *error)
{
    const writer *kind = find_writer(path, error);
    if (kind && format)
        *format = kind->depth == 8 ? GOBO_IMAGE_RGBA8 : GOBO_IMAGE_RGBA32F;
    return kind != NULL;
}

bool gobo_image_save_with(const char *path, const gobo_image *image,
                          const gobo_image_save_options *options, gobo_error *error)
{
    gobo_image_save_options own;
    gobo_struct_read(&own, sizeof own, options);
    const writer *kind = find_writer(path, error);
    if (!kind)
        return false;
    gobo_file_bytes file = {0};
    bool done = encode(kind, image, own.depth, &file, error)
                    ? gobo_file_write(path, file.items, file.count, error)
                    : gobo_error_prefix(error, "cannot write %s: ", path);
    free(file.items);
    return done;
}

bool gobo_image_save(const char *path, const gobo_image *image, gobo_error *error)
{
    return gobo_image_save_with(path, image, NULL, error);
}

bool gobo_channels_save(const char *path, const gobo_channels *theirs, gobo_error *error)
{
    gobo_channels channels;
    gobo_struct_read(&channels, sizeof channels, theirs);
    gobo_file_bytes file = {0};
    bool encoded =
        (channels.count && channels.names && channels.values
             ? gobo_image_check_size(channels.width, channels.height, error)
             : gobo_error_as(error, MISSING, "expected channels, with names and values")) &&
        gobo_exr_write_channels(&channels, &file, error);
    bool done = encoded ? gobo_file_write(path, file.items, file.count, error)
                        : gobo_error_prefix(error, "cannot write %s: ", path);
    free(file.items);
    return done;
}
