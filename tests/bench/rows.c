/* The benchmarks beside Filament. */
#include "match.h"

#include <math.h>
#include <string.h>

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
static double time_passes(bench *self, const char *scene, const char *setting, bool list)
{
    json_t *report =
               play(self, &(match){.words = {scene, "graph=full", "timings=1", setting}}, GOBO),
           *pass;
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
               self->software ? 1 : 1 / 5.0);
    add_versus(self, "  on the calling thread", &plain, CPU, 0);
    if (self->software)
        add_versus(self, "  processor time of all threads", &plain, BUSY, 1);
    score full = play_match(self, (match){"sponza_full", {file.is, "graph=full"}, .alone = true});
    table_add(self,
              (figure){"with volumetrics, occlusion, bloom and TAA", "ms", full.of[GOBO][FRAME],
                       "Filament, plain", plain.of[FILAMENT][FRAME], self->software ? 0 : 1});
    table_add(self,
              (figure){"  volumetrics alone, on the GPU", "ms",
                       time_passes(self, file.is, NULL, false), .most = self->software ? 0 : 0.5});
    table_add(self, (figure){"  the same with the method volume", "ms",
                             time_passes(self, file.is, "volumetric.method=volume", false),
                             .most = self->software ? 0 : 1.5});
}

void rows_bounce(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    score with = play_match(self, (match){"bounce", {file.is, "graph=default"}, .alone = true});
    score without = play_match(
        self, (match){NULL, {file.is, "graph=default", "without=bounced_light"}, .alone = true});
    add_growth(self, "a frame", &with, "without", &without, FRAME, 0);
    table_add(self, (figure){"the difference", "ms", with.of[GOBO][FRAME] - without.of[GOBO][FRAME],
                             .most = self->software ? 0 : 2});
}

void rows_passes(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    time_passes(self, file.is, NULL, true);
}

void rows_start(bench *self)
{
    TEXT(file, "file=%s", self->sponza);
    match start = {.words = {file.is, "start=1"}};
    for (int player = 0; player <= FILAMENT; player++)
        if (player_exists(self, player))
            json_decref(play(self, &start, player));
    score warm = play_match(self, start);
    start.cold = true;
    score cold = play_match(self, start);
    add_versus(self, "with empty shader caches", &cold, START, 1);
    add_versus(self, "with warm ones", &warm, START, 0.4);
    score least = play_match(self, (match){.words = {"cubes=1", "start=1"}, .alone = true});
    table_add(self, (figure){"  for one cube, which is mostly the driver's start", "ms",
                             least.of[GOBO][START], "Filament's Sponza", warm.of[FILAMENT][START]});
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
