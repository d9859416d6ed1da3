#include "plan_checker.h"

#include <stdlib.h>

static const char *check_place(const gobo_plan *plan, uint32_t r, uint64_t most_heap_bytes)
{
    const gobo_plan_span *span = &plan->spans[r];
    const gobo_plan_resource *resource = &plan->input.resources[r];
    bool transient = !resource->external && resource->kind != GOBO_PLAN_VALUE;
    if ((span->heap != GOBO_PLAN_NONE) != (transient && span->first_pass != GOBO_PLAN_NONE))
        return "memory is given to exactly the transients that are used";
    if (span->heap == GOBO_PLAN_NONE)
        return NULL;
    const gobo_plan_heap *heap = &plan->heaps[span->heap];
    if (span->heap >= plan->heap_count || heap->pool != resource->pool ||
        span->offset % resource->alignment || span->offset + resource->bytes > heap->bytes)
        return "a resource is misaligned, or outside its heap or pool";
    if (most_heap_bytes && heap->bytes > most_heap_bytes && heap->bytes != resource->bytes)
        return "a heap is too large";
    for (uint32_t other = 0; other < r; other++) {
        bool together = span->first_pass <= plan->spans[other].last_pass &&
                        plan->spans[other].first_pass <= span->last_pass;
        if ((together || plan->input.no_alias) && share_memory(plan, r, other))
            return "live memory overlaps";
    }
    return NULL;
}

static uint64_t bytes_live_in(const gobo_plan *plan, uint32_t first, uint32_t last)
{
    uint64_t bytes = 0;
    for (uint32_t r = 0; r < plan->input.resource_count; r++) {
        const gobo_plan_span *span = &plan->spans[r];
        if (span->heap != GOBO_PLAN_NONE && span->first_pass <= last && first <= span->last_pass)
            bytes += plan->input.resources[r].bytes;
    }
    return bytes;
}

const char *check_places(const gobo_plan *plan, uint64_t most_heap_bytes)
{
    for (uint32_t r = 0; r < plan->input.resource_count; r++) {
        const char *fault = check_place(plan, r, most_heap_bytes);
        if (fault)
            return fault;
    }
    uint64_t peak = 0, heaps = 0;
    for (uint32_t p = 0; p < plan->input.pass_count; p++) {
        uint64_t live = bytes_live_in(plan, p, p);
        peak = GOBO_MAX(peak, live);
    }
    for (uint32_t h = 0; h < plan->heap_count; h++)
        heaps += plan->heaps[h].bytes;
    bool right = plan->peak_live_bytes == peak && plan->heap_bytes == heaps &&
                 plan->unaliased_bytes == bytes_live_in(plan, 0, plan->input.pass_count);
    return right ? NULL : "a total is wrong";
}

enum {
    GARBAGE,
    CLEAR_VALUE,
    FROM_OUTSIDE
};

/* A stand-in for pixels: a hash of everything that went into them, and a bit for each pass that
 * did. */
typedef struct contents {
    uint64_t hash, passes;
} contents;

typedef struct machine {
    const gobo_plan *plan;
    bool as_planned; /* or else as the graph was written */
    contents (*memory)[SUBRESOURCES];
    contents
        effects; /* what side effects have seen, and the passes that wrote external resources */
    uint64_t ran;
} machine;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ value ^ hash >> 29) * 0x9e3779b97f4a7c15u + FROM_OUTSIDE + 1;
}

static void store(machine *m, uint32_t resource, uint32_t bits, contents value)
{
    for (uint32_t r = 0; m->as_planned && r < m->plan->input.resource_count; r++)
        if (share_memory(m->plan, resource, r))
            for (int s = 0; s < SUBRESOURCES; s++)
                m->memory[r][s].hash = GARBAGE;
    for (int s = 0; s < SUBRESOURCES; s++)
        if (bits >> s & 1)
            m->memory[resource][s] = value;
}

static void load(const machine *m, uint32_t u, contents *into)
{
    const gobo_plan_use *use = &m->plan->input.uses[u];
    int op =
        m->as_planned && use->flags & GOBO_PLAN_ATTACHMENT ? m->plan->ops[u].load : GOBO_PLAN_LOAD;
    uint32_t bits = BITS_OF(*use);
    for (int s = 0; s < SUBRESOURCES; s++) {
        if (!(bits >> s & 1))
            continue;
        contents found = m->memory[use->resource][s];
        if (op != GOBO_PLAN_LOAD)
            found.hash = op == GOBO_PLAN_LOAD_CLEAR ? CLEAR_VALUE : GARBAGE;
        *into = (contents){mix(into->hash, found.hash), into->passes | found.passes};
    }
}

