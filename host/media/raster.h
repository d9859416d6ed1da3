/* A picture as a file holds it, and the reader and the writer of each format. */
#ifndef GOBO_MEDIA_RASTER_H
#define GOBO_MEDIA_RASTER_H

#ifdef __cplusplus
extern "C" {
#endif

#include "media/codec.h"

/* What a file says about how to show its numbers. Zero says nothing, which means sRGB for integers
 * and linear light with sRGB's primaries for floats. */
typedef struct gobo_raster_tags {
    uint32_t orientation; /* from 1 to 8, as in TIFF and EXIF */
    void *profile;        /* ICC, for free(); it overrides `gamma` and `primaries` */
    size_t profile_size;
    double gamma;        /* light is the number to this power */
    double primaries[8]; /* the x and y of red, green, blue and white */
    double exposure[3];  /* what each channel's light has been multiplied by */
} gobo_raster_tags;

typedef struct gobo_raster {
    uint32_t width, height;
    uint32_t depth; /* of a channel: 8 or 16 for unsigned integers, 32 for floats */
    bool grey;      /* the file has one channel of colour, which is repeated here */
    bool inks;      /* the channels are C, M, Y and K, each as the light that it lets through */
    bool premultiplied;
    void *pixels; /* four channels, from the first row that is stored */
    gobo_raster_tags tags;
    bool flawed; /* the reader passed over a fault, such as a missing end after the last pixel */
} gobo_raster;

static inline size_t gobo_raster_row_size(const gobo_raster *raster)
{
    return (size_t)raster->width * raster->depth / 2;
}

static inline void *gobo_raster_row(const gobo_raster *raster, uint32_t y)
{
    return (char *)raster->pixels + y * gobo_raster_row_size(raster);
}

/* A reader is called twice. With no `pixels` it fills in what comes before them. Then it is given
 * the same raster with room for the pixels, and fills in those and the tags. The room is zeroed,
 * except for the formats that a texture can have. */
bool gobo_png_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);
bool gobo_jpeg_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);
bool gobo_webp_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);
bool gobo_tiff_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);
bool gobo_hdr_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);
bool gobo_exr_read(gobo_bytes file, gobo_raster *raster, gobo_error *error);

bool gobo_exr_has_channels(gobo_bytes file, const gobo_channels *channels, gobo_error *error);

/* A writer takes a raster of a depth that its format has, and appends to `file`. */
typedef GOBO_ARRAY(unsigned char) gobo_file_bytes;
bool gobo_png_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error);
bool gobo_jpeg_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error);
bool gobo_exr_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error);
bool gobo_exr_write_channels(const gobo_channels *channels, gobo_file_bytes *file,
                             gobo_error *error);

/* ---- write.c ---- */

/* Writes at `offset`, which is at most the file's size. False if memory ran out. */
bool gobo_file_bytes_put(gobo_file_bytes *file, size_t offset, const void *bytes, size_t size);

/* ---- convert.c ---- */

bool gobo_image_check_size(uint32_t width, uint32_t height, gobo_error *error);
float gobo_srgb_to_linear(float srgb);
/* Converts an image to `depth`: sRGB for 8 and 16, linear for 32. The pixels are for free(). */
bool gobo_raster_from_image(const gobo_image *image, uint32_t depth, gobo_raster *raster,
                            gobo_error *error);

/* ---- tags.c ---- */

/* False if memory ran out. */
bool gobo_tags_keep_profile(gobo_raster_tags *tags, const void *bytes, size_t size);
/* Takes the orientation from EXIF data, with or without JPEG's "Exif" before it. What cannot be
 * understood is ignored. False if memory ran out. */
bool gobo_tags_read_exif(gobo_raster_tags *tags, const void *bytes, size_t size);

/* ---- color.c ---- */

/* Converts a raster's numbers to linear light with sRGB's primaries. */
typedef struct gobo_color_transform gobo_color_transform;
/* Gives NULL if the tags say nothing other than the default. */
bool gobo_color_transform_create(const gobo_raster *raster, gobo_color_transform **transform,
                                 gobo_error *error);
/* Converts `count` pixels of four floats in place. Threads may share a transform. */
void gobo_color_transform_apply(gobo_color_transform *transform, float *pixels, uint32_t count);
void gobo_color_transform_destroy(gobo_color_transform *transform); /* accepts NULL */
/* Writes an ICC profile for sRGB, and returns its size, or 0 if memory ran out. */
uint32_t gobo_color_srgb_profile(unsigned char *bytes, uint32_t room);

/* ---- develop.c ---- */

/* Fills the pixels of `image`, which has the raster's size and may share its memory if their depths
 * are equal. RGBA8 takes the numbers, and RGBA32F the light. `transform` may be NULL. */
void gobo_raster_develop(const gobo_raster *raster, gobo_color_transform *transform,
                         const gobo_image *image);
/* Turns an image as an orientation from 1 to 8 asks. Any other leaves it alone. */
bool gobo_image_orient(gobo_image *image, uint32_t orientation, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
