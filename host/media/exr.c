/* OpenEXR: read by tinyexr, and written here as scan lines with ZIP compression, so that every
 * build can write it. Numbers in the file are little-endian, like the machines that Gobo runs on.
 */
#include "media/codec.h"

#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

#if GOBO_HAS_TINYEXR
#include <tinyexr.h>

static bool fail(const char *message, gobo_error *error)
{
    if (!message)
        return gobo_error_set(error, "damaged or cut short");
    gobo_error_format(error, "%.*s", (int)strcspn(message, "\n"), message);
    FreeEXRErrorMessage(message);
    return false;
}

bool gobo_exr_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    EXRVersion version;
    EXRHeader header;
    const char *message = NULL;
    InitEXRHeader(&header);
    bool done = !ParseEXRVersionFromMemory(&version, file.data, file.size) &&
                !ParseEXRHeaderFromMemory(&header, &version, file.data, file.size, &message);
    EXRBox2i window = header.data_window;
    *image = (gobo_image){.width = (uint32_t)window.max_x - (uint32_t)window.min_x + 1,
                          .height = (uint32_t)window.max_y - (uint32_t)window.min_y + 1,
                          .format = GOBO_IMAGE_RGBA32F};
    FreeEXRHeader(&header);
    return done || fail(message, error);
}

bool gobo_exr_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    float *pixels = NULL;
    int width = 0, height = 0;
    const char *message = NULL;
    bool done = !LoadEXRFromMemory(&pixels, &width, &height, file.data, file.size, &message) &&
                (uint32_t)width == image->width && (uint32_t)height == image->height;
    if (done)
        memcpy(image->pixels, pixels, gobo_image_size(image));
    free(pixels);
    return done || fail(message, error);
}
#else
bool gobo_exr_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    (void)file, (void)image;
    return gobo_error_set(error, "Gobo was built without tinyexr");
}

bool gobo_exr_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return gobo_exr_unpack(file, image, error);
}
#endif

enum {
    BLOCK_ROWS = 16,
    BLOCK_HEAD = 8, /* its first row and its size */
    HEADER_ROOM = 512,
    TYPE_FLOAT = 2,
    COMPRESSION_ZIP = 3
};

/* Each block is packed into a slot of its own, and the slots are closed up afterwards. */
typedef struct packing {
    const gobo_image *image;
    unsigned char *slots;
    size_t slot_size;
} packing;

static unsigned char *put(unsigned char *at, const void *bytes, size_t size)
{
    memcpy(at, bytes, size);
    return at + size;
}

static unsigned char *put_attribute(unsigned char *at, const char *name, const char *type,
                                    const void *value, uint32_t size)
{
    at = put(put(at, name, strlen(name) + 1), type, strlen(type) + 1);
    return put(put(at, &size, sizeof size), value, size);
}

static unsigned char *put_header(unsigned char *at, const gobo_image *image)
{
    unsigned char channels[4 * 18 + 1] = {0}, *channel = channels;
    for (const char *name = "ABGR"; *name; name++) {
        channel = put(channel, (char[]){*name, 0}, 2);
        channel = put(channel, (uint32_t[]){TYPE_FLOAT, 0, 1, 1}, 16);
    }
    const uint32_t window[] = {0, 0, image->width - 1, image->height - 1};
    at = put(at, (unsigned char[]){0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0}, 8);
    at = put_attribute(at, "channels", "chlist", channels, sizeof channels);
    at = put_attribute(at, "compression", "compression", &(char){COMPRESSION_ZIP}, 1);
    at = put_attribute(at, "dataWindow", "box2i", window, sizeof window);
    at = put_attribute(at, "displayWindow", "box2i", window, sizeof window);
    at = put_attribute(at, "lineOrder", "lineOrder", "", 1);
    at = put_attribute(at, "pixelAspectRatio", "float", &(float){1}, 4);
    at = put_attribute(at, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    at = put_attribute(at, "screenWindowWidth", "float", &(float){1}, 4);
    return put(at, "", 1);
}

/* A row holds all of its A, then B, G and R. */
static void split_channels(const float *pixels, uint32_t width, uint32_t rows, float *out)
{
    for (uint32_t y = 0; y < rows; y++, pixels += (size_t)width * 4)
        for (int channel = 3; channel >= 0; channel--)
            for (size_t x = 0; x < width; x++)
                *out++ = pixels[x * 4 + channel];
}

/* Even bytes, then odd ones, each as the difference from the one before. */
static void predict(const unsigned char *restrict bytes, size_t size, unsigned char *restrict out)
{
    size_t half = size / 2;
    out[0] = bytes[0];
    out[half] = (unsigned char)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        out[i] = (unsigned char)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        out[half + i] = (unsigned char)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

/* A size of zero says that memory ran out. */
static void pack_block(void *user, uint32_t block)
{
    const packing *job = user;
    const gobo_image *image = job->image;
    unsigned char *slot = job->slots + block * job->slot_size;
    uint32_t head[2] = {block * BLOCK_ROWS, 0};
    uint32_t rows = GOBO_MIN(BLOCK_ROWS, image->height - head[0]);
    size_t row_floats = (size_t)image->width * 4, size = rows * row_floats * sizeof(float);
    float *plain = calloc(2, size);
    if (plain) {
        unsigned char *predicted = (unsigned char *)plain + size;
        split_channels((float *)image->pixels + head[0] * row_floats, image->width, rows, plain);
        predict((unsigned char *)plain, size, predicted);
        size_t packed = gobo_deflate(predicted, size, slot + BLOCK_HEAD);
        if (packed >= size)
            memcpy(slot + BLOCK_HEAD, plain, size);
        head[1] = (uint32_t)GOBO_MIN(packed, size);
    }
    free(plain);
    put(slot, head, sizeof head);
}

static size_t close_up(const packing *job, uint32_t blocks, unsigned char *file)
{
    unsigned char *table = put_header(file, job->image);
    uint64_t offset = (uint64_t)(table - file) + blocks * sizeof offset;
    for (uint32_t block = 0; block < blocks; block++) {
        const unsigned char *slot = job->slots + block * job->slot_size;
        uint32_t head[2];
        memcpy(head, slot, sizeof head);
        if (!head[1])
            return 0;
        table = put(table, &offset, sizeof offset);
        memmove(file + offset, slot, BLOCK_HEAD + head[1]);
        offset += BLOCK_HEAD + head[1];
    }
    return (size_t)offset;
}

void *gobo_exr_encode(const gobo_image *image, size_t *size, gobo_error *error)
{
    uint32_t blocks = (image->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    size_t front = HEADER_ROOM + blocks * sizeof(uint64_t);
    size_t slot_size = BLOCK_HEAD + gobo_deflate_bound((size_t)image->width * BLOCK_ROWS * 16);
    unsigned char *file = malloc(front + blocks * slot_size);
    if (file) {
        packing job = {image, file + front, slot_size};
        gobo_parallel_for(blocks, pack_block, &job);
        *size = close_up(&job, blocks, file);
        if (*size)
            return file;
    }
    free(file);
    gobo_error_format(error, "out of memory");
    return NULL;
}