static void run_pass(machine *m, uint32_t p)
{
    const gobo_plan *plan = m->plan;
    const gobo_plan_pass *pass = &plan->input.passes[p];
    uint32_t end = pass->first_use + pass->use_count;
    contents result = {mix(0, p), UINT64_C(1) << p};
    m->ran |= result.passes;
    for (uint32_t u = pass->first_use; u < end; u++)
        if (!(plan->input.uses[u].flags & GOBO_PLAN_OVERWRITE))
            load(m, u, &result);
    if (pass->side_effect)
        m->effects =
            (contents){mix(m->effects.hash, result.hash), m->effects.passes | result.passes};

    for (uint32_t u = pass->first_use; u < end; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        if (use->flags & GOBO_PLAN_WRITE && !(m->as_planned && is_skipped_resolve(plan, u)))
            store(m, use->resource, BITS_OF(*use), (contents){mix(result.hash, u), result.passes});
        if (m->as_planned && use->flags & GOBO_PLAN_ATTACHMENT &&
            plan->ops[u].store == GOBO_PLAN_STORE_DISCARD)
            store(m, use->resource, BITS_OF(*use), (contents){GARBAGE});
        if (plan->input.resources[use->resource].external &&
            (use->flags & (GOBO_PLAN_WRITE | GOBO_PLAN_RESOLVE)) == GOBO_PLAN_WRITE)
            m->effects.passes |= result.passes;
    }
}

static machine start_machine(const gobo_plan *plan, bool as_planned)
{
    machine m = {plan, as_planned, calloc(plan->input.resource_count + 1, sizeof *m.memory)};
    if (!m.memory)
        abort();
    for (uint32_t r = 0; r < plan->input.resource_count; r++) {
        const gobo_plan_resource *resource = &plan->input.resources[r];
        uint64_t fresh = as_planned && resource->kind != GOBO_PLAN_VALUE ? GARBAGE : CLEAR_VALUE;
        for (int s = 0; s < SUBRESOURCES; s++)
            m.memory[r][s].hash = resource->external ? FROM_OUTSIDE : fresh;
    }
    return m;
}

/* What the frame has done to the world outside it. */
static contents stop_machine(machine *m)
{
    contents all = m->effects;
    for (uint32_t r = 0; r < m->plan->input.resource_count; r++)
        for (int s = 0; m->plan->input.resources[r].external && s < SUBRESOURCES; s++)
            all = (contents){mix(all.hash, m->memory[r][s].hash),
                             all.passes | m->memory[r][s].passes};
    free(m->memory);
    return all;
}

static bool stays_in_spans(const gobo_plan *plan, uint32_t p)
{
    const gobo_plan_pass *pass = &plan->input.passes[p];
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_span *span = &plan->spans[plan->input.uses[u].resource];
        if (!is_skipped_resolve(plan, u) && (p < span->first_pass || p > span->last_pass))
            return false;
    }
    return true;
}

const char *check_results(const gobo_plan *plan, const bool *enabled)
{
    machine written = start_machine(plan, false), planned = start_machine(plan, true);
    for (uint32_t p = 0; p < plan->input.pass_count; p++)
        if (enabled[p])
            run_pass(&written, p);
    for (uint32_t i = 0; i < plan->step_count; i++) {
        const gobo_plan_step *step = &plan->steps[i];
        for (uint32_t c = step->first_clear; c < step->first_clear + step->clear_count; c++)
            store(&planned, plan->clears[c].resource, BITS_OF(plan->clears[c]),
                  (contents){CLEAR_VALUE});
        if (step->pass != GOBO_PLAN_NONE)
            run_pass(&planned, step->pass);
    }
    contents expected = stop_machine(&written), found = stop_machine(&planned);
    if (found.hash != expected.hash)
        return "the results differ";
    if (planned.ran != (plan->input.no_cull ? written.ran : expected.passes))
        return "the wrong passes run";
    for (uint32_t p = 0; p < plan->input.pass_count; p++) {
        bool ran = planned.ran >> p & 1;
        if (ran != (plan->states[p] == GOBO_PLAN_RUNS))
            return "a state is wrong";
        if (ran && !stays_in_spans(plan, p))
            return "a resource is used outside its lifetime";
    }
    return NULL;
}
