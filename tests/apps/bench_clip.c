/* Times `gobo render` on an H.264 clip with an mpv shader: beside each of its three stages alone,
 * and beside ffmpeg's libplacebo filter with the same shader and encoder. Prints a table, or JSON
 * with
 * --json. A number as the last argument sets the rounds. */
#include "../graph/bench.h"

#include "base/folder.h"
#include "video/clips.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

#include <math.h>

enum {
    MOST_FRAMES = 240,
    MOST_ROUNDS = 9,
};

enum {
    DECODING,
    DRAWING,
    ENCODING,
    GOBO_START,
    GOBO_WHOLE,
    PEER_START,
    PEER_WHOLE,
    FIGURES
};

static const char shader[] = "//!HOOK MAIN\n//!BIND HOOKED\n//!DESC Sharpen\n"
                             "vec4 hook() {\n"
                             "    vec4 mean = vec4(0.0);\n"
                             "    for (int i = 0; i < 25; i++)\n"
                             "        mean += HOOKED_texOff(vec2(i % 5 - 2, i / 5 - 2)) / 25.0;\n"
                             "    return mix(mean, HOOKED_texOff(0), 1.5);\n"
                             "}\n";

typedef struct bench {
    gobo_arena arena;
    const gobo_clips_api *clips;
    gobo_renderer *renderer;
    const char *clip, *shader, *output;
    uint32_t frames, width, height;
    gobo_video_format format;
    gobo_video_frame drawn[MOST_FRAMES]; /* what the encoder is given */
    gobo_error error;
} bench;

static void require(bool ok, const bench *run)
{
    if (ok)
        return;
    fprintf(stderr, "bench_clip: %s\n", run->error.message);
    exit(1);
}

/* NAN if the program does not write `output`. */
static double time_program(bench *run, const char *output, const char *const *arguments)
{
    remove(output);
    double start = gobo_clock_ms();
    gobo_process *child = gobo_process_start(arguments, &run->error);
    require(child != NULL, run);
    const char *bytes;
    size_t count;
    gobo_process_receive(child, -1, &bytes, &count);
    double duration = gobo_clock_ms() - start;
    gobo_process_end(child, NULL, &run->error);
    return gobo_stamp_of(output).size > 1000 ? duration : NAN;
}

static double time_gobo(bench *run, const char *preset, uint32_t frames)
{
    double duration = time_program(
        run, run->output,
        GOBO_NAMES(GOBO_COMMAND, "render", "--input", run->clip, "--add", run->shader, "--frames",
                   gobo_arena_print(&run->arena, "0:%u", frames - 1), "--codec-option",
                   gobo_arena_print(&run->arena, "preset=%s", preset), "-o", run->output));
    require(!isnan(duration), run);
    return duration;
}

#define FFMPEG "/usr/bin/env", "ffmpeg", "-nostdin", "-v", "error"

static double time_peer(bench *run, const char *preset, uint32_t frames)
{
    const char *filter = gobo_arena_print(
        &run->arena, "hwupload,libplacebo=custom_shader_path=%s,hwdownload,format=yuv420p",
        run->shader);
    double duration =
        time_program(run, run->output,
                     GOBO_NAMES(FFMPEG, "-init_hw_device", "vulkan", "-i", run->clip, "-vf", filter,
                                "-frames:v", gobo_arena_print(&run->arena, "%u", frames), "-crf",
                                "18", "-preset", preset, run->output));
    if (isnan(duration))
        fprintf(stderr, "bench_clip: ffmpeg: %s\n", run->error.message);
    return duration;
}

static void keep_frame(void *user, int32_t number, uint32_t index, const gobo_video_frame *frame)
{
    (void)index;
    bench *run = user;
    gobo_video_frame *kept = &run->drawn[number];
    if (kept->format)
        return;
    *kept = *frame;
    kept->format = &run->format;
    for (int i = 0; i < 3; i++) {
        size_t bytes = (size_t)frame->strides[i] * (run->height >> (i > 0));
        void *copy = malloc(bytes);
        require(copy || gobo_error_memory(&run->error), run);
        kept->planes[i] = memcpy(copy, frame->planes[i], bytes);
    }
}

