/* Times `gobo render` writing the demo's frames to PNG files, beside rendering the same frames
 * alone and encoding them alone on all cores. Prints a table, or JSON with --json. */
#include "../graph/bench.h"

#include "base/folder.h"
#include "base/process.h"

#include <gobo/edit.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    ROUNDS = 3,
    SAMPLES = 10, /* pictures, evenly spaced, that stand for the sequence when encoding alone */
    FPS = 30,
    PATH_BYTES = 4096,
};

typedef struct bench {
    gobo_renderer *renderer;
    const char *folder;
    uint32_t frames, width, height;
    gobo_image samples[SAMPLES];
    atomic_bool failed;
} bench;

static void require(bool ok, const gobo_error *error)
{
    if (ok)
        return;
    fprintf(stderr, "bench_sequence: %s\n", error->message);
    exit(1);
}

static double render_alone(const bench *run)
{
    gobo_error error;
    double start = gobo_clock_ms();
    for (uint32_t i = 0; i < run->frames; i++) {
        gobo_frame_desc frame = {sizeof frame, (int32_t)i, (double)i / FPS};
        require(gobo_renderer_render(run->renderer, &frame, &error), &error);
    }
    require(gobo_renderer_finish(run->renderer, &error), &error);
    return gobo_clock_ms() - start;
}

/* A picture after a jump in time is noisier, and slower to encode, so no frame is skipped. */
static void take_samples(bench *run)
{
    gobo_error error;
    for (uint32_t i = 0; i < run->frames; i++) {
        gobo_image *sample = &run->samples[i * SAMPLES / run->frames];
        gobo_image_free(sample);
        require(gobo_renderer_capture(run->renderer, (int32_t)i, (double)i / FPS, sample, &error),
                &error);
    }
}

static void encode_one(void *user, uint32_t index)
{
    bench *run = user;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%u.png", run->folder, index);
    if (!gobo_image_save(path, &run->samples[index % SAMPLES], NULL))
        run->failed = true;
}

/* Returns whether the files were all there. */
static bool remove_files(const bench *run, uint32_t count)
{
    bool all = true;
    for (uint32_t i = 0; i < count; i++) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/%u.png", run->folder, i);
        all &= remove(path) == 0;
    }
    return all;
}

static double encode_alone(bench *run)
{
    double start = gobo_clock_ms();
    gobo_parallel_for(run->frames, encode_one, run);
    double duration = gobo_clock_ms() - start;
    require(remove_files(run, run->frames) && !run->failed, &(gobo_error){"cannot write pictures"});
    return duration;
}

static double run_command(const bench *run, uint32_t last)
{
    char frames[32], size[32], output[PATH_BYTES];
    snprintf(frames, sizeof frames, "0:%u", last);
    snprintf(size, sizeof size, "%ux%u", run->width, run->height);
    snprintf(output, sizeof output, "%s/%%d.png", run->folder);
    gobo_error error;
    double start = gobo_clock_ms();
    gobo_process *child =
        gobo_process_start((const char *[]){GOBO_COMMAND, "render", "--frames", frames, "--size",
                                            size, "--warmup", "0", "-o", output, NULL},
                           &error);
    require(child != NULL, &error);
    const char *bytes;
    size_t count;
    gobo_process_receive(child, -1, &bytes, &count);
    double duration = gobo_clock_ms() - start;
    gobo_process_end(child, NULL, &error);
    require(remove_files(run, last + 1), &error);
    return duration;
}

static const char *open_demo(bench *run)
{
    gobo_error error;
    gobo_scene *scene = gobo_scene_demo(&error);
    require(scene != NULL, &error);
    run->renderer = gobo_renderer_create(&(gobo_renderer_desc){sizeof(gobo_renderer_desc)}, &error);
    require(run->renderer != NULL, &error);
    gobo_renderer_set_scene(run->renderer, scene);
    gobo_scene_release(scene);

    gobo_stats stats = {sizeof stats};
    gobo_renderer_stats(run->renderer, &stats);
    bool software = strstr(stats.device, "llvmpipe") || strstr(stats.device, "SwiftShader");
    run->frames = software ? SAMPLES : 300;
    run->width = software ? 320 : 1920;
    run->height = software ? 180 : 1080;
    require(gobo_graph_load(run->renderer, "demo", &error) &&
                gobo_renderer_set_size(run->renderer, run->width, run->height, &error),
            &error);
    return stats.device;
}

int main(int argc, char **argv)
{
    gobo_error error;
    gobo_scratch_folder *scratch = gobo_scratch_folder_create(&error);
    require(scratch != NULL, &error);
    bench run = {.folder = gobo_scratch_folder_path(scratch)};
    char device[256];
    snprintf(device, sizeof device, "%s", open_demo(&run));
    take_samples(&run);

    double rendering[ROUNDS], encoding[ROUNDS], one_frame[ROUNDS], all_frames[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        rendering[round] = render_alone(&run);
        encoding[round] = encode_alone(&run);
        one_frame[round] = run_command(&run, 0);
        all_frames[round] = run_command(&run, run.frames);
    }
    double render_ms = bench_median(rendering, ROUNDS), encode_ms = bench_median(encoding, ROUNDS);
    double start_ms = bench_median(one_frame, ROUNDS);
    double files_ms = bench_median(all_frames, ROUNDS) - start_ms;
    double ratio = files_ms / GOBO_MAX(render_ms, encode_ms);
    if (argc > 1 && strcmp(argv[1], "--json") == 0)
        printf(
            "{\"frames\": %u, \"width\": %u, \"height\": %u, \"cores\": %u, \"render_ms\": %.1f, "
            "\"encode_ms\": %.1f, \"start_ms\": %.1f, \"files_ms\": %.1f, \"ratio\": %.3f}\n",
            run.frames, run.width, run.height, gobo_cpu_count(), render_ms, encode_ms, start_ms,
            files_ms, ratio);
    else
        printf("%u frames of the demo at %ux%u to PNG files, on %s with %u cores\n"
               "rendering alone  %8.0f ms\nencoding alone   %8.0f ms\n"
               "gobo render      %8.0f ms, after %.0f ms to its first picture\n"
               "over the slower  %8.2f (target: at most 1.2)\n",
               run.frames, run.width, run.height, device, gobo_cpu_count(), render_ms, encode_ms,
               files_ms, start_ms, ratio);

    for (int i = 0; i < SAMPLES; i++)
        gobo_image_free(&run.samples[i]);
    gobo_renderer_destroy(run.renderer);
    gobo_scratch_folder_destroy(scratch);
    return 0;
}
