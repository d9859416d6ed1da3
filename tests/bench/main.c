/* The command line of gobo_bench. docs/performance.md has the method and the figures. */
#include "bench.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct benchmark {
    const char *name, *title;
    void (*run)(bench *self); /* NULL: the program bench_NAME */
    bool needs_sponza;
} benchmark;

static const benchmark benchmarks[] = {
    {"sponza", "A frame of Sponza", rows_sponza, true},
    {"bounce", "Bounced light, for Sponza in the graph default", rows_bounce, true},
    {"passes", "GPU time of each pass, for Sponza with all the effects", rows_passes, true},
    {"start", "From the start of the process to the first picture of Sponza", rows_start, true},
    {"instances", "A frame of cubes, a tenth of which move", rows_instances},
    {"lights", "A frame of 400 cubes under point lights", rows_lights},
    {"fusion", "Eight per-pixel effects from eight libraries, beside one shader", rows_fusion},
    {"anime4k", "Anime4K's mode A, doubling a picture", rows_anime4k},
    {"ravu", "RAVU, doubling a picture", rows_ravu},
    {"hdr", "A tone curve, a 3D table and dithering", rows_hdr},
    {"chain", "Chains of passes from a plugin, beside hand-written Vulkan"},
    {"compile", "Declaring and compiling a graph, with no GPU"},
    {"sequence", "Frames to files, beside rendering alone and encoding alone"},
    {"clip", "A video through a shader, beside its stages alone and ffmpeg's libplacebo filter"},
    {"copies", "Uploads and readbacks, overlapped with other frames and not"},
    {"swap", "Swapping a plugin"},
    {"layer", "The time that the Vulkan layer adds to a frame, beside vkBasalt"},
};

enum {
    COUNT = sizeof benchmarks / sizeof *benchmarks
};

static int usage(FILE *to, int status)
{
    fputs(
        "usage: gobo_bench [--json] [--size WxH] [--rounds N] [--pictures FOLDER] [NAME...]\n\n"
        "Runs the named benchmarks, or all. Those of Sponza need GOBO_TEST_DATA to name a folder\n"
        "with scenes/Sponza/SponzaRebuilt.gltf, and the scalers one with Anime4K/ and\n"
        "mpv-prescalers/. The size is 1920x1080, which anime4k, ravu and hdr double, and there\n"
        "are 3 rounds. On a software driver, it is 640x360 for all, with 1 round.\n\n",
        to);
    for (int i = 0; i < COUNT; i++)
        fprintf(to, "  %-10s %s\n", benchmarks[i].name, benchmarks[i].title);
    return status;
}

static bool read_option(bench *self, const char *option, const char *value)
{
    char *rest;
    long number = strtol(value, &rest, 10);
    if (strcmp(option, "--pictures") == 0) {
        self->pictures = value;
        return true;
    }
    if (strcmp(option, "--rounds") == 0) {
        self->rounds = (int)number;
        return !*rest && number > 0 && number <= MOST_ROUNDS;
    }
    long height = *rest == 'x' ? strtol(rest + 1, &rest, 10) : 0;
    self->width = (unsigned)number;
    self->height = (unsigned)height;
    return strcmp(option, "--size") == 0 && !*rest && number > 0 && height > 0;
}

static bool read_arguments(bench *self, char **arguments, bool *chosen)
{
    bool any = false;
    for (; *arguments; arguments++) {
        int i = 0;
        while (i < COUNT && strcmp(*arguments, benchmarks[i].name) != 0)
            i++;
        if (i < COUNT) {
            any = chosen[i] = true;
        } else if (strcmp(*arguments, "--json") == 0) {
            self->json = true;
        } else if (arguments[1] && read_option(self, arguments[0], arguments[1])) {
            arguments++;
        } else {
            fprintf(stderr, "gobo_bench: '%s' is unknown, or lacks a valid value\n", *arguments);
            return false;
        }
    }
    for (int i = 0; !any && i < COUNT; i++)
        chosen[i] = true;
    return true;
}

static bool meet_device(bench *self)
{
    json_t *report = child_play(self, "bench_play_gobo",
                                (const char *[]){"cubes=1", "size=16x16", "start=1", NULL});
    const char *device = json_string_value(json_object_get(report, "device"));
    if (!device)
        return false;
    self->software = strstr(device, "llvmpipe") || strstr(device, "SwiftShader");
    self->rounds = self->rounds ? self->rounds : self->software ? 1 : 3;
    if (!self->width) {
        self->width = self->software ? 640 : 1920;
        self->height = self->software ? 360 : 1080;
    }
    self->results = json_pack("{s:s, s:[i, i], s:i}", "device", device, "size", self->width,
                              self->height, "rounds", self->rounds);
    if (!self->json)
        printf("%s, %ux%u, rounds: %d%s%s\n", device, self->width, self->height, self->rounds,
               child_exists(self, "bench_play_filament") ? "" : "; built without libfilament-dev",
               child_exists(self, "bench_play_libplacebo") ? "" : "; built without libplacebo-dev");
    json_decref(report);
    return true;
}

static void run_program(bench *self, const char *name)
{
    char program[32];
    snprintf(program, sizeof program, "bench_%s", name);
    char *printed = child_run(self, program, (const char *[]){self->json ? "--json" : NULL, NULL});
    self->failed |= !printed;
    if (printed && self->json)
        json_object_set_new(self->results, name, json_loads(printed, 0, NULL));
    else if (printed)
        for (const char *line = strtok(printed, "\n"); line; line = strtok(NULL, "\n"))
            printf("  %s\n", line);
    free(printed);
}

static void run(bench *self, const benchmark *it)
{
    if (it->needs_sponza && !self->sponza) {
        fprintf(stderr, "gobo_bench: skipping %s: GOBO_TEST_DATA names no folder with Sponza\n",
                it->name);
        return;
    }
    table_begin(self, it->name, it->title);
    if (it->run)
        it->run(self);
    else
        run_program(self, it->name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static bool find_folders(bench *self)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(self->scratch, sizeof self->scratch, "%s/gobo_bench.XXXXXX",
             temporary ? temporary : "/tmp");
    if (!realpath("/proc/self/exe", self->folder) || !mkdtemp(self->scratch)) {
        perror("gobo_bench");
        return false;
    }
    *strrchr(self->folder, '/') = '\0';
    if (self->pictures)
        mkdir(self->pictures, 0777); /* saving reports a folder that is still missing */
    return true;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return usage(stdout, EXIT_SUCCESS);
    bench self = {0};
    bool chosen[COUNT] = {0};
    if (!read_arguments(&self, argv + 1, chosen))
        return usage(stderr, 2);
    if (!find_folders(&self))
        return EXIT_FAILURE;
    char sponza[PATH_MAX];
    const char *data = getenv("GOBO_TEST_DATA");
    snprintf(sponza, sizeof sponza, "%s/scenes/Sponza/SponzaRebuilt.gltf", data ? data : "");
    self.sponza = data && access(sponza, R_OK) == 0 ? sponza : NULL;

    self.failed = !meet_device(&self);
    for (int i = 0; self.results && i < COUNT; i++)
        if (chosen[i])
            run(&self, &benchmarks[i]);
    if (self.json && self.results) {
        json_dumpf(self.results, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
        putchar('\n');
    }
    json_decref(self.results);
    nftw(self.scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return self.failed;
}
