/* Times a player on one workload, and prints one line of JSON.
 *
 * Arguments: file=PATH, shader=PATH, table=PATH, or cubes=N movers=N lamps=N; size=WxH; start=1;
 * pixels=PATH (raw RGBA8); for libplacebo compute=1; and for Gobo graph=NAME, timings=1 and, last
 * of all, any number of TASK.PARAM=VALUE. */
#include "player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
    WARM_UP_MS = 250,
    LEAST_WARM_UP_FRAMES = 4,
    BATCHES = 5,
    BATCH_MS = 120,
    IDLE_FRAMES = 9,
};

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double clock_ms(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double play_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare);
    return samples[count / 2];
}

static const char *argument(char **arguments, const char *name, const char *otherwise)
{
    for (size_t length = strlen(name); *arguments; arguments++)
        if (strncmp(*arguments, name, length) == 0 && (*arguments)[length] == '=')
            return *arguments + length + 1;
    return otherwise;
}

static uint32_t number(char **arguments, const char *name)
{
    return (uint32_t)strtoul(argument(arguments, name, "0"), NULL, 10);
}

static workload workload_of(char **arguments)
{
    workload work = {.file = argument(arguments, "file", NULL),
                     .shader = argument(arguments, "shader", NULL),
                     .table = argument(arguments, "table", NULL),
                     .in_compute = number(arguments, "compute"),
                     .cubes = number(arguments, "cubes"),
                     .movers = number(arguments, "movers"),
                     .lamps = number(arguments, "lamps"),
                     .start_only = number(arguments, "start"),
                     .graph = argument(arguments, "graph", "plain"),
                     .settings = arguments,
                     .without = argument(arguments, "without", NULL),
                     .timings = number(arguments, "timings")};
    char *rest;
    work.width = (uint32_t)strtoul(argument(arguments, "size", "1920x1080"), &rest, 10);
    work.height = *rest ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    workload_aim(&work);
    return work;
}

/* Frames overlap within a batch. It ends with a wait, since Filament can queue hundreds of them. */
static void time_frames(player *self, int32_t *frame, json_t *report)
{
    double start = clock_ms(), batches[BATCHES], busy[BATCHES];
    int32_t count = 0;
    for (; count < LEAST_WARM_UP_FRAMES || clock_ms() - start < WARM_UP_MS; count++) {
        player_draw(self, (*frame)++, NULL);
        player_wait(self);
    }
    count = 2 + count * BATCH_MS / (int32_t)(clock_ms() - start);
    for (int batch = 0; batch < BATCHES; batch++) {
        start = clock_ms();
        busy[batch] = read_clock(CLOCK_PROCESS_CPUTIME_ID);
        for (int32_t i = 0; i < count; i++)
            player_draw(self, (*frame)++, NULL);
        player_wait(self);
        batches[batch] = (clock_ms() - start) / count;
        busy[batch] = (read_clock(CLOCK_PROCESS_CPUTIME_ID) - busy[batch]) / count;
    }
    json_object_set_new(report, "frame_ms", json_real(play_median(batches, BATCHES)));
    json_object_set_new(report, "busy_ms", json_real(play_median(busy, BATCHES)));
}

/* What a frame costs the calling thread when it has nothing to wait for. */
static double cpu_ms(player *self, int32_t *frame)
{
    double samples[IDLE_FRAMES];
    for (int i = 0; i < IDLE_FRAMES; i++) {
        player_wait(self);
        double start = clock_ms();
        player_draw(self, (*frame)++, NULL);
        samples[i] = clock_ms() - start;
    }
    return play_median(samples, IDLE_FRAMES);
}

static bool save(const char *path, const unsigned char *pixels, size_t bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(pixels, 1, bytes, file) == bytes;
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    (void)argc;
    workload work = workload_of(argv + 1);
    size_t bytes = (size_t)work.width * work.height * 4;
    unsigned char *pixels = bytes ? malloc(bytes) : NULL;
    if (!pixels) {
        fputs("size= needs a width and a height, as in 1920x1080\n", stderr);
        return 2;
    }
    player *self = player_open(&work);
    player_draw(self, 0, pixels);
    json_t *report = json_pack("{s:f}", "first_picture_at_ms", clock_ms());
    if (!work.start_only) {
        int32_t frame = 1;
        time_frames(self, &frame, report);
        json_object_set_new(report, "cpu_ms", json_real(cpu_ms(self, &frame)));
        player_draw(self, 0, pixels); /* posed alike in each player */
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    json_object_set_new(report, "peak_mb", json_real((double)usage.ru_maxrss / 1024));
    player_report(self, report);
    player_wait(self);

    const char *path = argument(argv + 1, "pixels", NULL);
    bool saved = !path || save(path, pixels, bytes);
    if (!saved)
        perror(path);
    free(pixels);
    putchar('\n');
    json_dumpf(report, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    fflush(stdout);
    /* Drivers write their shader caches as they close. */
    player_close(self);
    return !saved;
}
