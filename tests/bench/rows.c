/* The benchmarks that the two players run. */
#include "bench.h"

#include <gobo/image.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GOBO,
    FILAMENT,
    PLAYERS
};
enum {
    FRAME,
    CPU,
    BUSY,
    PEAK,
    START,
    MEASURES
};

static const char *const programs[PLAYERS] = {"bench_play_gobo", "bench_play_filament"};
static const char *const measures[MEASURES] = {"frame_ms", "cpu_ms", "busy_ms", "peak_mb",
                                               "start_ms"};

typedef struct text {
    char is[PATH_MAX + 64];
} text;
#define TEXT(name, ...)                                                                            \
    text name;                                                                                     \
    snprintf(name.is, sizeof name.is, __VA_ARGS__)

typedef struct match {
    const char *picture;  /* its name; NULL: none is kept */
    const char *words[4]; /* for the players */
    bool alone;           /* without Filament */
    bool cold;            /* each run has an empty cache folder */
} match;

typedef struct score {
    double of[PLAYERS][MEASURES];
} score;

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void save_picture(bench *self, const char *raw, const char *name, int player)
{
    TEXT(path, "%s/%s_%s.png", self->pictures, name, player == GOBO ? "gobo" : "filament");
    size_t count = (size_t)self->width * self->height;
    gobo_image image = {self->width, self->height, GOBO_IMAGE_RGBA8, .pixels = calloc(count, 4)};
    gobo_error error = {"the player left no picture"};
    FILE *file = fopen(raw, "rb");
    if (!file || !image.pixels || fread(image.pixels, 4, count, file) != count ||
        !gobo_image_save(path.is, &image, &error)) {
        fprintf(stderr, "gobo_bench: %s\n", error.message);
        self->failed = true;
    }
    if (file)
        fclose(file);
    free(image.pixels);
}

static json_t *play(bench *self, const match *it, int player)
{
    TEXT(size, "size=%ux%u", self->width, self->height);
    TEXT(pixels, "pixels=%s/pixels", self->scratch);
    TEXT(cache, "%s/cacheXXXXXX", self->scratch);
    setenv("XDG_CACHE_HOME", it->cold && mkdtemp(cache.is) ? cache.is : self->scratch, 1);
    const char *arguments[8] = {0};
    size_t count = 0;
    for (; count < 4 && it->words[count]; count++)
        arguments[count] = it->words[count];
    arguments[count++] = size.is;
    bool keep = self->pictures && it->picture;
    arguments[count] = keep ? pixels.is : NULL;
    json_t *report = child_play(self, programs[player], arguments);
    self->failed |= !report && player == GOBO;
    if (report && keep)
        save_picture(self, strchr(pixels.is, '=') + 1, it->picture, player);
    return report;
}

/* The players take turns, and each figure is the median of its rounds. */
static score play_match(bench *self, match it)
{
    double samples[PLAYERS][MEASURES][MOST_ROUNDS];
    bool runs[PLAYERS] = {true, !it.alone && child_exists(self, programs[FILAMENT])};
    for (int round = 0; round < self->rounds; round++, it.picture = NULL) {
        for (int player = 0; player < PLAYERS; player++) {
            json_t *report = runs[player] ? play(self, &it, player) : NULL;
            runs[player] = report != NULL;
            for (int i = 0; i < MEASURES; i++)
                samples[player][i][round] = json_number_value(json_object_get(report, measures[i]));
            json_decref(report);
        }
    }
    score result;
    for (int player = 0; player < PLAYERS; player++) {
        for (int i = 0; i < MEASURES; i++) {
            qsort(samples[player][i], (size_t)self->rounds, sizeof(double), compare);
            result.of[player][i] = runs[player] ? samples[player][i][self->rounds / 2] : NAN;
        }
    }
    return result;
}

static void add_versus(bench *self, const char *name, const score *it, int measure, double most)
{
    table_add(self, (figure){name, measure == PEAK ? "MB" : "ms", it->of[GOBO][measure], "Filament",
                             it->of[FILAMENT][measure], most});
}

