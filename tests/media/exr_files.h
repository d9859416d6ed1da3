/* OpenEXR files of many kinds, written through the library's C++ interface. */
#ifndef GOBO_TESTS_MEDIA_EXR_FILES_H
#define GOBO_TESTS_MEDIA_EXR_FILES_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The file's sides are even, as subsampled chroma needs. It is taller than the rows that any
 * compression packs together, and than those that the reader takes at once. */
enum {
    EXR_WIDTH = 10,
    EXR_HEIGHT = 300,
    EXR_COMPRESSIONS = 10
};

/* Each channel holds its `value` times this. */
static inline float exr_ramp(int x, int y)
{
    return 1 + (float)x / 64 + (float)y / 512;
}

typedef struct exr_channel {
    const char *name; /* NULL ends a list */
    float value;
    bool flat; /* it holds its value everywhere */
} exr_channel;

typedef struct exr_part {
    exr_channel channels[12]; /* none: the end of a list of parts */
    const char *name;
    int compression; /* an Imf::Compression */
    bool floats, tiled, bottom_up;
    int origin[2];          /* of the data window */
    int display_size[2];    /* from 0, 0; zeros give the data's size */
    const float *primaries; /* the x and y of red, green, blue and white */
} exr_part;

void exr_write(const char *path, const exr_part *parts);
/* Writes luminance and subsampled chroma. */
void exr_write_chroma(const char *path, float red, float green, float blue);
/* The numbers of a file's first row, as stored. */
void exr_read_row(const char *path, float *rgba);

#ifdef __cplusplus
}
#endif
#endif
