/* The compiler on seeded random graphs, judged by plan_checker.h. */
#include "plan_builder.h"
#include "plan_checker.h"
#include "suite.h"

#include <stdio.h>

enum {
    MOST_PASSES = 40,
    FRAMES = 3
};

static void choose_enabled(const plan_builder *b, uint64_t *seed, bool *enabled)
{
    uint64_t off_in_eight = test_random(seed) % 5;
    for (uint32_t p = 0; p < b->passes.count; p++)
        enabled[p] = !b->passes.items[p].conditional || test_random(seed) % 8 >= off_in_eight;
}

static const char *check_graph(uint64_t seed)
{
    plan_builder b = {.no_alias = seed % 16 == 1, .no_cull = seed % 16 == 2};
    if (seed % 8 == 3)
        b.most_heap_bytes = 30000001;
    bool pools = seed % 8 == 4 || seed % 16 == 3;
    builder_random(&b, &seed, (uint32_t)(1 + seed % 37));
    for (uint32_t r = 0; pools && r < b.resources.count; r++)
        b.resources.items[r].pool = (uint16_t)(test_random(&seed) % 3);

    gobo_plan *plan = builder_compile(&b);
    gpu_model gpu = {0};
    const char *fault = check_places(plan, b.most_heap_bytes);
    for (int frame = 0; frame < FRAMES && !fault; frame++) {
        bool enabled[MOST_PASSES];
        choose_enabled(&b, &seed, enabled);
        gobo_plan_derive(plan, enabled);
        fault = check_results(plan, enabled);
        if (!fault)
            fault = check_hazards(&gpu, plan);
    }
    free(gpu.accesses.items);
    gobo_plan_destroy(plan);
    builder_free(&b);
    return fault;
}

static void random_graphs_are_right(void)
{
    for (unsigned seed = 0; seed < 4000; seed++) {
        const char *fault = check_graph(seed);
        if (fault)
            printf("seed %u: %s\n", seed, fault);
        REQUIRE(!fault);
    }
}

static void heaps_are_near_the_peak(void)
{
    static const struct {
        uint32_t passes, graphs;
    } sizes[] = {{5, 500}, {10, 1000}, {20, 1000}, {50, 300}, {200, 30}, {1000, 5}, {4000, 1}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        double worst = 1, sum = 0;
        for (uint64_t graph = 0; graph < sizes[i].graphs; graph++) {
            uint64_t seed = graph + 10000 * i;
            plan_builder b = {0};
            builder_random(&b, &seed, sizes[i].passes);
            gobo_plan *plan = builder_compile(&b);
            REQUIRE(!check_places(plan, 0));
            double ratio =
                plan->heap_count ? (double)plan->heap_bytes / (double)plan->peak_live_bytes : 1;
            worst = GOBO_MAX(worst, ratio);
            sum += ratio;
            gobo_plan_destroy(plan);
            builder_free(&b);
        }
        printf("%u passes: heaps are %.3f times the peak, at worst %.3f\n", sizes[i].passes,
               sum / sizes[i].graphs, worst);
        CU_ASSERT(worst <= 1.10);
    }
}

typedef struct tally {
    unsigned made, caught;
} tally;

static void count(tally *t, const char *fault)
{
    t->made++;
    t->caught += fault != NULL;
}

static const char *hazard_in(const gobo_plan *plan)
{
    gpu_model gpu = {0};
    const char *fault = check_hazards(&gpu, plan);
    free(gpu.accesses.items);
    return fault;
}

/* A global barrier repeats part of its batch, so with one there the others may be spare. */
static void remove_each_barrier(gobo_plan *plan, tally *t)
{
    for (uint32_t i = 0; i < plan->step_count; i++) {
        gobo_plan_barrier *batch = &plan->barriers[plan->steps[i].first_barrier];
        uint32_t size = plan->steps[i].barrier_count;
        bool has_global = size && batch[size - 1].range.resource == GOBO_PLAN_NONE;
        for (uint32_t j = 0; j < size; j++) {
            gobo_plan_barrier kept = batch[j];
            batch[j] = (gobo_plan_barrier){.range.resource = GOBO_PLAN_NONE};
            count(&t[kept.from_layout == kept.to_layout ? 1 + has_global : 0], hazard_in(plan));
            batch[j] = kept;
        }
    }
}

/* Moves a resource onto the last byte of another that is live with it. */
static void shift_each_offset(gobo_plan *plan, tally *t)
{
    for (uint32_t r = 1; r < plan->input.resource_count; r++) {
        gobo_plan_span *span = &plan->spans[r], *other = span - 1, kept = *span;
        if (span->heap == GOBO_PLAN_NONE || other->heap != span->heap ||
            other->last_pass < span->first_pass || span->last_pass < other->first_pass)
            continue;
        const gobo_plan_resource *resource = &plan->input.resources[r];
        uint64_t last_byte = other->offset + resource[-1].bytes - 1;
        span->offset = last_byte - last_byte % resource->alignment;
        count(t, check_places(plan, 0));
        *span = kept;
    }
}

static void the_checker_catches_mutations(void)
{
    tally barriers[3] = {{0}}, offsets = {0};
    for (uint64_t graph = 0; graph < 150; graph++) {
        uint64_t seed = graph;
        plan_builder b = {0};
        builder_random(&b, &seed, 16);
        gobo_plan *plan = builder_compile(&b);
        bool enabled[MOST_PASSES];
        choose_enabled(&b, &seed, enabled);
        gobo_plan_derive(plan, enabled);
        remove_each_barrier(plan, barriers);
        shift_each_offset(plan, &offsets);
        gobo_plan_destroy(plan);
        builder_free(&b);
    }
    printf("caught %u of %u removed transitions, %u of %u other barriers, %u of %u beside a global "
           "one, and %u of %u shifted offsets\n",
           barriers[0].caught, barriers[0].made, barriers[1].caught, barriers[1].made,
           barriers[2].caught, barriers[2].made, offsets.caught, offsets.made);
    CU_ASSERT(barriers[0].made > 1000 && barriers[0].caught == barriers[0].made);
    CU_ASSERT(offsets.made > 100 && offsets.caught == offsets.made);
    CU_ASSERT(barriers[1].caught > barriers[1].made * 9 / 10);
    CU_ASSERT(barriers[2].caught > 0);
}

TEST_MAIN(TEST(random_graphs_are_right), TEST(heaps_are_near_the_peak),
          TEST(the_checker_catches_mutations))