static void draw(bench *run, const gobo_video_frame *input, uint32_t number)
{
    gobo_frame_desc frame = {sizeof frame, (int32_t)number, .picture_user = run,
                             .video = keep_frame};
    require(gobo_renderer_set_video_input(run->renderer, "source", input, &run->error) &&
                gobo_renderer_render(run->renderer, &frame, &run->error),
            run);
}

static double decode(bench *run, bool draws)
{
    gobo_clip *clip = run->clips->open(run->clip, &run->error);
    require(clip != NULL, run);
    double start = gobo_clock_ms(), next;
    for (uint32_t i = 0; i < run->frames; i++) {
        if (draws)
            draw(run, &run->clips->frame(clip)->planes, i);
        require(run->clips->peek(clip, &next, &run->error) &&
                    (isinf(next) || run->clips->advance(clip, &run->error)),
                run);
    }
    double duration = gobo_clock_ms() - start;
    require(gobo_renderer_finish(run->renderer, &run->error), run);
    run->clips->close(clip);
    return duration;
}

/* With the upload and the readback of each frame. */
static double draw_alone(bench *run)
{
    double start = gobo_clock_ms();
    for (uint32_t i = 0; i < run->frames; i++)
        draw(run, &run->drawn[i], i);
    require(gobo_renderer_finish(run->renderer, &run->error), run);
    return gobo_clock_ms() - start;
}

static gobo_film *create_film(bench *run, const char *preset)
{
    gobo_film_desc desc = {
        .path = run->output,
        .options = GOBO_NAMES(gobo_arena_print(&run->arena, "preset=%s", preset)),
        .width = run->width,
        .height = run->height,
        .rate = 30,
    };
    gobo_film *film = run->clips->create(&desc, &run->format, &run->error);
    require(film != NULL, run);
    run->format.width = run->width;
    run->format.height = run->height;
    return film;
}

static double encode_alone(bench *run, const char *preset)
{
    gobo_film *film = create_film(run, preset);
    double start = gobo_clock_ms();
    for (uint32_t i = 0; i < run->frames; i++)
        run->clips->add(film, &run->drawn[i], (gobo_timestamp){i, 1});
    require(run->clips->finish(film, false, &run->error), run);
    run->clips->destroy(film);
    return gobo_clock_ms() - start;
}

static void prepare(bench *run, const char *folder)
{
    gobo_arena *arena = &run->arena;
    run->clips = gobo_library_symbol(gobo_path_installed(arena, GOBO_CLIPS_MODULE),
                                     GOBO_CLIPS_SYMBOL, &run->error);
    require(run->clips != NULL, run);
    run->renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_COPY_QUEUES), &run->error);
    require(run->renderer != NULL, run);
    gobo_stats stats = {sizeof stats};
    gobo_renderer_stats(run->renderer, &stats);
    bool software = strstr(stats.device, "llvmpipe") || strstr(stats.device, "SwiftShader");
    run->frames = software ? 30 : MOST_FRAMES;
    run->width = software ? 320 : 1920;
    run->height = software ? 180 : 1080;
    run->clip = gobo_arena_print(arena, "%s/clip.mp4", folder);
    run->shader = gobo_arena_print(arena, "%s/sharpen.hook", folder);
    run->output = gobo_arena_print(arena, "%s/output.mp4", folder);

    const char *pattern = gobo_arena_print(arena, "testsrc2=s=%ux%u:r=30", run->width, run->height);
    const char *count = gobo_arena_print(arena, "%u", run->frames);
    require(
        !isnan(time_program(run, run->clip,
                            GOBO_NAMES(FFMPEG, "-f", "lavfi", "-i", pattern, "-frames:v", count,
                                       "-colorspace", "bt709", "-preset", "superfast", run->clip))),
        run);
    run->clips->destroy(create_film(run, "ultrafast"));
    require(gobo_file_write(run->shader, shader, strlen(shader), &run->error) &&
                gobo_graph_load(run->renderer, "image", &run->error) &&
                gobo_graph_insert_file(run->renderer, run->shader, NULL, &run->error) &&
                gobo_renderer_set_size(run->renderer, run->width, run->height, &run->error) &&
                gobo_renderer_set_video_output(run->renderer, 0, &run->format, &run->error),
            run);
    decode(run, true);
    time_gobo(run, "ultrafast", 1); /* these fill the caches of compiled shaders */
    time_peer(run, "ultrafast", 1);
}

