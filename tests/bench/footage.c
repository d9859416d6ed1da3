#include "footage.h"

#include <math.h>
#include <stdlib.h>

enum {
    TABLE_SIDE = 33
};

/* Outlined patches of colour, with edges at every angle, which is what a scaler changes. */
static float cartoon(float x, float y, int channel)
{
    float wave = sinf(x / 11 + 2 * sinf(y / 23)) + sinf(y / 7 + 3 * cosf(x / 37));
    float fill = 0.55f + 0.3f * sinf((wave > 0 ? x : y) / 90 + 2.1f * (float)channel);
    return fill * fminf(0.15f + 4 * fabsf(wave), 1);
}

footage footage_make(const workload *work)
{
    uint32_t divisor = work->table ? 1 : 2;
    footage made = {work->width / divisor, work->height / divisor};
    size_t count = (size_t)made.width * made.height * 4;
    void *memory = calloc(count + 1, work->table ? sizeof(float) : 1);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    made.light = work->table ? memory : NULL;
    made.bytes = work->table ? NULL : memory;
    for (size_t i = 0; i < count; i++) {
        size_t x = i / 4 % made.width, y = i / 4 / made.width;
        float value = i % 4 == 3 ? 1 : cartoon((float)x, (float)y, (int)(i % 4));
        if (work->table)
            made.light[i] = i % 4 == 3 ? 1 : 12 * value * value * value * value;
        else
            ((unsigned char *)memory)[i] = (unsigned char)lroundf(255 * value);
    }
    return made;
}

void footage_write_table(FILE *file)
{
    fprintf(file, "LUT_3D_SIZE %d\n", TABLE_SIDE);
    for (int blue = 0; blue < TABLE_SIDE; blue++) {
        for (int green = 0; green < TABLE_SIDE; green++) {
            for (int red = 0; red < TABLE_SIDE; red++) {
                double r = red / (TABLE_SIDE - 1.0), g = green / (TABLE_SIDE - 1.0),
                       b = blue / (TABLE_SIDE - 1.0);
                fprintf(file, "%f %f %f\n", 0.8 * r * r + 0.2 * g, 0.7 * g + 0.3 * r * b,
                        0.1 + 0.8 * sqrt(b * (1 + g) / 2));
            }
        }
    }
}
