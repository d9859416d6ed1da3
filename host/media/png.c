#include "media/codec.h"

#include <stdlib.h>
#include <string.h>

#if GOBO_HAS_SPNG
#include <spng.h>

/* Reads the header, and the pixels too if `image` has room for them. */
static bool read_png(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    spng_ctx *context = spng_ctx_new(0);
    if (!context)
        return gobo_error_memory(error);
    struct spng_ihdr header = {0};
    int status = spng_set_png_buffer(context, file.data, file.size);
    if (!status)
        status = spng_get_ihdr(context, &header);
    if (!status && image->pixels)
        status = spng_decode_image(context, image->pixels, gobo_image_size(image), SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    spng_ctx_free(context);
    image->width = header.width;
    image->height = header.height;
    return !status ||
           gobo_error_set(error, "%s", status == SPNG_IO_EOF ? "cut short" : spng_strerror(status));
}

bool gobo_png_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return read_png(file, image, error);
}

bool gobo_png_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    gobo_image target = *image;
    return read_png(file, &target, error);
}
#endif

enum {
    CHUNK_HEAD = 8, /* length and type */
    CHUNK_TAIL = 4, /* CRC */
    FILTER_UP = 2
};

static void put_big_endian(unsigned char *at, size_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (unsigned char)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes that already lie at chunk + CHUNK_HEAD. Returns the next chunk's place.
 */
static unsigned char *close_chunk(unsigned char *chunk, const char type[4], size_t size)
{
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, gobo_crc32(chunk + 4, size + 4));
    return chunk + CHUNK_HEAD + size + CHUNK_TAIL;
}

/* On rendered pictures, the difference from the row above packs about as well as a search among
 * the filters, and runs at the speed of memory. */
static void filter_rows(const gobo_image *image, unsigned char *restrict out)
{
    size_t stride = (size_t)image->width * 4;
    const unsigned char *row = image->pixels;
    *out = 0;
    memcpy(out + 1, row, stride);
    for (uint32_t y = 1; y < image->height; y++) {
        const unsigned char *above = row;
        row += stride;
        out += stride + 1;
        *out = FILTER_UP;
        for (size_t i = 0; i < stride; i++)
            out[i + 1] = (unsigned char)(row[i] - above[i]);
    }
}

static unsigned char *put_header(unsigned char *at, const gobo_image *image)
{
    static const unsigned char signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const unsigned char eight_bit_rgba[] = {8, 6, 0, 0, 0};
    memcpy(at, signature, sizeof signature);
    at += sizeof signature;
    put_big_endian(at + CHUNK_HEAD, image->width);
    put_big_endian(at + CHUNK_HEAD + 4, image->height);
    memcpy(at + CHUNK_HEAD + 8, eight_bit_rgba, sizeof eight_bit_rgba);
    at = close_chunk(at, "IHDR", 8 + sizeof eight_bit_rgba);
    at[CHUNK_HEAD] = 0; /* perceptual intent */
    return close_chunk(at, "sRGB", 1);
}

void *gobo_png_encode(const gobo_image *image, size_t *size, gobo_error *error)
{
    const size_t room_for_chunks = 128;
    size_t filtered_size = gobo_image_size(image) + image->height, packed_size = 0;
    unsigned char *filtered = malloc(filtered_size);
    unsigned char *file = malloc(gobo_deflate_bound(filtered_size) + room_for_chunks), *at = file;
    if (filtered && file) {
        filter_rows(image, filtered);
        at = put_header(file, image);
        packed_size = gobo_deflate(filtered, filtered_size, at + CHUNK_HEAD);
    }
    free(filtered);
    if (!packed_size) {
        free(file);
        gobo_error_format(error, "out of memory");
        return NULL;
    }
    at = close_chunk(close_chunk(at, "IDAT", packed_size), "IEND", 0);
    *size = (size_t)(at - file);
    return file;
}
