#include "match.h"

#include <gobo/image.h>

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name, *program, *word;
} players[PLAYERS] = {
    {"gobo", "bench_play_gobo"},
    {"filament", "bench_play_filament"},
    {"libplacebo", "bench_play_libplacebo"},
    {"libplacebo_in_compute", "bench_play_libplacebo", "compute=1"},
};

static const char *const measures[MEASURES] = {"frame_ms", "cpu_ms", "busy_ms", "peak_mb",
                                               "start_ms"};

bool player_exists(const bench *self, int player)
{
    return child_exists(self, players[player].program);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gobo_image shape_of(const bench *self, const match *it)
{
    return (gobo_image){self->width << it->doubled, self->height << it->doubled, GOBO_IMAGE_RGBA8};
}

/* Reads the picture that the latest player left, and saves it if that was asked for. */
static gobo_image take_picture(bench *self, const match *it, int player)
{
    TEXT(raw, "%s/pixels", self->scratch);
    TEXT(path, "%s/%s_%s.png", self->pictures ? self->pictures : "", it->picture,
         players[player].name);
    gobo_image image = shape_of(self, it);
    size_t count = (size_t)image.width * image.height;
    image.pixels = calloc(count, 4);
    gobo_error error = {"the player left no picture"};
    FILE *file = fopen(raw.is, "rb");
    if (!file || !image.pixels || fread(image.pixels, 4, count, file) != count ||
        (self->pictures && !gobo_image_save(path.is, &image, &error))) {
        fprintf(stderr, "gobo_bench: %s\n", error.message);
        self->failed = true;
    }
    if (file)
        fclose(file);
    return image;
}

static double mean_difference(const gobo_image *a, const gobo_image *b)
{
    const unsigned char *first = a->pixels, *second = b->pixels;
    if (!first || !second)
        return NAN;
    size_t count = (size_t)a->width * a->height;
    double sum = 0;
    for (size_t i = 0; i < 4 * count; i++)
        sum += i % 4 == 3 ? 0 : abs(first[i] - second[i]);
    return sum / (3 * (double)count);
}

json_t *play(bench *self, const match *it, int player)
{
    gobo_image shape = shape_of(self, it);
    TEXT(size, "size=%ux%u", shape.width, shape.height);
    TEXT(pixels, "pixels=%s/pixels", self->scratch);
    TEXT(cache, "%s/cacheXXXXXX", self->scratch);
    setenv("XDG_CACHE_HOME", it->cold && mkdtemp(cache.is) ? cache.is : self->scratch, 1);
    const char *arguments[8] = {0};
    size_t count = 0;
    for (; count < 4 && it->words[count]; count++)
        arguments[count] = it->words[count];
    arguments[count++] = size.is;
    if (players[player].word)
        arguments[count++] = players[player].word;
    arguments[count] = it->picture ? pixels.is : NULL;
    json_t *report = child_play(self, players[player].program, arguments);
    self->failed |= !report && player == GOBO;
    return report;
}

score play_match(bench *self, match it)
{
    double samples[PLAYERS][MEASURES][MOST_ROUNDS];
    gobo_image pictures[PLAYERS] = {0};
    unsigned chosen = 1 << GOBO | (it.alone ? 0 : it.peers ? it.peers : 1 << FILAMENT);
    bool runs[PLAYERS];
    for (int player = 0; player < PLAYERS; player++)
        runs[player] = chosen >> player & 1 && player_exists(self, player);
    for (int round = 0; round < self->rounds; round++, it.picture = NULL) {
        for (int player = 0; player < PLAYERS; player++) {
            json_t *report = runs[player] ? play(self, &it, player) : NULL;
            runs[player] = report != NULL;
            for (int i = 0; i < MEASURES; i++)
                samples[player][i][round] = json_number_value(json_object_get(report, measures[i]));
            if (report && it.picture)
                pictures[player] = take_picture(self, &it, player);
            json_decref(report);
        }
    }
    score result;
    for (int player = 0; player < PLAYERS; player++) {
        for (int i = 0; i < MEASURES; i++) {
            qsort(samples[player][i], (size_t)self->rounds, sizeof(double), compare);
            result.of[player][i] = runs[player] ? samples[player][i][self->rounds / 2] : NAN;
        }
        result.difference[player] = mean_difference(&pictures[GOBO], &pictures[player]);
    }
    for (int player = 0; player < PLAYERS; player++)
        free(pictures[player].pixels);
    return result;
}
