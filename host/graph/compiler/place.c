/* Giving each transient a heap and an offset, one pool at a time. */
#include "graph/compiler/pack.h"
#include "graph/compiler/scratch.h"

#include <gobo/sort.h>

#include <stdlib.h>

typedef struct placer {
    gobo_plan *plan;
    gobo_pack pack;
    uint32_t *resources; /* per block */
    uint32_t *by_last;
    gobo_keyed *keys;
} placer;

static void sort_by_last(placer *p)
{
    for (uint32_t i = 0; i < p->pack.count; i++)
        p->keys[i] = (gobo_keyed){p->pack.blocks[i].last, i};
    const gobo_keyed *sorted = gobo_sort_keyed(p->keys, p->pack.count);
    for (uint32_t i = 0; i < p->pack.count; i++)
        p->by_last[i] = sorted[i].index;
}

static void find_peak(gobo_pack *pack)
{
    uint64_t live = 0;
    pack->peak = 0;
    for (uint32_t i = 0, ended = 0; i < pack->count; i++) {
        while (pack->blocks[pack->by_last[ended]].last < pack->blocks[i].first)
            live -= pack->blocks[pack->by_last[ended++]].bytes;
        live += pack->blocks[i].bytes;
        if (live >= pack->peak) {
            pack->peak = live;
            pack->peak_pass = pack->blocks[i].first;
        }
    }
}

/* Makes blocks of the transients of a pool that fit in a heap, or of all with GOBO_PLAN_NONE. */
static void gather(placer *p, uint32_t pool)
{
    const gobo_plan *plan = p->plan;
    p->pack.count = 0;
    for (uint32_t t = 0; t < plan->scratch->transient_count; t++) {
        uint32_t r = plan->scratch->transients[t].resource;
        const gobo_plan_resource *resource = &plan->input.resources[r];
        if (pool != GOBO_PLAN_NONE &&
            (resource->pool != pool || resource->bytes > p->pack.heap_bytes))
            continue;
        p->resources[p->pack.count] = r;
        p->pack.blocks[p->pack.count++] = (gobo_pack_block){
            .bytes = resource->bytes,
            .alignment = GOBO_MAX(resource->alignment, 1),
            .first = plan->spans[r].first_pass,
            .last = plan->spans[r].last_pass,
        };
    }
    sort_by_last(p);
    find_peak(&p->pack);
}

static void stack_blocks(gobo_pack *pack)
{
    pack->top = 0;
    for (uint32_t i = 0; i < pack->count; i++) {
        pack->blocks[i].address = gobo_pack_fit(pack, &pack->blocks[i], pack->top);
        pack->top = pack->blocks[i].address + pack->blocks[i].bytes;
    }
}

static void assign_place(gobo_plan *plan, uint32_t r, uint32_t heap, uint64_t offset)
{
    const gobo_plan_resource *resource = &plan->input.resources[r];
    plan->spans[r].heap = heap;
    plan->spans[r].offset = offset;
    plan->heaps[heap].pool = resource->pool;
    plan->heaps[heap].bytes = GOBO_MAX(plan->heaps[heap].bytes, offset + resource->bytes);
    plan->heap_count = GOBO_MAX(plan->heap_count, heap + 1);
}

static bool place_gathered(placer *p)
{
    gobo_pack *pack = &p->pack;
    if (p->plan->input.no_alias)
        stack_blocks(pack);
    else if (!gobo_pack_sweep(pack) || !gobo_pack_search(pack))
        return false;
    uint32_t first_heap = p->plan->heap_count;
    for (uint32_t i = 0; i < pack->count; i++) {
        uint64_t address = pack->blocks[i].address;
        assign_place(p->plan, p->resources[i], first_heap + (uint32_t)(address / pack->heap_bytes),
                     address % pack->heap_bytes);
    }
    return true;
}

static bool place_pools(placer *p)
{
    gobo_plan *plan = p->plan;
    gather(p, GOBO_PLAN_NONE);
    plan->peak_live_bytes = p->pack.peak;

    uint32_t lowest = GOBO_PLAN_NONE, highest = 0;
    for (uint32_t i = 0; i < p->pack.count; i++) {
        const gobo_plan_resource *resource = &plan->input.resources[p->resources[i]];
        plan->unaliased_bytes += resource->bytes;
        lowest = GOBO_MIN(lowest, resource->pool);
        highest = GOBO_MAX(highest, resource->pool);
        if (resource->bytes > p->pack.heap_bytes)
            assign_place(plan, p->resources[i], plan->heap_count, 0);
    }
    if (lowest == highest && !plan->heap_count)
        return place_gathered(p);
    for (uint32_t pool = lowest; pool <= highest; pool++) {
        gather(p, pool);
        if (!place_gathered(p))
            return false;
    }
    return true;
}

/* Little of this is ever touched, so it is not zeroed. */
static bool reserve_steps(gobo_plan *plan)
{
    const gobo_plan_scratch *scratch = plan->scratch;
    plan->steps = malloc(plan->most_steps * sizeof *plan->steps +
                         scratch->barrier_room * sizeof *plan->barriers +
                         scratch->cell_count * sizeof *plan->clears);
    if (!plan->steps)
        return false;
    plan->barriers = (gobo_plan_barrier *)(plan->steps + plan->most_steps);
    plan->clears = (gobo_plan_range *)(plan->barriers + scratch->barrier_room);
    return true;
}

bool gobo_plan_place(gobo_plan *plan, uint64_t most_heap_bytes, gobo_error *error)
{
    size_t count = plan->scratch->transient_count;
    gobo_arena arena = {0};
    placer p = {
        .plan = plan,
        .pack.blocks = GOBO_NEW(&arena, gobo_pack_block, count),
        .pack.heap_bytes = GOBO_MAX(most_heap_bytes, 1),
        .resources = GOBO_NEW(&arena, uint32_t, count),
        .by_last = GOBO_NEW(&arena, uint32_t, count),
        .keys = GOBO_NEW(&arena, gobo_keyed, 2 * count),
    };
    p.pack.by_last = p.by_last;
    plan->heaps = GOBO_NEW(&plan->scratch->arena, gobo_plan_heap, count);
    bool ok = p.pack.blocks && p.resources && p.by_last && p.keys && plan->heaps && place_pools(&p);
    gobo_arena_free(&arena);
    if (!ok || !gobo_plan_find_predecessors(plan) || !reserve_steps(plan))
        return gobo_error_memory(error);
    for (uint32_t h = 0; h < plan->heap_count; h++)
        plan->heap_bytes += plan->heaps[h].bytes;
    return true;
}
