/* Squeaky wheel optimisation (Joslin and Clements, 1999) over first fit. Blocks take the lowest
 * free address in order of priority, at first the largest first. Those that end above the goal move
 * up the order, and all are placed again. */
#include "graph/compiler/pack.h"

#include <gobo/sort.h>

#include <string.h>

/* Work is counted in visits to a pair of blocks that are live together: a few nanoseconds each. */
enum {
    BASE_WORK = 1 << 21,
    WORK_PER_BLOCK = 1 << 11,
    MOST_ROUNDS = 2000,
    CLOSE_ENOUGH = 32, /* to the peak: within one part in this many */
};

typedef struct extent {
    uint64_t start, end;
} extent;

typedef struct search {
    gobo_pack *pack;
    size_t *first_overlap; /* per block, and one more */
    uint32_t *overlaps;    /* for each block, those that are live at the same time */
    extent *extents;       /* empty until placed in this round */
    gobo_keyed *taken;
    uint64_t *priorities;
    gobo_keyed *order;
    uint64_t random;
} search;

static uint64_t count_pairs(const gobo_pack *pack)
{
    uint64_t pairs = 0;
    for (uint32_t i = 0, ended = 0; i < pack->count; i++) {
        while (pack->blocks[pack->by_last[ended]].last < pack->blocks[i].first)
            ended++;
        pairs += i - ended;
    }
    return pairs;
}

static void list_overlaps(search *s)
{
    const gobo_pack_block *blocks = s->pack->blocks;
    uint32_t count = s->pack->count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count && blocks[j].first <= blocks[i].last; j++) {
            s->first_overlap[i]++;
            s->first_overlap[j]++;
        }
    for (uint32_t i = 1; i <= count; i++)
        s->first_overlap[i] += s->first_overlap[i - 1];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count && blocks[j].first <= blocks[i].last; j++) {
            s->overlaps[--s->first_overlap[i]] = j;
            s->overlaps[--s->first_overlap[j]] = i;
        }
}

static uint64_t lowest_free(const search *s, uint32_t index)
{
    uint32_t count = 0;
    for (size_t r = s->first_overlap[index]; r < s->first_overlap[index + 1]; r++) {
        s->taken[count] = (gobo_keyed){s->extents[s->overlaps[r]].start, s->overlaps[r]};
        count += s->extents[s->overlaps[r]].end != 0;
    }
    const gobo_keyed *taken = gobo_sort_keyed(s->taken, count);
    const gobo_pack_block *block = &s->pack->blocks[index];
    uint64_t address = 0;
    for (uint32_t i = 0; i < count && address + block->bytes > taken[i].key; i++)
        if (s->extents[taken[i].index].end > address)
            address = gobo_pack_fit(s->pack, block, s->extents[taken[i].index].end);
    return address;
}

static void place_all(search *s)
{
    gobo_pack *pack = s->pack;
    for (uint32_t i = 0; i < pack->count; i++)
        s->order[i] = (gobo_keyed){~s->priorities[i], i};
    const gobo_keyed *order = gobo_sort_keyed(s->order, pack->count);
    memset(s->extents, 0, pack->count * sizeof *s->extents);
    uint64_t top = 0;
    for (uint32_t i = 0; i < pack->count; i++) {
        uint32_t index = order[i].index;
        uint64_t start = lowest_free(s, index);
        s->extents[index] = (extent){start, start + pack->blocks[index].bytes};
        top = GOBO_MAX(top, s->extents[index].end);
    }
    if (top >= pack->top)
        return;
    pack->top = top;
    for (uint32_t i = 0; i < pack->count; i++)
        pack->blocks[i].address = s->extents[i].start;
}

static void promote_above(search *s, uint64_t goal)
{
    for (uint32_t i = 0; i < s->pack->count; i++)
        if (s->extents[i].end > goal) {
            s->random = s->random * 6364136223846793005u + 1442695040888963407u;
            s->priorities[i] += s->pack->blocks[i].bytes * (s->random >> 56) / 256;
        }
}

bool gobo_pack_search(gobo_pack *pack)
{
    uint64_t goal = pack->peak + pack->peak / CLOSE_ENOUGH;
    if (pack->top <= goal)
        return true;
    uint64_t pairs = count_pairs(pack);
    uint64_t rounds =
        (BASE_WORK + (uint64_t)WORK_PER_BLOCK * pack->count) / GOBO_MAX(2 * pairs + pack->count, 1);
    if (!rounds)
        return true;

    gobo_arena arena = {0};
    search s = {
        .pack = pack,
        .first_overlap = GOBO_NEW(&arena, size_t, (size_t)pack->count + 1),
        .overlaps = GOBO_NEW(&arena, uint32_t, 2 * pairs),
        .extents = GOBO_NEW(&arena, extent, pack->count),
        .taken = GOBO_NEW(&arena, gobo_keyed, 2 * (size_t)pack->count),
        .priorities = GOBO_NEW(&arena, uint64_t, pack->count),
        .order = GOBO_NEW(&arena, gobo_keyed, 2 * (size_t)pack->count),
    };
    bool ok = s.first_overlap && s.overlaps && s.extents && s.taken && s.priorities && s.order;
    if (ok) {
        list_overlaps(&s);
        for (uint32_t i = 0; i < pack->count; i++)
            s.priorities[i] = pack->blocks[i].bytes;
        for (rounds = GOBO_MIN(rounds, MOST_ROUNDS); rounds && pack->top > goal; rounds--) {
            place_all(&s);
            promote_above(&s, goal);
        }
    }
    gobo_arena_free(&arena);
    return ok;
}
