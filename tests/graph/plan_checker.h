/* Judges a plan by brute force, sharing no code with the compiler. Each check returns NULL, or what
 * is wrong. */
#ifndef GOBO_TESTS_PLAN_CHECKER_H
#define GOBO_TESTS_PLAN_CHECKER_H

#include "base/memory.h"
#include "graph/compiler/plan.h"

/* Two different resources that have a byte in common. */
static inline bool share_memory(const gobo_plan *plan, uint32_t a, uint32_t b)
{
    const gobo_plan_span *x = &plan->spans[a], *y = &plan->spans[b];
    return a != b && x->heap != GOBO_PLAN_NONE && x->heap == y->heap &&
           x->offset < y->offset + plan->input.resources[b].bytes &&
           y->offset < x->offset + plan->input.resources[a].bytes;
}

/* For these checks a resource has at most this many mips, and as many layers. */
enum {
    MOST_LEVELS = 4,
    SUBRESOURCES = MOST_LEVELS * MOST_LEVELS
};

/* A bit for each subresource in a range. */
static inline uint32_t subresource_bits(int mip, int mips, int layer, int layers)
{
    uint32_t bits = 0;
    for (int m = mip; m < mip + mips; m++)
        bits |= ((1u << layers) - 1) << (m * MOST_LEVELS + layer);
    return bits;
}
#define BITS_OF(range) subresource_bits((range).mip, (range).mips, (range).layer, (range).layers)

static inline bool is_skipped_resolve(const gobo_plan *plan, uint32_t use)
{
    return plan->input.uses[use].flags & GOBO_PLAN_RESOLVE && !plan->ops[use].resolves;
}

/* Resources that are live together lie apart, aligned and inside heaps of their pool, and the
 * totals are right. */
const char *check_places(const gobo_plan *plan, uint64_t most_heap_bytes);

/* The steps give the results of running every enabled pass with no shared memory, and run no pass
 * that those results do not depend on. For up to 64 passes. */
const char *check_results(const gobo_plan *plan, const bool *enabled);

/* Every access that the GPU has been given and may not have finished. Zero is an idle GPU. */
typedef struct gpu_model {
    GOBO_ARRAY(struct gpu_access) accesses;
    uint32_t frame;
} gpu_model;

/* Submits the plan's steps as the next frame, under the rules of Vulkan's synchronisation chapter.
 */
const char *check_hazards(gpu_model *gpu, const gobo_plan *plan);

#endif