static void measure(bench *run, const char *preset, size_t rounds, double medians[FIGURES])
{
    double samples[FIGURES][MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++) {
        samples[DECODING][i] = decode(run, false);
        samples[DRAWING][i] = draw_alone(run);
        samples[ENCODING][i] = encode_alone(run, preset);
        samples[GOBO_START][i] = time_gobo(run, preset, 1);
        samples[GOBO_WHOLE][i] = time_gobo(run, preset, run->frames);
        samples[PEER_START][i] = time_peer(run, preset, 1);
        samples[PEER_WHOLE][i] = time_peer(run, preset, run->frames);
    }
    for (int i = 0; i < FIGURES; i++)
        medians[i] = bench_median(samples[i], rounds);
}

static void report(const bench *run, const char *preset, const double ms[FIGURES], bool json)
{
    double count = 1000.0 * run->frames, later = count - 1000;
    double slowest = count / fmax(fmax(ms[DECODING], ms[DRAWING]), ms[ENCODING]);
    double ours = later / (ms[GOBO_WHOLE] - ms[GOBO_START]);
    double peer = later / (ms[PEER_WHOLE] - ms[PEER_START]);
    if (json)
        printf(", \"%s\": {\"decoding_fps\": %.1f, \"gpu_fps\": %.1f, \"encoding_fps\": %.1f, "
               "\"gobo_fps\": %.1f, \"ratio\": %.3f, \"ffmpeg_fps\": %.1f}",
               preset, count / ms[DECODING], count / ms[DRAWING], count / ms[ENCODING], ours,
               slowest / ours, isnan(peer) ? 0 : peer);
    else
        printf("x264 %-9s  alone: decoding %.0f, GPU %.0f, encoding %.0f frames/s\n"
               "  gobo render        %6.0f frames/s, after %.0f ms to its first frame\n"
               "  over the slowest   %6.2f (target: at most 1.1)\n"
               "  ffmpeg, libplacebo %6.0f frames/s, after %.0f ms to its first frame\n",
               preset, count / ms[DECODING], count / ms[DRAWING], count / ms[ENCODING], ours,
               ms[GOBO_START], slowest / ours, peer, ms[PEER_START]);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    static bench run;
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    size_t rounds = strtoul(argv[argc - 1], NULL, 10);
    gobo_scratch_folder *scratch = gobo_scratch_folder_create(&run.error);
    require(scratch != NULL, &run);
    prepare(&run, gobo_scratch_folder_path(scratch));
    if (json)
        printf("{\"frames\": %u, \"width\": %u, \"height\": %u", run.frames, run.width, run.height);
    else
        printf("%u frames at %ux%u, with %u cores\n", run.frames, run.width, run.height,
               gobo_cpu_count());
    for (const char *const *preset = GOBO_NAMES("medium", "ultrafast"); *preset; preset++) {
        double medians[FIGURES];
        measure(&run, *preset, rounds && rounds <= MOST_ROUNDS ? rounds : 3, medians);
        report(&run, *preset, medians, json);
    }
    if (json)
        puts("}");
    for (uint32_t i = 0; i < 3 * run.frames; i++)
        free((void *)run.drawn[i / 3].planes[i % 3]);
    gobo_renderer_destroy(run.renderer);
    gobo_scratch_folder_destroy(scratch);
    gobo_arena_free(&run.arena);
    return 0;
}
