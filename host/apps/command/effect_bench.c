#include "command/effect_bench.h"

enum {
    PATTERN_WIDTH = 64,
    PATTERN_HEIGHT = 48,
    SQUARE = 8,
    /* Scalers run only when the output is larger than their source. */
    MAGNIFICATION = 4,
};

/* Red grows to the right and green downwards, and blue is a chequerboard. */
static bool set_pattern(gobo_renderer *renderer, gobo_error *error)
{
    uint8_t pixels[PATTERN_HEIGHT][PATTERN_WIDTH][4];
    for (int y = 0; y < PATTERN_HEIGHT; y++) {
        for (int x = 0; x < PATTERN_WIDTH; x++) {
            pixels[y][x][0] = (uint8_t)(x * UINT8_MAX / (PATTERN_WIDTH - 1));
            pixels[y][x][1] = (uint8_t)(y * UINT8_MAX / (PATTERN_HEIGHT - 1));
            pixels[y][x][2] = (x / SQUARE + y / SQUARE) % 2 ? UINT8_MAX : 0;
            pixels[y][x][3] = UINT8_MAX;
        }
    }
    gobo_image pattern = {PATTERN_WIDTH, PATTERN_HEIGHT, GOBO_IMAGE_RGBA8, .pixels = pixels};
    return gobo_renderer_set_input(renderer, GOBO_IMAGE_TEXTURE, &pattern, error);
}

bool gobo_effect_bench_open(gobo_effect_bench *bench, const gobo_options *options,
                            gobo_error *error)
{
    bench->options = *options;
    bench->options.subject = NULL;
    bench->options.graph = GOBO_IMAGE_GRAPH;
    if (!options->size.given && !options->inputs.count)
        bench->options.size = (gobo_numbers){
            {PATTERN_WIDTH * MAGNIFICATION, PATTERN_HEIGHT * MAGNIFICATION}, .given = true};
    /* A build that fails returns to the running graph, so that must have the picture. */
    return gobo_session_open(&bench->session, &bench->options, NULL, error) &&
           (options->inputs.count || set_pattern(bench->session.renderer, error)) &&
           gobo_renderer_build(bench->session.renderer, error);
}

const char *gobo_effect_bench_load(gobo_effect_bench *bench, const char *path, gobo_error *error)
{
    gobo_renderer *renderer = bench->session.renderer;
    /* Building the bare graph first keeps an earlier effect of the same name from handing over its
     * state. */
    if (!gobo_graph_load(renderer, GOBO_IMAGE_GRAPH, error) ||
        !gobo_renderer_build(renderer, error))
        return NULL;
    const char *task = gobo_graph_insert_file(renderer, path, NULL, error);
    if (!task)
        return NULL;
    gobo_error_format(&bench->task, "%s", task);
    return gobo_renderer_build(renderer, error) ? bench->task.message : NULL;
}
