/* From the numbers in a file to an image. */
#include "media/raster.h"

#include "base/thread.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPAN = 512,     /* pixels that are converted together, on the stack */
    BAND_ROWS = 64, /* rows in one thread's job */
};

typedef struct work {
    const gobo_raster *raster;
    gobo_color_transform *transform;
    const gobo_image *image;
} work;

static void read_span(const gobo_raster *raster, size_t first, size_t count, float *out)
{
    if (raster->depth == 32)
        memcpy(out, (const float *)raster->pixels + first, count * sizeof *out);
    else if (raster->depth == 16)
        for (size_t i = 0; i < count; i++)
            out[i] = (float)((const uint16_t *)raster->pixels)[first + i] / UINT16_MAX;
    else
        for (size_t i = 0; i < count; i++)
            out[i] = (float)((const uint8_t *)raster->pixels)[first + i] / UINT8_MAX;
}

static void divide_by_alpha(float pixel[4])
{
    if (pixel[3] > 0 && pixel[3] < 1)
        for (int i = 0; i < 3; i++)
            pixel[i] /= pixel[3];
    else if (pixel[3] == 0)
        pixel[3] = pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0 ? -0.0f : 0.0f;
}

/* Without a profile, each ink takes its share of the light, and black a share of all three. */
static void mix_inks(float pixel[4])
{
    for (int i = 0; i < 3; i++)
        pixel[i] *= pixel[3];
    pixel[3] = 1;
}

static void make_linear(const work *job, float *values, uint32_t count)
{
    const double *exposure = job->raster->tags.exposure;
    for (int channel = 0; channel < 3; channel++)
        for (uint32_t i = 0; exposure[channel] > 0 && exposure[channel] != 1 && i < count; i++)
            values[4 * i + channel] =
                (float)fmin(values[4 * i + channel] / exposure[channel], FLT_MAX);
    if (job->transform)
        gobo_color_transform_apply(job->transform, values, count);
    else if (job->raster->depth != 32)
        for (uint32_t i = 0; i < 4 * count; i++)
            values[i] = i % 4 == 3 ? values[i] : gobo_srgb_to_linear(values[i]);
}

static void develop_span(const work *job, size_t first, uint32_t count)
{
    const gobo_raster *raster = job->raster;
    float values[4 * SPAN] = {0};
    size_t total = (size_t)4 * count;
    read_span(raster, 4 * first, total, values);
    for (size_t i = 0; raster->premultiplied && i < total; i += 4)
        divide_by_alpha(values + i);
    for (size_t i = 0; raster->inks && !job->transform && i < total; i += 4)
        mix_inks(values + i);
    if (job->image->format == GOBO_IMAGE_RGBA8) {
        uint8_t *out = (uint8_t *)job->image->pixels + 4 * first;
        for (size_t i = 0; i < total; i++)
            out[i] = (uint8_t)(GOBO_MIN(values[i], 1) * UINT8_MAX + 0.5f);
        return;
    }
    make_linear(job, values, count);
    for (size_t i = 0; raster->inks && i < total; i += 4)
        values[i + 3] = 1;
    memcpy((float *)job->image->pixels + 4 * first, values, total * sizeof *values);
}

static void develop_band(void *user, uint32_t band)
{
    const work *job = user;
    size_t width = job->raster->width;
    size_t end = width * GOBO_MIN((band + 1) * BAND_ROWS, job->raster->height);
    for (size_t first = width * band * BAND_ROWS; first < end; first += SPAN)
        develop_span(job, first, (uint32_t)GOBO_MIN(SPAN, end - first));
}

void gobo_raster_develop(const gobo_raster *raster, gobo_color_transform *transform,
                         const gobo_image *image)
{
    bool is_ready = raster->pixels == image->pixels && !transform && !raster->inks &&
                    !raster->premultiplied && raster->tags.exposure[0] == 0;
    if (!is_ready)
        gobo_parallel_for((raster->height + BAND_ROWS - 1) / BAND_ROWS, develop_band,
                          &(work){raster, transform, image});
}

bool gobo_image_orient(gobo_image *image, uint32_t orientation, gobo_error *error)
{
    /* For each orientation: whether the stored rows are seen as columns, and whether the stored
     * picture is read from its right and from its bottom. */
    static const struct {
        bool transposed, from_right, from_bottom;
    } ways[] = {[2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
                [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
                [8] = {true, true, false}};
    if (orientation < 2 || orientation > 8)
        return true;
    char *turned = malloc(gobo_image_size(image));
    if (!turned)
        return gobo_error_memory(error);
    uint32_t width = image->width, height = image->height;
    size_t pixel_size = gobo_image_size(image) / width / height;
    const char *pixel = image->pixels;
    for (uint32_t y = 0; y < height; y++) {
        size_t down = ways[orientation].from_bottom ? height - 1 - y : y;
        for (uint32_t x = 0; x < width; x++, pixel += pixel_size) {
            size_t across = ways[orientation].from_right ? width - 1 - x : x;
            size_t place =
                ways[orientation].transposed ? across * height + down : down * width + across;
            memcpy(turned + place * pixel_size, pixel, pixel_size);
        }
    }
    free(image->pixels);
    image->pixels = turned;
    if (ways[orientation].transposed) {
        image->width = height;
        image->height = width;
    }
    return true;
}
