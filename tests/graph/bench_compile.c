/* Declares and compiles graphs of 100, 1,000 and 10,000 passes, with no GPU. Pass i reads the
 * outputs of passes i-1, i/2 and i-7, and writes 1920x1080 over 2^(i mod 3), in RGBA16F and RGBA8
 * by turns. Prints a table, or JSON with --json. */
#include "bench.h"
#include "plan_builder.h"

#include <stdio.h>
#include <string.h>

enum {
    SIZES = 3,
    ROUNDS = 15,
    MOST_PASSES = 10000,
    ALIGNMENT = 65536
};

static void declare(plan_builder *b, uint32_t passes)
{
    b->resources.count = b->passes.count = b->uses.count = 0;
    for (uint32_t i = 0; i < passes; i++) {
        uint64_t bytes = (uint64_t)(1920 >> i % 3) * (1080 >> i % 3) * (i % 2 ? 4 : 8);
        builder_resource(
            b, (gobo_plan_resource){.bytes = gobo_align(bytes, ALIGNMENT), .alignment = ALIGNMENT});
        builder_pass(b, i + 1 == passes);
        if (i >= 1) {
            builder_use(b, i - 1, SAMPLE_FRAGMENT);
            builder_use(b, i / 2, SAMPLE_FRAGMENT);
        }
        if (i >= 7)
            builder_use(b, i - 7, SAMPLE_FRAGMENT);
        builder_overwrite(b, i, COLOR);
    }
}

typedef struct row {
    uint32_t passes;
    double compile_ms[ROUNDS], derive_ms[ROUNDS], heap_ratio;
} row;

/* Small graphs are compiled many times, so that each size is timed for about as long. */
static void measure(row *r, int round, plan_builder *b, const bool *enabled)
{
    uint32_t repeats = 2 * MOST_PASSES / r->passes;
    double deriving = 0, start = gobo_clock_ms();
    for (uint32_t i = 0; i < repeats; i++) {
        declare(b, r->passes);
        gobo_plan *plan = builder_compile(b);
        double placed = gobo_clock_ms();
        gobo_plan_derive(plan, enabled);
        deriving += gobo_clock_ms() - placed;
        r->heap_ratio = (double)plan->heap_bytes / (double)plan->peak_live_bytes;
        gobo_plan_destroy(plan);
    }
    r->compile_ms[round] = (gobo_clock_ms() - start) / repeats;
    r->derive_ms[round] = deriving / repeats;
}

int main(int argc, char **argv)
{
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    static bool enabled[MOST_PASSES];
    memset(enabled, true, sizeof enabled);
    row rows[SIZES] = {{100}, {1000}, {MOST_PASSES}};
    plan_builder b = {0};
    for (int round = -2; round < ROUNDS; round++) /* warm-up rounds are overwritten */
        for (int i = 0; i < SIZES; i++)
            measure(&rows[i], GOBO_MAX(round, 0), &b, enabled);
    builder_free(&b);

    printf(json ? "[" : "passes  compile ms  times the row above  of which derive ms  heap/peak\n");
    for (int i = 0; i < SIZES; i++) {
        double compile = bench_median(rows[i].compile_ms, ROUNDS);
        double growth = compile / bench_median(rows[i ? i - 1 : 0].compile_ms, ROUNDS);
        double derive = bench_median(rows[i].derive_ms, ROUNDS);
        if (json)
            printf("{\"passes\": %u, \"compile_ms\": %.4f, \"growth\": %.2f, \"derive_ms\": %.4f, "
                   "\"heap_ratio\": %.4f}%s",
                   rows[i].passes, compile, growth, derive, rows[i].heap_ratio,
                   i + 1 < SIZES ? ",\n " : "]\n");
        else
            printf("%6u  %10.4f  %19.1f  %18.4f  %9.3f\n", rows[i].passes, compile, growth, derive,
                   rows[i].heap_ratio);
    }
    return 0;
}
