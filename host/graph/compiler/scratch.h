/* What the compiler's files share. */
#ifndef GOBO_GRAPH_COMPILER_SCRATCH_H
#define GOBO_GRAPH_COMPILER_SCRATCH_H

#include "base/memory.h"
#include "graph/compiler/plan.h"

/* State is kept per cell: one mip of one layer. An axis that no use divides counts as one cell, so
 * most resources have just one. */
typedef struct gobo_plan_grid {
    uint32_t first_cell;
    uint16_t mips, layers; /* the resource's, or 1 */
} gobo_plan_grid;

/* Work that later work has to wait for, and its writes that no barrier has flushed. */
typedef struct gobo_plan_pending {
    uint16_t stages, access;
} gobo_plan_pending;

typedef struct gobo_plan_cell {
    uint64_t visible;        /* the pairs of stage and read access that have seen `write` */
    gobo_plan_pending write; /* the last write or layout transition */
    uint16_t read_stages;    /* since then */
    uint16_t stages, access; /* of all uses in the step at hand */
    uint8_t layout;
    bool defined; /* it has contents */
} gobo_plan_cell;

/* A placed transient. Transients are in order of first use. */
typedef struct gobo_plan_transient {
    uint32_t resource;
    uint32_t first_predecessor,
        predecessor_count;  /* in `predecessors`: the transients that it takes memory from */
    gobo_plan_pending left; /* work that its successors wait for, once `ended` */
    bool ended;
} gobo_plan_transient;

typedef struct gobo_plan_scratch {
    gobo_arena arena;
    gobo_plan_grid *grids; /* per resource */
    uint32_t cell_count;
    /* Use u touches the cells touches[first_touch[u]] up to touches[first_touch[u + 1]]. */
    uint32_t *first_touch, *touches;
    gobo_plan_range *ranges; /* per cell */
    bool *needed;            /* per cell */
    gobo_plan_cell *cells;
    gobo_plan_transient *transients;
    uint32_t transient_count;
    uint32_t *predecessors;
    size_t barrier_room;
} gobo_plan_scratch;

static inline uint32_t gobo_plan_grid_cells(gobo_plan_grid grid)
{
    return (uint32_t)grid.mips * grid.layers;
}

/* False for a resolve that does not happen. */
static inline bool gobo_plan_use_happens(const gobo_plan *plan, uint32_t use)
{
    return !(plan->input.uses[use].flags & GOBO_PLAN_RESOLVE) || plan->ops[use].resolves;
}

/* Sets states, store operations and resolves. With `enabled` NULL it finds what any running set
 * could need. */
void gobo_plan_cull(gobo_plan *plan, const bool *enabled);

/* Fills in the transients' predecessors, from their places. False if memory ran out. */
bool gobo_plan_find_predecessors(gobo_plan *plan);

#endif
