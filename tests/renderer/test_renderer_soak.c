/* Frames with random resizes, toggles, edits and swaps: GOBO_TEST_FRAMES of them, or 400. At the
 * end of each of ten rounds it returns to the same graph, where memory must be the same too. */
#include "fixture.h"

#include "base/process.h"
#include "base/thread.h"

#include <unistd.h>

enum {
    ROUNDS = 10,
    SETTLED_ROUND = 3, /* by its end, caches and arrays have their size */
    FRAMES_PER_SWAP = 100,
    PATIENCE_MS = 60000,
    /* What is kept of each version of a library: its description, and the path of its copy. */
    HEAP_PER_SWAP = 8 << 10,
    HEAP_SLACK = 256 << 10,
    DEVICE_SLACK = 1 << 20,
};

static fixture self;

#define OK(call) FIXTURE_OK(&self, call)

typedef struct soak {
    uint64_t seed;
    int32_t frames;
    uint32_t resizes, toggles, edits, bad_edits, swaps;
    bool swapping, has_blur;
    int version, supplied;
} soak;

typedef struct reading {
    uint64_t host_heap, device, all_heap, resident;
    uint32_t objects, swaps;
} reading;

static uint32_t below(soak *run, uint32_t limit)
{
    return (uint32_t)(test_random(&run->seed) % limit);
}

static gobo_stats stats(void)
{
    gobo_stats now = {sizeof now};
    gobo_renderer_stats(self.renderer, &now);
    return now;
}

static void toggle(soak *run)
{
    static const char *const tasks[] = {"shadows", "sky",        "bloom",
                                        "taa",     "volumetric", "ambient_occlusion"};
    const char *task = tasks[below(run, GOBO_COUNT(tasks))];
    OK(gobo_graph_set_enabled(self.renderer, task, below(run, 3), &self.error));
    run->toggles++;
}

static void edit(soak *run)
{
    gobo_renderer *renderer = self.renderer;
    OK(run->has_blur ? gobo_graph_remove_task(renderer, "blur", &self.error)
                     : gobo_graph_insert_task(renderer, "blur", "blur", NULL, &self.error));
    OK(gobo_renderer_build(renderer, &self.error));
    run->has_blur = !run->has_blur;
    run->edits++;
    if (below(run, 3) == 0) {
        OK(gobo_graph_connect(renderer, "tonemap", "source", "cull.output", &self.error));
        REQUIRE(!gobo_renderer_build(renderer, &self.error));
        run->bad_edits++;
    }
}

static void poll_swap(soak *run)
{
    uint32_t news = gobo_renderer_poll(self.renderer);
    gobo_stats now = stats();
    if (!run->swapping || now.swaps_accepted + now.swaps_refused < run->swaps)
        return;
    REQUIRE(!(news & GOBO_POLL_REFUSED) == (run->supplied != 3));
    run->version = run->supplied == 3 ? run->version : run->supplied;
    run->swapping = false;
}

static void step(soak *run)
{
    uint32_t dice = below(run, 100);
    if (dice < 2) {
        OK(gobo_renderer_set_size(self.renderer, 1 + below(run, 48), 1 + below(run, 32),
                                  &self.error));
        run->resizes++;
    } else if (dice < 4) {
        edit(run);
    } else if (dice < 12) {
        toggle(run);
    } else if (dice < 16) {
        OK(gobo_renderer_set_resolution(self.renderer, 0.25f * (float)(1 + below(run, 4)), 1,
                                        &self.error));
    } else if (dice < 17) {
        gobo_renderer_unload(self.renderer);
    } else if (dice < 50) {
        OK(fixture_change_scene(&self, run->frames));
    }
    if (!run->swapping && below(run, FRAMES_PER_SWAP) == 0) {
        run->supplied = below(run, 5) ? 3 - run->version : 3;
        fixture_supply_marker(run->supplied);
        run->swapping = true;
        run->swaps++;
    }
    poll_swap(run);
    run->frames++;
    OK(gobo_renderer_render(
        self.renderer,
        GOBO_DESC(gobo_frame_desc, .number = run->frames, .time = run->frames / 60.0),
        &self.error));
}

static uint64_t resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtoull(strchr(line, ' '), NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void load_graph(soak *run)
{
    OK(fixture_load_large_graph(&self) &&
       gobo_graph_insert_task(self.renderer, "marker", "marker", NULL, &self.error) &&
       gobo_renderer_set_resolution(self.renderer, 1, 1, &self.error) &&
       gobo_renderer_set_size(self.renderer, FIXTURE_SIZE, FIXTURE_SIZE, &self.error));
    run->has_blur = false;
}

/* Old builds go in the background, so it waits for the count of objects to come down. */
static reading settle(soak *run, uint32_t objects)
{
    for (int waited = 0; run->swapping; waited++) {
        REQUIRE(waited < PATIENCE_MS);
        gobo_sleep_ms(1);
        poll_swap(run);
    }
    load_graph(run);
    for (int tries = 0; tries < 5 || (tries < 500 && stats().gpu_objects > objects); tries++) {
        gobo_renderer_poll(self.renderer);
        OK(fixture_draw(&self));
        gobo_sleep_ms(10);
    }
    CHECK_NEAR(self.picture[1] * 8, run->version, 0);
    return (reading){faults_live_bytes(false), faults_live_bytes(true), gobo_process_heap_bytes(),
                     resident_bytes(),         stats().gpu_objects,     run->swaps};
}

static void memory_stays_flat(void)
{
    const char *asked = getenv("GOBO_TEST_FRAMES");
    long frames = asked ? strtol(asked, NULL, 10) : 400;
    soak run = {.seed = 9, .version = 1};
    fixture_supply_marker(1);
    OK(fixture_open(&self, GOBO_RENDERER_WATCH) && fixture_make_scene(&self) &&
       fixture_use_plain_sky(&self));
    load_graph(&run);

    puts("\n  frames  swaps  GPU objects  host's heap KiB  device KiB  all heap KiB  resident KiB");
    reading settled = {.objects = UINT32_MAX};
    for (int round = 1; round <= ROUNDS; round++) {
        while (run.frames < frames * round / ROUNDS)
            step(&run);
        reading now = settle(&run, settled.objects);
        printf("%8d %6u %12u %16lu %11lu %13lu %13lu\n", run.frames, now.swaps, now.objects,
               now.host_heap >> 10, now.device >> 10, now.all_heap >> 10, now.resident >> 10);
        if (round == SETTLED_ROUND)
            settled = now;
        if (round <= SETTLED_ROUND)
            continue;
        CU_ASSERT(now.device <= settled.device + DEVICE_SLACK);
        CU_ASSERT(now.objects <= settled.objects);
        CU_ASSERT(now.host_heap <=
                  settled.host_heap + (now.swaps - settled.swaps) * HEAP_PER_SWAP + HEAP_SLACK);
    }
    printf("%u resizes, %u toggles, %u edits, %u refused edits, %u swaps taken, %u refused\n",
           run.resizes, run.toggles, run.edits, run.bad_edits, stats().swaps_accepted,
           stats().swaps_refused);
    REQUIRE(run.resizes && run.toggles && run.bad_edits && stats().swaps_accepted);
    fixture_close(&self);
}

TEST_MAIN(TEST(memory_stays_flat))
