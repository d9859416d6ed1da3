/* Reading picture files: choosing the format, and the steps that all formats share. */
#include "media/raster.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const char *name;
    const char *magic;
    size_t magic_offset, magic_size;
    /* The most that the format can pack, or 0. A header that claims more is refused before it
     * costs any memory. */
    uint32_t pixels_per_byte;
    bool for_textures;
    bool (*read)(gobo_bytes file, gobo_raster *raster, gobo_error *error);
} reader;

static const reader readers[] = {
    {"PNG", "\x89PNG", 0, 4, 8 * 1032, true, gobo_png_read},
    {"JPEG", "\xff\xd8\xff", 0, 3, 1024, true, gobo_jpeg_read},
    {"WebP", "WEBP", 8, 4, 0, true, gobo_webp_read},
    {"TIFF", "II*\0", 0, 4, 0, false, gobo_tiff_read},
    {"TIFF", "MM\0*", 0, 4, 0, false, gobo_tiff_read},
    {"BigTIFF", "II+\0", 0, 4, 0, false, gobo_tiff_read},
    {"BigTIFF", "MM\0+", 0, 4, 0, false, gobo_tiff_read},
    {"HDR", "#?", 0, 2, 16, false, gobo_hdr_read},
    {"EXR", "\x76\x2f\x31\x01", 0, 4, 0, false, gobo_exr_read},
};

static const reader *find_reader(gobo_bytes file, gobo_error *error)
{
    for (const reader *it = readers; it < readers + sizeof readers / sizeof *readers; it++)
        if (file.size >= it->magic_offset + it->magic_size &&
            !memcmp(file.data + it->magic_offset, it->magic, it->magic_size))
            return it;
    if (file.size)
        gobo_error_as(error, UNSUPPORTED, "not a PNG, JPEG, WebP, TIFF, HDR or EXR picture");
    else
        gobo_error_as(error, MALFORMED, "empty");
    return NULL;
}

static bool run_reader(const reader *kind, gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    return kind->read(file, raster, error) ||
           gobo_error_prefix(error, "unreadable %s: ", kind->name);
}

static bool read_header(const reader *kind, gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    if (file.size > GOBO_IMAGE_FILE_LIMIT)
        return gobo_error_as(error, LIMIT, "larger than the limit of 2 GiB");
    if (!run_reader(kind, file, raster, error) ||
        !gobo_image_check_size(raster->width, raster->height, error))
        return false;
    if (kind->pixels_per_byte && raster->width * raster->height / kind->pixels_per_byte > file.size)
        return gobo_error_as(error, MALFORMED, "unreadable %s: too short for %ux%u pixels",
                             kind->name, raster->width, raster->height);
    return true;
}

/* `bytes` is NULL, or room for the pixels that is used if they have 8 bits. The caller frees the
 * raster even if this fails. */
static bool read_raster(gobo_bytes file, void *bytes, gobo_raster *raster, gobo_error *error)
{
    const reader *kind = find_reader(file, error);
    if (!kind || !read_header(kind, file, raster, error))
        return false;
    raster->pixels =
        bytes && raster->depth == 8 ? bytes : calloc(raster->height, gobo_raster_row_size(raster));
    return raster->pixels ? run_reader(kind, file, raster, error) : gobo_error_memory(error);
}

/* Leaves the pixels alone if they are those of `image`. */
static void free_raster(const gobo_raster *raster, const gobo_image *image)
{
    if (raster->pixels != image->pixels)
        free(raster->pixels);
    free(raster->tags.profile);
}

bool gobo_image_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    gobo_raster raster = {0};
    const reader *kind = find_reader(file, error);
    if (kind && !kind->for_textures)
        return gobo_error_as(error, UNSUPPORTED, "a texture must be PNG, JPEG or WebP");
    bool done = kind && read_header(kind, file, &raster, error);
    *image = (gobo_image){.width = raster.width, .height = raster.height};
    return done;
}

