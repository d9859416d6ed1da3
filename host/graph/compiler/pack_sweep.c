/* The blocks that are live at the peak are stacked with no gap. From there, one sweep runs forwards
 * in time and one backwards, each giving blocks the best fit, with free ranges in bins by size as
 * in TLSF (Masmano et al., "TLSF: a new dynamic memory allocator for real-time systems", 2004). */
#include "graph/compiler/bits.h"
#include "graph/compiler/pack.h"

enum {
    STEP_BITS = 4, /* 16 bins for each power of two */
    BINS = 64 << STEP_BITS,
    MOST_TRIES = 8, /* in one bin */
};

/* A piece of the address space. Index 0 is no piece, and may be written to. */
typedef struct piece {
    uint64_t start, end;
    uint32_t below, above;   /* neighbours by address */
    uint32_t previous, next; /* in a bin, while free */
    bool free;
} piece;

typedef struct sweep {
    gobo_pack *pack;
    piece *pieces;
    uint32_t *held; /* per block: its piece */
    uint32_t piece_count, highest;
    uint64_t top;
    uint32_t bins[BINS];
    uint64_t filled[BINS / 64];
} sweep;

static uint32_t bin_of(uint64_t bytes)
{
    if (bytes >> STEP_BITS == 0)
        return (uint32_t)bytes;
    uint32_t shift = gobo_highest_bit(bytes) - STEP_BITS;
    return (shift << STEP_BITS) + (uint32_t)(bytes >> shift);
}

static uint32_t next_filled_bin(const sweep *s, uint32_t bin)
{
    for (; bin < BINS; bin = (bin / 64 + 1) * 64)
        if (s->filled[bin / 64] >> bin % 64)
            return bin + gobo_lowest_bit(s->filled[bin / 64] >> bin % 64);
    return BINS;
}

static void put_in_bin(sweep *s, uint32_t index)
{
    piece *p = &s->pieces[index];
    uint32_t bin = bin_of(p->end - p->start);
    p->free = true;
    p->previous = 0;
    p->next = s->bins[bin];
    s->pieces[p->next].previous = s->bins[bin] = index;
    s->filled[bin / 64] |= UINT64_C(1) << bin % 64;
}

static void take_from_bin(sweep *s, uint32_t index)
{
    piece *p = &s->pieces[index];
    uint32_t bin = bin_of(p->end - p->start);
    p->free = false;
    s->pieces[p->next].previous = p->previous;
    *(p->previous ? &s->pieces[p->previous].next : &s->bins[bin]) = p->next;
    if (!s->bins[bin])
        s->filled[bin / 64] &= ~(UINT64_C(1) << bin % 64);
}

static uint32_t add_above(sweep *s, uint32_t below, uint64_t start, uint64_t end)
{
    uint32_t index = ++s->piece_count, above = below ? s->pieces[below].above : 0;
    s->pieces[index] = (piece){.start = start, .end = end, .below = below, .above = above};
    s->pieces[below].above = s->pieces[above].below = index;
    if (!above)
        s->highest = index;
    return index;
}

static void absorb_above(sweep *s, uint32_t index)
{
    piece *p = &s->pieces[index];
    p->end = s->pieces[p->above].end;
    p->above = s->pieces[p->above].above;
    s->pieces[p->above].below = index;
    if (!p->above)
        s->highest = index;
}

static void release(sweep *s, uint32_t index)
{
    uint32_t above = s->pieces[index].above, below = s->pieces[index].below;
    if (s->pieces[above].free) {
        take_from_bin(s, above);
        absorb_above(s, index);
    }
    if (s->pieces[below].free) {
        take_from_bin(s, below);
        absorb_above(s, below);
        index = below;
    }
    put_in_bin(s, index);
}

static uint32_t find_free(const sweep *s, const gobo_pack_block *block)
{
    for (uint32_t bin = bin_of(block->bytes); (bin = next_filled_bin(s, bin)) < BINS; bin++) {
        uint32_t index = s->bins[bin];
        for (int tries = 0; index && tries < MOST_TRIES; tries++, index = s->pieces[index].next) {
            const piece *p = &s->pieces[index];
            if (gobo_pack_fit(s->pack, block, p->start) + block->bytes <= p->end)
                return index;
        }
    }
    return 0;
}

/* Returns the block's piece, which includes any padding below it. */
static uint32_t acquire(sweep *s, gobo_pack_block *block)
{
    uint32_t index = find_free(s, block);
    if (!index && s->pieces[s->highest].free)
        index = s->highest;
    if (index)
        take_from_bin(s, index);
    else
        index = add_above(s, s->highest, s->top, s->top);

    piece *p = &s->pieces[index];
    block->address = gobo_pack_fit(s->pack, block, p->start);
    uint64_t end = block->address + block->bytes;
    if (end < p->end)
        put_in_bin(s, add_above(s, index, end, p->end));
    p->end = end;
    s->top = GOBO_MAX(s->top, end);
    return index;
}

/* In the order in which the longer sweep frees them, so that its gaps join. */
static void stack_peak(sweep *s)
{
    const gobo_pack *pack = s->pack;
    bool early = pack->peak_pass < pack->blocks[pack->count / 2].first;
    for (uint32_t i = 0; i < pack->count; i++) {
        uint32_t index = early ? pack->by_last[pack->count - 1 - i] : i;
        gobo_pack_block *block = &pack->blocks[index];
        if (block->first <= pack->peak_pass && pack->peak_pass <= block->last)
            s->held[index] = acquire(s, block);
    }
}

static void sweep_forwards(sweep *s)
{
    const gobo_pack *pack = s->pack;
    const uint32_t *ending = pack->by_last;
    for (uint32_t i = 0; i < pack->count; i++) {
        if (pack->blocks[i].first <= pack->peak_pass)
            continue;
        for (; pack->blocks[*ending].last < pack->blocks[i].first; ending++)
            if (pack->blocks[*ending].last >= pack->peak_pass)
                release(s, s->held[*ending]);
        s->held[i] = acquire(s, &pack->blocks[i]);
    }
}

static void sweep_backwards(sweep *s)
{
    const gobo_pack *pack = s->pack;
    uint32_t ending = pack->count - 1;
    for (uint32_t i = pack->count; i-- > 0;) {
        gobo_pack_block *block = &pack->blocks[pack->by_last[i]];
        if (block->last >= pack->peak_pass)
            continue;
        for (; pack->blocks[ending].first > block->last; ending--)
            if (pack->blocks[ending].first <= pack->peak_pass)
                release(s, s->held[ending]);
        s->held[pack->by_last[i]] = acquire(s, block);
    }
}

bool gobo_pack_sweep(gobo_pack *pack)
{
    gobo_arena arena = {0};
    /* A block adds one piece at most: itself on top, or the rest of the piece that it took. */
    piece *pieces = GOBO_NEW(&arena, piece, (size_t)pack->count + 1);
    uint32_t *held = GOBO_NEW(&arena, uint32_t, pack->count);
    bool ok = pieces && held;
    pack->top = 0;
    for (int backwards = 0; ok && pack->count && backwards < 2; backwards++) {
        sweep s = {.pack = pack, .pieces = pieces, .held = held};
        stack_peak(&s);
        (backwards ? sweep_backwards : sweep_forwards)(&s);
        pack->top = GOBO_MAX(pack->top, s.top);
    }
    gobo_arena_free(&arena);
    return ok;
}
