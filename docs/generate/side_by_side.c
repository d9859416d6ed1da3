/* usage: side_by_side LEFT RIGHT OUTPUT X Y ZOOM
 * Sets the same part of two pictures next to each other: from X, Y, with each pixel ZOOM wide. */
#include <gobo/image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PANEL_WIDTH = 352,
    HEIGHT = 200,
    GAP = 16,
    WIDTH = 2 * PANEL_WIDTH + GAP
};

typedef struct crop {
    size_t x, y, zoom;
} crop;

static bool paste(const char *path, crop from, uint32_t *corner, gobo_error *error)
{
    gobo_image image;
    if (!gobo_image_load(path, &image, error))
        return false;
    bool fits = image.format == GOBO_IMAGE_RGBA8 && from.zoom > 0 &&
                from.x + (PANEL_WIDTH - 1) / from.zoom < image.width &&
                from.y + (HEIGHT - 1) / from.zoom < image.height;
    if (!fits)
        snprintf(error->message, sizeof error->message, "%s has no such part in 8 bits", path);
    const uint32_t *pixels = image.pixels;
    for (size_t y = 0; fits && y < HEIGHT; y++)
        for (size_t x = 0; x < PANEL_WIDTH; x++)
            corner[y * WIDTH + x] =
                pixels[(from.y + y / from.zoom) * image.width + from.x + x / from.zoom];
    gobo_image_free(&image);
    return fits;
}

int main(int argc, char **argv)
{
    if (argc != 7) {
        fputs("usage: side_by_side LEFT RIGHT OUTPUT X Y ZOOM\n", stderr);
        return 2;
    }
    crop from = {strtoul(argv[4], NULL, 10), strtoul(argv[5], NULL, 10),
                 strtoul(argv[6], NULL, 10)};
    static uint32_t pixels[WIDTH * HEIGHT];
    memset(pixels, 0xff, sizeof pixels);
    gobo_image both = {.width = WIDTH, .height = HEIGHT, .pixels = pixels};
    gobo_error error;
    if (paste(argv[1], from, pixels, &error) &&
        paste(argv[2], from, pixels + PANEL_WIDTH + GAP, &error) &&
        gobo_image_save(argv[3], &both, &error))
        return 0;
    fprintf(stderr, "side_by_side: %s\n", error.message);
    return 1;
}
