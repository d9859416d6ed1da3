/* Best fit in order of first use, with free ranges in bins by size as in TLSF (Masmano et al.,
 * "TLSF: a new dynamic memory allocator for real-time systems", 2004). */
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
    uint32_t piece_count, highest;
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
        index = add_above(s, s->highest, s->pack->top, s->pack->top);

    piece *p = &s->pieces[index];
    block->address = gobo_pack_fit(s->pack, block, p->start);
    uint64_t end = block->address + block->bytes;
    if (end < p->end)
        put_in_bin(s, add_above(s, index, end, p->end));
    p->end = end;
    s->pack->top = GOBO_MAX(s->pack->top, end);
    return index;
}

bool gobo_pack_sweep(gobo_pack *pack)
{
    gobo_arena arena = {0};
    /* A block adds one piece at most: itself on top, or the rest of the piece that it took. */
    sweep s = {.pack = pack, .pieces = GOBO_NEW(&arena, piece, (size_t)pack->count + 1)};
    uint32_t *held = GOBO_NEW(&arena, uint32_t, pack->count);
    bool ok = s.pieces && held;
    pack->top = 0;
    for (uint32_t i = 0, ended = 0; ok && i < pack->count; i++) {
        while (pack->blocks[pack->by_last[ended]].last < pack->blocks[i].first)
            release(&s, held[pack->by_last[ended++]]);
        held[i] = acquire(&s, &pack->blocks[i]);
    }
    gobo_arena_free(&arena);
    return ok;
}
