/* How long a swap of the template's effect takes, and how long it holds up the render thread.
 * usage: bench_swap [--json] [GRAPH [WIDTH HEIGHT [SWAPS]]]
 * It draws the demo scene, by default with the graph "default" at 1280 x 720. */
#include "subject.h"

#include "base/folder.h"
#include "base/thread.h"
#include "renderer/renderer.h"

#include <gobo/edit.h>

#include <jansson.h>

#include <stdio.h>
#include <string.h>

enum {
    WARM_UP_SWAPS = 2,
    REST_MS = 300, /* between swaps, as between a person's builds */
    FRAME_MS = 4,
    TARGET_MS = 50,
};

typedef GOBO_ARRAY(double) samples;

typedef enum phase {
    PROBING,
    BUILDING,
    SWITCHING,
    SWEEPING, /* the old version is destroyed in the first frames after a swap */
    QUIET,
    PHASES
} phase;

static const char *const phase_names[PHASES] = {"probing", "building", "switching", "sweeping",
                                                "quiet"};

typedef struct bench {
    gobo_renderer *renderer;
    gobo_error error;
    int32_t frame;
    bool counting;
    samples latencies;
    samples frames[PHASES], calls[PHASES]; /* until the GPU is done, and until the calls return */
} bench;

static void require(const bench *self, bool ok)
{
    if (!ok) {
        fprintf(stderr, "bench_swap: %s\n", self->error.message);
        exit(EXIT_FAILURE);
    }
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(samples *values, double share)
{
    if (!values->count)
        return 0;
    qsort(values->items, values->count, sizeof *values->items, compare);
    return values->items[(size_t)(share * (values->count - 1))];
}

/* Notes the time from the poll until the GPU has finished the frame. gobo_renderer_finish would
 * also wait for old builds to be destroyed, which a window never does. */
static uint32_t draw(bench *self, phase now)
{
    double start = gobo_clock_ms();
    uint32_t news = gobo_renderer_poll(self->renderer);
    now = news & GOBO_POLL_CHANGED ? SWITCHING : self->renderer->builder.job ? BUILDING : now;
    gobo_frame_desc frame = {.size = sizeof frame, .number = self->frame++};
    require(self, gobo_renderer_render(self->renderer, &frame, &self->error));
    double calls = gobo_clock_ms() - start;
    require(self, gobo_engine_collect(&self->renderer->engine, true, &self->error));
    double took = gobo_clock_ms() - start;
    if (self->counting)
        require(self, GOBO_PUSH(self->frames[now], took) && GOBO_PUSH(self->calls[now], calls));
    if (took < FRAME_MS && !(news & GOBO_POLL_CHANGED))
        gobo_sleep_ms(FRAME_MS - took);
    return news;
}

/* Changes the green weight of the shader's luminance, so that no cache of the driver's has it. */
static void write_version(const char *path, int version)
{
    blob library = blob_built("my_effect");
    float weight = 0.7152f;
    char *place = memmem(library.bytes, library.size, &weight, sizeof weight);
    if (!place) {
        fputs("bench_swap: the template's shader has no luminance to change\n", stderr);
        exit(EXIT_FAILURE);
    }
    weight += (float)((version + (int64_t)gobo_clock_ms()) % 100000) * 1e-6f;
    memcpy(place, &weight, sizeof weight);
    blob_write(path, library);
}

static void swap_once(bench *self, const char *path, int version)
{
    double rest = gobo_clock_ms();
    while (gobo_clock_ms() < rest + REST_MS / 3.)
        draw(self, SWEEPING);
    while (gobo_clock_ms() < rest + REST_MS)
        draw(self, QUIET);
    write_version(path, version);
    double start = gobo_clock_ms();
    /* A poll also tells of the build that fuses the previous version's passes, which is no swap. */
    gobo_stats stats = {.size = sizeof stats};
    do {
        draw(self, PROBING);
        gobo_renderer_stats(self->renderer, &stats);
    } while (stats.swaps_accepted < (uint32_t)version && !stats.last_refusal);
    require(self, !self->counting || GOBO_PUSH(self->latencies, gobo_clock_ms() - start));
    gobo_error_format(&self->error, "%s", stats.last_refusal ? stats.last_refusal : "");
    require(self, !stats.last_refusal);
}

static void report(bench *self, const char *graph, uint32_t width, uint32_t height, bool as_json)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(self->renderer, &stats);
    double median = quantile(&self->latencies, 0.5), worst = quantile(&self->latencies, 1);
    double usual = quantile(&self->frames[QUIET], 0.5), quiet = quantile(&self->frames[QUIET], 1);
    double busy = 0;
    for (int i = 0; i < QUIET; i++)
        busy = GOBO_MAX(busy, quantile(&self->frames[i], 1));
    if (as_json) {
        json_t *figures =
            json_pack("{ss ss s[ii] si sf sf sf sf sf}", "device", stats.device, "graph", graph,
                      "size", (int)width, (int)height, "swaps", (int)self->latencies.count,
                      "median_swap_ms", median, "worst_swap_ms", worst, "median_frame_ms", usual,
                      "worst_frame_between_swaps_ms", quiet, "worst_frame_around_swaps_ms", busy);
        json_dumpf(figures, stdout, JSON_REAL_PRECISION(5));
        json_decref(figures);
        putchar('\n');
        return;
    }
    printf("%s, graph %s, %ux%u, %u swaps\n", stats.device, graph, width, height,
           self->latencies.count);
    printf("file complete to new picture: median %.1f ms (target %d), worst %.1f ms\n", median,
           TARGET_MS, worst);
    printf("%-10s %7s %19s %23s\n", "while", "frames", "ms: median, worst",
           "in calls: median, worst");
    for (int i = 0; i < PHASES; i++)
        printf("%-10s %7u %11.2f %7.2f %15.2f %7.2f\n", phase_names[i], self->frames[i].count,
               quantile(&self->frames[i], 0.5), quantile(&self->frames[i], 1),
               quantile(&self->calls[i], 0.5), quantile(&self->calls[i], 1));
    printf("a swap holds up a frame by %.2f ms at most\n", busy - usual);
}

