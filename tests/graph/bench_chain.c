/* Chains of 10, 100 and 1,000 compute passes from a loaded plugin, beside the same commands in
 * hand-written Vulkan, on one device and in alternating rounds. The plugin's CPU time is the whole
 * of gobo_renderer_render. Prints a table, or JSON with --json. */
#include "bench.h"
#include "chain_by_hand.h"

#include "renderer/renderer.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

enum {
    ROUNDS = 41,
    FRAMES_PER_ROUND = 4
};

static gobo_error failure;
#define MUST(call) chain_require(call, &failure)

static frame_times plugin_frame(gobo_renderer *renderer)
{
    double start = gobo_clock_ms();
    MUST(gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .number = 0), &failure));
    double cpu_ms = gobo_clock_ms() - start;
    MUST(gobo_renderer_finish(renderer, &failure));
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(renderer, &stats);
    return (frame_times){cpu_ms, stats.gpu_ms};
}

/* The medians of the plugin, then by hand. Only a round's last frame counts: the others warm up. */
static void measure(gobo_renderer *renderer, hand_chain *chain, uint32_t passes,
                    frame_times medians[2])
{
    char text[16];
    snprintf(text, sizeof text, "%u", passes);
    MUST(gobo_graph_set_param(renderer, "chain", "passes", text, &failure));
    double cpu[2][ROUNDS], gpu[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int frame = 0; frame < 2 * FRAMES_PER_ROUND; frame++) {
            int by_hand = frame / FRAMES_PER_ROUND;
            frame_times times = by_hand ? hand_chain_frame(chain, passes) : plugin_frame(renderer);
            cpu[by_hand][round] = times.cpu_ms;
            gpu[by_hand][round] = times.gpu_ms;
        }
    for (int i = 0; i < 2; i++)
        medians[i] = (frame_times){bench_median(cpu[i], ROUNDS), bench_median(gpu[i], ROUNDS)};
}

int main(int argc, char **argv)
{
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    gobo_renderer *renderer =
        gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_OWN_PLUGINS,
                                       .plugin_folders = GOBO_NAMES(CHAIN_FOLDER)),
                             &failure);
    MUST(renderer);
    gobo_device *device = renderer->engine.device;
    bool software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    uint32_t width = software ? 32 : 1920, height = software ? 16 : 1080;
    MUST(gobo_renderer_set_size(renderer, width, height, &failure));
    MUST(gobo_graph_add_task(renderer, "chain", "chain", NULL, &failure));
    MUST(gobo_graph_set_output(renderer, "chain.output", &failure));
    hand_chain chain = hand_chain_create(device, width, height);

    if (!json)
        printf(
            "%s, %ux%u\npasses  CPU ms: plugin  by hand  ratio  GPU ms: plugin  by hand  ratio\n",
            device->properties.deviceName, width, height);
    for (uint32_t passes = 10; passes <= 1000; passes *= 10) {
        frame_times t[2];
        measure(renderer, &chain, passes, t);
        if (json)
            printf(
                "%s{\"passes\": %u, \"cpu_ms\": %.4f, \"hand_cpu_ms\": %.4f, \"cpu_ratio\": %.3f, "
                "\"gpu_ms\": %.4f, \"hand_gpu_ms\": %.4f, \"gpu_ratio\": %.3f}%s\n",
                passes == 10 ? "[" : " ", passes, t[0].cpu_ms, t[1].cpu_ms,
                t[0].cpu_ms / t[1].cpu_ms, t[0].gpu_ms, t[1].gpu_ms, t[0].gpu_ms / t[1].gpu_ms,
                passes == 1000 ? "]" : ",");
        else
            printf("%6u  %14.4f  %7.4f  %5.2f  %14.4f  %7.4f  %5.3f\n", passes, t[0].cpu_ms,
                   t[1].cpu_ms, t[0].cpu_ms / t[1].cpu_ms, t[0].gpu_ms, t[1].gpu_ms,
                   t[0].gpu_ms / t[1].gpu_ms);
    }
    hand_chain_destroy(&chain);
    gobo_renderer_destroy(renderer);
    return 0;
}
