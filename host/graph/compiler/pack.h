/* Packing blocks with lifetimes into one address space ("dynamic storage allocation", which is
 * NP-hard). The space is cut into heaps of equal size, and no block may lie across a cut. */
#ifndef GOBO_GRAPH_COMPILER_PACK_H
#define GOBO_GRAPH_COMPILER_PACK_H

#include "base/memory.h"

#include <assert.h>

typedef struct gobo_pack_block {
    uint64_t bytes, alignment;
    uint64_t address;
    uint32_t first, last; /* passes, inclusive */
} gobo_pack_block;

typedef struct gobo_pack {
    gobo_pack_block *blocks; /* in order of `first`; none is larger than a heap */
    uint32_t count;
    const uint32_t *by_last; /* the blocks' indices in order of `last` */
    uint64_t heap_bytes;
    uint64_t peak; /* of live bytes: no packing is lower */
    uint32_t peak_pass;
    uint64_t top; /* of the packing in `blocks` */
} gobo_pack;

/* The lowest address from `from` on that suits a block. */
static inline uint64_t gobo_pack_fit(const gobo_pack *pack, const gobo_pack_block *block,
                                     uint64_t from)
{
    assert(pack->heap_bytes > 0);
    uint64_t heap = from < pack->heap_bytes ? 0 : from - from % pack->heap_bytes;
    uint64_t offset = (from - heap + block->alignment - 1) & ~(block->alignment - 1);
    return offset + block->bytes <= pack->heap_bytes ? heap + offset : heap + pack->heap_bytes;
}

/* Each is false if memory ran out. */

/* Packs as an allocator would, in linear time. This is close to the peak when many blocks are live
 * at once. */
bool gobo_pack_sweep(gobo_pack *pack);

/* Lowers the top of a packing, with work that is bounded by a constant per block. */
bool gobo_pack_search(gobo_pack *pack);

#endif
