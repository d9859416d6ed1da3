/* Radiance's RGBE pictures (Greg Ward, "Real Pixels", Graphics Gems II). */
#include "media/raster.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_ROOM = 128,
    RUN_FLAG = 128,
    EXPONENT_BIAS = 128 + 8
};

typedef struct header {
    uint32_t width, height;
    bool upwards, leftwards;
    gobo_raster_tags tags;
} header;

static const unsigned char *take(gobo_bytes *file, size_t count)
{
    if (count > file->size)
        return NULL;
    *file = (gobo_bytes){file->data + count, file->size - count};
    return file->data - count;
}

static bool take_line(gobo_bytes *file, char line[LINE_ROOM])
{
    const unsigned char *end = memchr(file->data, '\n', file->size);
    if (!end)
        return false;
    size_t length = (size_t)(end - file->data), kept = GOBO_MIN(length, LINE_ROOM - 1);
    memcpy(line, take(file, length + 1), kept);
    line[kept] = 0;
    line[strcspn(line, "\r")] = 0;
    return true;
}

/* Reads such as "-Y 512", and gives 0 for anything else. */
static uint32_t take_axis(char **text, char axis, bool *negative)
{
    char *at = *text + strspn(*text, " ");
    if ((at[0] != '-' && at[0] != '+') || at[1] != axis)
        return 0;
    *negative = at[0] == '-';
    unsigned long length = strtoul(at + 2, text, 10);
    return (uint32_t)GOBO_MIN(length, UINT32_MAX);
}

/* Reads the numbers of a line that starts with `key`. False unless all are above zero: some
 * programs write zeros where they have nothing to say. */
static bool read_numbers(const char *line, const char *key, double *numbers, int count)
{
    if (strncmp(line, key, strlen(key)) != 0)
        return false;
    const char *at = line + strlen(key);
    for (int i = 0; i < count; i++) {
        at = gobo_number_read(at, &numbers[i]);
        if (!at || numbers[i] <= 0)
            return false;
    }
    return true;
}

/* Each program that scales the pixels adds a line, so the factors multiply. */
static void read_variable(const char *line, gobo_raster_tags *tags)
{
    double numbers[8];
    if (read_numbers(line, "PRIMARIES=", numbers, 8))
        memcpy(tags->primaries, numbers, sizeof numbers);
    bool is_exposure = read_numbers(line, "EXPOSURE=", numbers, 1);
    if (is_exposure || read_numbers(line, "COLORCORR=", numbers, 3))
        for (int i = 0; i < 3; i++)
            tags->exposure[i] *= numbers[is_exposure ? 0 : i];
}

static bool take_header(gobo_bytes *file, header *out, gobo_error *error)
{
    char line[LINE_ROOM], *at = line;
    *out = (header){.tags.exposure = {1, 1, 1}};
    do {
        if (!take_line(file, line))
            return gobo_error_as(error, MALFORMED, "cut short");
        if (strstr(line, "FORMAT=") == line && !strstr(line, "32-bit_rle_rgbe"))
            return gobo_error_as(error, UNSUPPORTED,
                                 "only the format 32-bit_rle_rgbe is supported");
        read_variable(line, &out->tags);
    } while (*line);
    if (!take_line(file, line))
        return gobo_error_as(error, MALFORMED, "cut short");
    bool downwards = true;
    out->height = take_axis(&at, 'Y', &downwards);
    out->width = take_axis(&at, 'X', &out->leftwards);
    out->upwards = !downwards;
    return (out->width && out->height) ||
           gobo_error_as(error, MALFORMED, "expected a size such as \"-Y 512 +X 1024\"");
}

static bool take_runs(gobo_bytes *file, unsigned char *channel, uint32_t width)
{
    for (uint32_t x = 0; x < width;) {
        const unsigned char *code = take(file, 1);
        if (!code)
            return false;
        bool run = *code > RUN_FLAG;
        uint32_t count = run ? *code - RUN_FLAG : *code;
        const unsigned char *values = take(file, run ? 1 : count);
        if (!values || !count || count > width - x)
            return false;
        for (uint32_t i = 0; i < count; i++)
            channel[4 * x++] = values[run ? 0 : i];
    }
    return true;
}

static bool take_row(gobo_bytes *file, unsigned char *row, uint32_t width)
{
    const unsigned char marker[4] = {2, 2, (unsigned char)(width >> 8), (unsigned char)width};
    if (width >= 8 && file->size >= 4 && !memcmp(file->data, marker, 4)) {
        take(file, 4);
        return take_runs(file, row, width) && take_runs(file, row + 1, width) &&
               take_runs(file, row + 2, width) && take_runs(file, row + 3, width);
    }
    const unsigned char *flat = take(file, (size_t)width * 4);
    if (flat)
        memcpy(row, flat, (size_t)width * 4);
    return flat != NULL;
}

bool gobo_hdr_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    header head;
    if (!take_header(&file, &head, error))
        return false;
    if (!raster->pixels) {
        *raster = (gobo_raster){head.width, head.height, 32, .tags = head.tags};
        return true;
    }
    unsigned char *row = calloc(head.width, 4);
    if (!row)
        return gobo_error_memory(error);
    float scales[256] = {0};
    for (int i = 1; i < 256; i++)
        scales[i] = ldexpf(1, i - EXPONENT_BIAS);
    uint32_t y = 0;
    for (; y < head.height && take_row(&file, row, head.width); y++) {
        size_t first = (size_t)(head.upwards ? head.height - 1 - y : y) * head.width;
        float *out = (float *)raster->pixels + first * 4;
        for (uint32_t x = 0; x < head.width; x++, out += 4) {
            const unsigned char *rgbe = row + 4 * (head.leftwards ? head.width - 1 - x : x);
            for (int i = 0; i < 3; i++)
                out[i] = (float)rgbe[i] * scales[rgbe[3]];
            out[3] = 1;
        }
    }
    free(row);
    return y == head.height || gobo_error_as(error, MALFORMED, "damaged or cut short in row %u", y);
}