bool gobo_image_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    gobo_raster raster = {0};
    bool done = read_raster(file, image->pixels, &raster, error);
    if (done)
        gobo_raster_develop(&raster, NULL, image);
    free_raster(&raster, image);
    return done;
}

static bool make_image(const gobo_raster *raster, gobo_color_transform *transform, bool floats,
                       gobo_image *image, gobo_error *error)
{
    *image =
        (gobo_image){raster->width, raster->height, floats ? GOBO_IMAGE_RGBA32F : GOBO_IMAGE_RGBA8};
    bool in_place = raster->depth == (floats ? 32 : 8);
    image->pixels = in_place ? raster->pixels : malloc(gobo_image_size(image));
    if (!image->pixels)
        return gobo_error_memory(error);
    gobo_raster_develop(raster, transform, image);
    return true;
}

static bool decode(gobo_bytes file, bool honour_tags, gobo_image *image, gobo_error *error)
{
    gobo_raster raster = {0};
    gobo_color_transform *transform = NULL;
    *image = (gobo_image){0};
    bool done = read_raster(file, NULL, &raster, error);
    if (!honour_tags) {
        free(raster.tags.profile);
        raster.tags = (gobo_raster_tags){0};
    }
    done = done && gobo_color_transform_create(&raster, &transform, error);
    bool floats = raster.depth == 32 || (honour_tags && raster.depth == 16) || transform;
    done = done && make_image(&raster, transform, floats, image, error);
    gobo_color_transform_destroy(transform);
    free_raster(&raster, image);
    done = done && gobo_image_orient(image, raster.tags.orientation, error);
    if (!done)
        gobo_image_free(image);
    return done;
}

static bool load(const char *path, bool honour_tags, gobo_image *image, gobo_error *error)
{
    *image = (gobo_image){0};
    size_t size;
    void *bytes = gobo_file_read(path ? path : "", GOBO_IMAGE_FILE_LIMIT, &size, error);
    bool done = bytes && (decode((gobo_bytes){bytes, size}, honour_tags, image, error) ||
                          gobo_error_prefix(error, "%s: ", path));
    free(bytes);
    return done;
}

bool gobo_image_import(const char *path, gobo_image *image, gobo_error *error)
{
    return load(path, true, image, error);
}

bool gobo_image_import_bytes(const void *bytes, size_t size, gobo_image *image, gobo_error *error)
{
    return decode((gobo_bytes){bytes, bytes ? size : 0}, true, image, error);
}

bool gobo_image_load(const char *path, gobo_image *image, gobo_error *error)
{
    return load(path, false, image, error);
}

bool gobo_image_decode(const void *bytes, size_t size, gobo_image *image, gobo_error *error)
{
    return decode((gobo_bytes){bytes, bytes ? size : 0}, false, image, error);
}

bool gobo_image_verify(const char *path, gobo_image_info *info, gobo_error *error)
{
    size_t size;
    gobo_raster raster = {0};
    void *bytes = gobo_file_read(path ? path : "", GOBO_IMAGE_FILE_LIMIT, &size, error);
    bool done = bytes && (read_raster((gobo_bytes){bytes, size}, NULL, &raster, error) ||
                          gobo_error_prefix(error, "%s: ", path));
    if (done && raster.flawed)
        done = gobo_error_as(error, MALFORMED, "%s: damaged or cut short", path);
    gobo_image_info found = {sizeof found, raster.width, raster.height, raster.depth};
    if (done && info)
        gobo_struct_write(info, &found, sizeof found);
    free_raster(&raster, &(gobo_image){0});
    free(bytes);
    return done;
}

bool gobo_channels_verify(const char *path, const gobo_channels *theirs, gobo_error *error)
{
    gobo_channels channels;
    gobo_struct_read(&channels, sizeof channels, theirs);
    if (!channels.names)
        return gobo_error_as(error, MISSING, "expected channels, with names");
    size_t size;
    void *bytes = gobo_file_read(path ? path : "", GOBO_IMAGE_FILE_LIMIT, &size, error);
    bool done = bytes && (gobo_exr_has_channels((gobo_bytes){bytes, size}, &channels, error) ||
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