static uint32_t argument(int argc, char **argv, int index, uint32_t otherwise)
{
    return index < argc ? (uint32_t)strtoul(argv[index], NULL, 10) : otherwise;
}

int main(int argc, char **argv)
{
    bench self = {.error = {"out of memory"}};
    bool as_json = argc > 1 && strcmp(argv[1], "--json") == 0;
    argc -= as_json;
    argv += as_json;
    const char *graph = argc > 1 ? argv[1] : "default";
    uint32_t width = argument(argc, argv, 2, 1280), height = argument(argc, argv, 3, 720);
    gobo_scratch_folder *scratch = gobo_scratch_folder_create(&self.error);
    require(&self, scratch);
    const char *folders[] = {gobo_scratch_folder_path(scratch), NULL};
    gobo_error path;
    gobo_error_format(&path, "%s/my_effect.so", folders[0]);
    write_version(path.message, 0);

    gobo_renderer_desc desc = {
        .size = sizeof desc, .flags = GOBO_RENDERER_WATCH, .plugin_folders = folders};
    require(&self, (self.renderer = gobo_renderer_create(&desc, &self.error)));
    gobo_scene *scene = gobo_scene_demo(&self.error);
    gobo_renderer_set_scene(self.renderer, scene);
    gobo_scene_release(scene);
    require(&self,
            scene && gobo_renderer_set_size(self.renderer, width, height, &self.error) &&
                gobo_graph_load(self.renderer, graph, &self.error) &&
                gobo_graph_insert_task(self.renderer, "my_effect", "my_effect", NULL, &self.error));
    draw(&self, QUIET);
    for (int i = 1; i <= WARM_UP_SWAPS + (int)argument(argc, argv, 4, 21); i++) {
        self.counting = i > WARM_UP_SWAPS;
        swap_once(&self, path.message, i);
    }

    report(&self, graph, width, height, as_json);
    gobo_renderer_destroy(self.renderer);
    gobo_scratch_folder_destroy(scratch);
    free(self.latencies.items);
    for (int i = 0; i < PHASES; i++) {
        free(self.frames[i].items);
        free(self.calls[i].items);
    }
    return EXIT_SUCCESS;
}
