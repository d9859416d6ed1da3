/* Finds each transient's predecessors: those that last used a part of its memory.
 *
 * The heaps are cut into intervals, each marked with the transient that used it last. In order of
 * first use, each transient notes the marks of the intervals that it covers and replaces them with
 * one of its own. That adds at most two edges, so there are at most three predecessors per
 * transient on average. */
#include "graph/compiler/bits.h"
#include "graph/compiler/scratch.h"

#include <gobo/sort.h>

enum {
    LEVELS = 6
}; /* 64^6 > 2^32 */

/* The edges between intervals, by rank among all offsets: a tree of bit sets, in which a bit says
 * that a word of the level below is not 0. Edge 0 is always there. */
typedef struct intervals {
    uint64_t *levels[LEVELS];
    uint32_t *users; /* the transient above each edge */
} intervals;

static void add_edge(intervals *c, uint32_t rank, uint32_t user)
{
    c->users[rank] = user;
    for (int level = 0; level < LEVELS; level++, rank /= 64) {
        uint64_t before = c->levels[level][rank / 64];
        c->levels[level][rank / 64] |= UINT64_C(1) << rank % 64;
        if (before)
            break;
    }
}

static void remove_edge(intervals *c, uint32_t rank)
{
    for (int level = 0; level < LEVELS; level++, rank /= 64) {
        c->levels[level][rank / 64] &= ~(UINT64_C(1) << rank % 64);
        if (c->levels[level][rank / 64])
            break;
    }
}

static uint32_t edge_at_or_below(const intervals *c, uint32_t rank)
{
    int level = 0;
    uint64_t word;
    while (!(word = c->levels[level][rank / 64] & UINT64_MAX >> (63 - rank % 64))) {
        rank = rank / 64 - 1;
        level++;
    }
    rank = rank / 64 * 64 + gobo_highest_bit(word);
    while (level-- > 0)
        rank = rank * 64 + gobo_highest_bit(c->levels[level][rank]);
    return rank;
}

/* The ranks of each transient's start and end, with the heaps laid end to end. */
static uint32_t *rank_offsets(const gobo_plan *plan, gobo_arena *arena)
{
    const gobo_plan_scratch *scratch = plan->scratch;
    uint32_t count = 2 * scratch->transient_count;
    uint64_t *bases = GOBO_NEW(arena, uint64_t, plan->heap_count);
    gobo_keyed *offsets = GOBO_NEW(arena, gobo_keyed, 2 * (size_t)count);
    uint32_t *ranks = GOBO_NEW(arena, uint32_t, count);
    if (!bases || !offsets || !ranks)
        return NULL;
    for (uint32_t h = 1; h < plan->heap_count; h++)
        bases[h] = bases[h - 1] + plan->heaps[h - 1].bytes;
    for (uint32_t i = 0; i < count; i += 2) {
        uint32_t r = scratch->transients[i / 2].resource;
        uint64_t start = bases[plan->spans[r].heap] + plan->spans[r].offset;
        offsets[i] = (gobo_keyed){start, i};
        offsets[i + 1] = (gobo_keyed){start + plan->input.resources[r].bytes, i + 1};
    }
    offsets = gobo_sort_keyed(offsets, count);
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        rank += i && offsets[i].key != offsets[i - 1].key;
        ranks[offsets[i].index] = rank;
    }
    return ranks;
}

static void mark_intervals(gobo_plan_scratch *scratch, intervals *c, const uint32_t *ranks)
{
    uint32_t count = 0;
    add_edge(c, 0, GOBO_PLAN_NONE);
    for (uint32_t t = 0; t < scratch->transient_count; t++) {
        uint32_t start = ranks[2 * t], end = ranks[2 * t + 1];
        gobo_plan_transient *transient = &scratch->transients[t];
        transient->first_predecessor = count;
        if (start < end) {
            add_edge(c, end, c->users[edge_at_or_below(c, end)]);
            for (uint32_t edge = end; edge > start;) {
                edge = edge_at_or_below(c, edge - 1);
                if (c->users[edge] != GOBO_PLAN_NONE)
                    scratch->predecessors[count++] = c->users[edge];
                if (edge > start)
                    remove_edge(c, edge);
            }
            add_edge(c, start, t);
        }
        transient->predecessor_count = count - transient->first_predecessor;
    }
}

bool gobo_plan_find_predecessors(gobo_plan *plan)
{
    gobo_plan_scratch *scratch = plan->scratch;
    size_t rank_count = 2 * (size_t)scratch->transient_count + 1;
    gobo_arena arena = {0};
    const uint32_t *ranks = rank_offsets(plan, &arena);
    intervals c = {.users = GOBO_NEW(&arena, uint32_t, rank_count)};
    scratch->predecessors =
        GOBO_NEW(&scratch->arena, uint32_t, 3 * (size_t)scratch->transient_count);
    bool ok = ranks && c.users && scratch->predecessors;
    for (int level = 0; ok && level < LEVELS; level++) {
        rank_count = rank_count / 64 + 1;
        c.levels[level] = GOBO_NEW(&arena, uint64_t, rank_count);
        ok = c.levels[level] != NULL;
    }
    if (ok)
        mark_intervals(scratch, &c, ranks);
    gobo_arena_free(&arena);
    return ok;
}
