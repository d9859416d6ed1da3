/* The memory of every shipped graph, with the built-in scene. */
#include "rig.h"

#include "graph/graph_file.h"

static void heaps_are_within_a_twentieth_of_the_peak(void)
{
    static const uint32_t sizes[][2] = {{1920, 1080}, {1280, 720}, {333, 777}};
    gobo_scene *scene = gobo_scene_demo(RIG_ERROR);
    RIG_OK(scene);
    unsigned count = 0;
    for (const gobo_shipped_graph *graph = gobo_shipped_graphs; graph->name; graph++, count++) {
        gobo_renderer *renderer = rig_start(graph->name, 16, 16);
        gobo_renderer_set_scene(renderer, scene);
        if (strcmp(graph->name, "image") == 0)
            rig_input("source", 1, 1, (float[]){1, 1, 1, 1});
        RIG_OK(gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_BUILT_IN, NULL, RIG_ERROR));
        for (uint32_t i = 0; i < GOBO_COUNT(sizes); i++) {
            RIG_OK(gobo_renderer_set_size(renderer, sizes[i][0], sizes[i][1], RIG_ERROR));
            RIG_OK(gobo_renderer_build(renderer, RIG_ERROR));
            gobo_stats stats = {.size = sizeof stats};
            gobo_renderer_stats(renderer, &stats);
            double peak = (double)stats.peak_live_bytes,
                   ratio = (double)stats.transient_bytes / peak;
            printf("%s at %ux%u: %.3f times the peak; %.2f without aliasing\n", graph->name,
                   sizes[i][0], sizes[i][1], ratio, (double)stats.unaliased_bytes / peak);
            CU_ASSERT(ratio >= 1 && ratio <= 1.05);
        }
    }
    CU_ASSERT(count >= 4);
    gobo_scene_release(scene);
}

TEST_MAIN(TEST(heaps_are_within_a_twentieth_of_the_peak))
