/* Runs one effect file on a small picture, and checks its sRGB-encoded result. */
#ifndef GOBO_TESTS_EFFECT_RIG_H
#define GOBO_TESTS_EFFECT_RIG_H

#include "rig.h"

#include <math.h>

enum {
    WIDTH = 8,
    HEIGHT = 4
};

static inline double from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static inline double to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* The task is "fx", and `inputs` its wires. Encoded, the texel x, y of "picture" is
 * (x / WIDTH, y / HEIGHT, 0.5) from the top left, and "grey" is 0.25. */
static inline gobo_renderer *start_wired(const char *type, const char *path, const char *inputs)
{
    char graph[512];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'fx.output', 'textures': {'picture': {}, 'grey': {}},"
             " 'tasks': [{'name': 'fx', 'type': '%s', 'inputs': {%s}}]}",
             type, inputs);
    gobo_renderer *renderer = rig_start(graph, WIDTH, HEIGHT);
    float pixels[HEIGHT][WIDTH][4], grey = (float)from_srgb(0.25);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x],
                   (float[]){(float)from_srgb((double)x / WIDTH),
                             (float)from_srgb((double)y / HEIGHT), (float)from_srgb(0.5), 1},
                   sizeof pixels[y][x]);
    rig_input("picture", WIDTH, HEIGHT, pixels[0][0]);
    rig_input("grey", 1, 1, (float[]){grey, grey, grey, 1});
    rig_set("fx.file=%s", path);
    return renderer;
}

static inline gobo_renderer *start_effect(const char *type, const char *path, const char *text)
{
    return start_wired(type, test_write_text(path, text), "'source': 'picture'");
}

/* Within half a step of 8 bits. x and y count from the top left. */
#define CHECK_ENCODED(x, y, red, green, blue)                                                      \
    do {                                                                                           \
        const double expected[3] = {red, green, blue};                                             \
        for (int channel = 0; channel < 3; channel++)                                              \
            CHECK_NEAR(to_srgb(rig_pixel(x, y)[channel]), expected[channel], 0.5 / 255);           \
    } while (0)

#define CHECK_REFUSED(code, part) (rig_refusal(), CHECK_ERROR(RIG_ERROR, code, part))

/* In the text, ' stands for ". */
static inline const char *write_quoted(const char *path, const char *text)
{
    char copy[4096];
    REQUIRE(strlen(text) < sizeof copy);
    for (size_t i = 0; i <= strlen(text); i++)
        copy[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return test_write_text(path, copy);
}

/* A PNG of one column, whose texels are given from the top as 0xRRGGBB. */
static inline void write_column(const char *path, uint32_t top, uint32_t bottom)
{
    uint8_t pixels[8] = {(uint8_t)(top >> 16),    (uint8_t)(top >> 8),    (uint8_t)top,    255,
                         (uint8_t)(bottom >> 16), (uint8_t)(bottom >> 8), (uint8_t)bottom, 255};
    RIG_OK(
        gobo_image_save(path, &(gobo_image){1, 2, GOBO_IMAGE_RGBA8, .pixels = pixels}, RIG_ERROR));
}

#endif