/* Gobo in one match beside Gobo in another. */
static void add_growth(bench *self, const char *name, const score *large, const char *beside,
                       const score *small, int measure, double most)
{
    table_add(self, (figure){name, measure == PEAK ? "MB" : "ms", large->of[GOBO][measure], beside,
                             small->of[GOBO][measure], most});
}

/* Adds each pass as a figure, or without `list` only sums those of the task "volumetric". */
static double time_passes(bench *self, const char *scene, const char *graph, bool list)
{
    json_t *report = play(self, &(match){.words = {scene, graph, "timings=1"}}, GOBO), *pass;
    double volumetric = report ? 0 : NAN;
    size_t i;
    json_array_foreach(json_object_get(report, "passes"), i, pass)
    {
        const char *task = json_string_value(json_object_get(pass, "task"));
        double ms = json_number_value(json_object_get(pass, "gpu_ms"));
        TEXT(name, "%s: %s", task, json_string_value(json_object_get(pass, "name")));
        volumetric += strncmp(task, "volumetric", strlen("volumetric")) == 0 ? ms : 0;
        if (list && ms > 0)
            table_add(self, (figure){name.is, "ms", ms});
    }
    json_decref(report);
    return volumetric;
}

void rows_sponza(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    score plain = play_match(self, (match){"sponza", {file.is}});
    add_versus(self, "sun, shadow, ambient, tone curve, FXAA", &plain, FRAME,
               self->software ? 1 : 1 / 2.5);
    add_versus(self, "  on the calling thread", &plain, CPU, 0);
    if (self->software)
        add_versus(self, "  processor time of all threads", &plain, BUSY, 1);
    score full = play_match(self, (match){"sponza_full", {file.is, "graph=full"}, .alone = true});
    table_add(self,
              (figure){"with volumetrics, occlusion, bloom and TAA", "ms", full.of[GOBO][FRAME],
                       "Filament, plain", plain.of[FILAMENT][FRAME], self->software ? 0 : 1});
    table_add(self, (figure){"  volumetrics alone, on the GPU", "ms",
                             time_passes(self, file.is, "graph=full", false),
                             .most = self->software ? 0 : 0.5});
}

void rows_passes(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    time_passes(self, file.is, "graph=full", true);
}

void rows_start(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    match start = {.words = {file.is, "start=1"}};
    for (int player = 0; player < PLAYERS; player++)
        if (child_exists(self, programs[player]))
            json_decref(play(self, &start, player));
    score warm = play_match(self, start);
    start.cold = true;
    score cold = play_match(self, start);
    add_versus(self, "with empty shader caches", &cold, START, 1);
    add_versus(self, "with warm ones", &warm, START, 1);
    add_versus(self, "peak resident memory, warm", &warm, PEAK, 1);
}

void rows_instances(bench *self)
{
    score few = play_match(self, (match){"cubes_1000", {"cubes=1000", "movers=100"}});
    add_versus(self, "1,000", &few, FRAME, 1);
    score some = play_match(self, (match){"cubes_10000", {"cubes=10000", "movers=1000"}});
    add_versus(self, "10,000", &some, FRAME, 1);
    score many = play_match(self, (match){"cubes_100000", {"cubes=100000", "movers=10000"}});
    add_versus(self, "100,000", &many, FRAME, 1);
    add_growth(self, "100,000", &many, "10,000", &some, FRAME, 10);
    add_growth(self, "  on the calling thread", &many, "10,000", &some, CPU, 10);
    add_growth(self, "  peak resident memory", &many, "10,000", &some, PEAK, 10);
    score calm = play_match(self, (match){NULL, {"cubes=100000", "movers=1000"}, .alone = true});
    add_growth(self, "  on the calling thread, if only 1,000 move", &calm, "10,000", &some, CPU, 0);
}

void rows_lights(bench *self)
{
    score some = play_match(self, (match){"lamps_100", {"lamps=100", "cubes=400"}});
    add_versus(self, "100", &some, FRAME, 1);
    score many = play_match(self, (match){"lamps_1000", {"lamps=1000", "cubes=400"}});
    add_versus(self, "1,000 (Filament draws the nearest 256)", &many, FRAME, 1);
    add_growth(self, "1,000", &many, "100", &some, FRAME, 10);
    add_growth(self, "  peak resident memory", &many, "100", &some, PEAK, 10);
}
