/* What Gobo and libplacebo are both given: a frame of video, and a colour table. */
#ifndef GOBO_BENCH_FOOTAGE_H
#define GOBO_BENCH_FOOTAGE_H

#include "workload.h"

#include <stdio.h>

/* For a scaler, a cartoon at half the workload's size, in sRGB bytes. With a table, the same at
 * the whole size, as floats of linear light. Both are RGBA, and the caller frees them. */
typedef struct footage {
    uint32_t width, height;
    unsigned char *bytes;
    float *light;
} footage;

footage footage_make(const workload *work);

/* Writes a .cube table of 33 entries a side. */
void footage_write_table(FILE *file);

#endif
