/* The steps of one running set: one walk from the first pass to the last, tracking each cell's
 * layout and the work that is pending on it. */
#include "graph/compiler/scratch.h"

/* A bit for each pair of a stage and a read access: a byte per stage. A barrier makes a write
 * visible to such pairs only, so two masks would claim more than two barriers have done. */
static uint64_t read_pairs(unsigned stages, unsigned access)
{
    enum {
        IN_ANY_STAGE = 2 * GOBO_PLAN_STORAGE_READ - 1
    };
    unsigned reads = access & IN_ANY_STAGE;
    if (access & (GOBO_PLAN_COLOR_READ | GOBO_PLAN_DEPTH_READ | GOBO_PLAN_TRANSFER_READ))
        reads |= IN_ANY_STAGE + 1; /* each has a stage to itself, so they can share a bit */
    uint64_t bytes = stages;       /* moves bit i to bit 8i */
    bytes = (bytes | bytes << 28) & 0x0000000f0000000fu;
    bytes = (bytes | bytes << 14) & 0x0003000300030003u;
    bytes = (bytes | bytes << 7) & 0x0101010101010101u;
    return bytes * reads;
}

/* Readers came after a barrier that flushed the write, so waiting for them is enough. */
static gobo_plan_pending pending_on(const gobo_plan_cell *cell)
{
    return cell->read_stages ? (gobo_plan_pending){cell->read_stages, 0} : cell->write;
}

static void fill_cells(const gobo_plan *plan, uint32_t resource, gobo_plan_cell cell)
{
    gobo_plan_grid grid = plan->scratch->grids[resource];
    for (uint32_t i = 0; i < gobo_plan_grid_cells(grid); i++)
        plan->scratch->cells[grid.first_cell + i] = cell;
}

static gobo_plan_pending end_transient(const gobo_plan *plan, gobo_plan_transient *transient)
{
    if (!transient->ended) {
        gobo_plan_grid grid = plan->scratch->grids[transient->resource];
        transient->ended = true;
        transient->left = (gobo_plan_pending){0};
        for (uint32_t i = 0; i < gobo_plan_grid_cells(grid); i++) {
            gobo_plan_pending pending = pending_on(&plan->scratch->cells[grid.first_cell + i]);
            transient->left.stages |= pending.stages;
            transient->left.access |= pending.access;
        }
    }
    return transient->left;
}

/* A transient starts with what was pending on its memory. If all its passes are culled it leaves
 * just that, so the next one still waits for the last that ran. */
static void begin_transient(const gobo_plan *plan, gobo_plan_transient *transient)
{
    const gobo_plan_scratch *scratch = plan->scratch;
    gobo_plan_cell cell = {0};
    for (uint32_t i = 0; i < transient->predecessor_count; i++) {
        uint32_t predecessor = scratch->predecessors[transient->first_predecessor + i];
        gobo_plan_pending left = end_transient(plan, &scratch->transients[predecessor]);
        cell.write.stages |= left.stages;
        cell.write.access |= left.access;
    }
    transient->ended = false;
    fill_cells(plan, transient->resource, cell);
}

/* Grows `range` by `next`, if the two make a rectangle. */
static bool join_ranges(gobo_plan_range *range, const gobo_plan_range *next)
{
    if (range->resource != next->resource)
        return false;
    if (range->mip == next->mip && range->mips == next->mips &&
        range->layer + range->layers == next->layer) {
        range->layers += next->layers;
        return true;
    }
    if (range->layer == next->layer && range->layers == next->layers &&
        range->mip + range->mips == next->mip) {
        range->mips += next->mips;
        return true;
    }
    return false;
}

static bool join_barriers(gobo_plan_barrier *a, const gobo_plan_barrier *b)
{
    return a->range.resource == b->range.resource && a->from_stages == b->from_stages &&
           a->from_access == b->from_access && a->to_stages == b->to_stages &&
           a->to_access == b->to_access && a->from_layout == b->from_layout &&
           a->to_layout == b->to_layout && join_ranges(&a->range, &b->range);
}

/* The step being made. */
typedef struct batch {
    gobo_plan *plan;
    gobo_plan_step *step;
    gobo_plan_barrier global;
} batch;

static inline batch begin_step(gobo_plan *plan, uint32_t pass)
{
    gobo_plan_step *step = &plan->steps[plan->step_count];
    *step = (gobo_plan_step){pass, plan->barrier_count, 0, plan->clear_count, 0};
    return (batch){.plan = plan, .step = step, .global.range.resource = GOBO_PLAN_NONE};
}

static inline void end_step(batch *b)
{
    gobo_plan *plan = b->plan;
    if (b->global.from_stages)
        plan->barriers[b->step->first_barrier + b->step->barrier_count++] = b->global;
    plan->barrier_count += b->step->barrier_count;
    plan->clear_count += b->step->clear_count;
    plan->step_count++;
}

/* Where the next barrier is written, before keep_barrier. */
static gobo_plan_barrier *next_barrier(const batch *b)
{
    return &b->plan->barriers[b->step->first_barrier + b->step->barrier_count];
}

static inline void keep_barrier(batch *b)
{
    gobo_plan_barrier *barriers = &b->plan->barriers[b->step->first_barrier];
    uint32_t last = b->step->barrier_count;
    while (last && join_barriers(&barriers[last - 1], &barriers[last]))
        last--;
    b->step->barrier_count = last + 1;
}

static void add_clear(batch *b, gobo_plan_range range)
{
    gobo_plan_range *clears = &b->plan->clears[b->step->first_clear];
    uint32_t last = b->step->clear_count;
    clears[last] = range;
    while (last && join_ranges(&clears[last - 1], &clears[last]))
        last--;
    b->step->clear_count = last + 1;
}

/* Applies the step's access to a cell. True if it needs a barrier, whose source is then `from`. */
static inline bool access_cell(gobo_plan_cell *cell, bool transition, gobo_plan_pending *from)
{
    uint16_t writes = cell->access & GOBO_PLAN_WRITES;
    uint64_t pairs = writes ? 0 : read_pairs(cell->stages, cell->access);
    if (!writes && !transition) {
        bool unseen = cell->write.stages && (pairs & ~cell->visible);
        *from = cell->write;
        cell->visible |= pairs;
        cell->read_stages |= cell->stages;
        return unseen;
    }
    *from = pending_on(cell);
    if (transition && !from->stages)
        from->stages = cell->stages; /* chains to the barrier between frames */
    /* A transition is a write too, and is known to be over only in the stages that waited for it.
     */
    cell->write = (gobo_plan_pending){cell->stages, writes};
    cell->read_stages = writes ? 0 : cell->stages;
    cell->visible = pairs;
    return from->stages != 0;
}

static void declare_use(const gobo_plan_scratch *scratch, const gobo_plan_use *use, uint32_t u)
{
    for (uint32_t t = scratch->first_touch[u]; t < scratch->first_touch[u + 1]; t++) {
        scratch->cells[scratch->touches[t]].stages |= use->stages;
        scratch->cells[scratch->touches[t]].access |= use->access;
    }
}

/* Adds a barrier, if a cell needs one for the access that is declared on it. */
static inline void synchronise_cell(batch *b, uint32_t index, uint8_t layout)
{
    gobo_plan_cell *cell = &b->plan->scratch->cells[index];
    gobo_plan_pending from;
    if (access_cell(cell, cell->layout != layout, &from)) {
        *next_barrier(b) = (gobo_plan_barrier){
            .range = b->plan->scratch->ranges[index],
            .from_stages = from.stages,
            .from_access = from.access,
            .to_stages = cell->stages,
            .to_access = cell->access,
            .from_layout = cell->layout,
            .to_layout = layout,
        };
        keep_barrier(b);
        /* Only a global barrier flushes what was written through another resource. */
        if (!cell->defined && from.access) {
            b->global.from_stages |= from.stages;
            b->global.from_access |= from.access;
            b->global.to_stages |= cell->stages;
            b->global.to_access |= cell->access;
        }
    }
    cell->layout = layout;
    cell->defined = true;
    cell->stages = cell->access = 0;
}

static void synchronise_use(batch *b, uint32_t u)
{
    const gobo_plan_scratch *scratch = b->plan->scratch;
    for (uint32_t t = scratch->first_touch[u]; t < scratch->first_touch[u + 1]; t++)
        if (scratch->cells[scratch->touches[t]].stages)
            synchronise_cell(b, scratch->touches[t], b->plan->input.uses[u].layout);
}

static void clear_cell(batch *b, uint32_t index)
{
    const gobo_plan_scratch *scratch = b->plan->scratch;
    gobo_plan_range range = scratch->ranges[index];
    bool texture = b->plan->input.resources[range.resource].kind == GOBO_PLAN_TEXTURE;
    scratch->cells[index].stages = GOBO_PLAN_STAGE_TRANSFER;
    scratch->cells[index].access = GOBO_PLAN_TRANSFER_WRITE;
    synchronise_cell(b, index, texture ? GOBO_PLAN_LAYOUT_COPY_TARGET : GOBO_PLAN_LAYOUT_UNDEFINED);
    add_clear(b, range);
}

/* Gives contents to the cells of a use that have none, and returns its load operation. */
static uint8_t define_use(batch *clearing, const gobo_plan_use *use, uint32_t u)
{
    enum {
        WRITABLE_ATTACHMENT = GOBO_PLAN_WRITE | GOBO_PLAN_ATTACHMENT
    };
    const gobo_plan_scratch *scratch = clearing->plan->scratch;
    if (use->flags & GOBO_PLAN_OVERWRITE)
        return GOBO_PLAN_LOAD_DISCARD;
    uint32_t first = scratch->first_touch[u], end = scratch->first_touch[u + 1], undefined = 0;
    for (uint32_t t = first; t < end; t++)
        undefined += !scratch->cells[scratch->touches[t]].defined;
    if (!undefined)
        return GOBO_PLAN_LOAD;
    if ((use->flags & WRITABLE_ATTACHMENT) == WRITABLE_ATTACHMENT && undefined == end - first)
        return GOBO_PLAN_LOAD_CLEAR;
    for (uint32_t t = first; t < end; t++)
        if (!scratch->cells[scratch->touches[t]].defined)
            clear_cell(clearing, scratch->touches[t]);
    return GOBO_PLAN_LOAD;
}

static void add_pass(gobo_plan *plan, uint32_t p)
{
    const gobo_plan_use *uses = plan->input.uses;
    uint32_t first = plan->input.passes[p].first_use, end = first + plan->input.passes[p].use_count;

    batch b = begin_step(plan, GOBO_PLAN_NONE);
    for (uint32_t u = first; u < end; u++)
        if (plan->input.resources[uses[u].resource].kind != GOBO_PLAN_VALUE)
            plan->ops[u].load = define_use(&b, &uses[u], u);
    if (b.step->clear_count)
        end_step(&b);

    /* Uses may overlap, and a cell may be in only one barrier of a batch. */
    b = begin_step(plan, p);
    for (uint32_t u = first; u < end; u++)
        if (plan->input.resources[uses[u].resource].kind != GOBO_PLAN_VALUE &&
            gobo_plan_use_happens(plan, u))
            declare_use(plan->scratch, &uses[u], u);
    for (uint32_t u = first; u < end; u++)
        synchronise_use(&b, u);
    end_step(&b);
}

static void hand_back(batch *b, gobo_plan_grid grid)
{
    const gobo_plan_scratch *scratch = b->plan->scratch;
    for (uint32_t i = grid.first_cell; i < grid.first_cell + gobo_plan_grid_cells(grid); i++) {
        if (scratch->cells[i].layout == GOBO_PLAN_LAYOUT_EXTERNAL)
            continue;
        gobo_plan_pending from = pending_on(&scratch->cells[i]);
        *next_barrier(b) = (gobo_plan_barrier){
            .range = scratch->ranges[i],
            .from_stages = from.stages,
            .from_access = from.access,
            .to_stages = from.stages, /* chains to the barrier between frames */
            .from_layout = scratch->cells[i].layout,
            .to_layout = GOBO_PLAN_LAYOUT_EXTERNAL,
        };
        keep_barrier(b);
    }
}

void gobo_plan_derive(gobo_plan *plan, const bool *enabled)
{
    const gobo_plan_input *input = &plan->input;
    const gobo_plan_scratch *scratch = plan->scratch;
    gobo_plan_cull(plan, enabled);
    plan->derived = true;
    plan->step_count = plan->barrier_count = plan->clear_count = 0;

    for (uint32_t r = 0; r < input->resource_count; r++) {
        if (!input->resources[r].external)
            continue;
        bool texture = input->resources[r].kind == GOBO_PLAN_TEXTURE;
        uint8_t layout = texture ? GOBO_PLAN_LAYOUT_EXTERNAL : GOBO_PLAN_LAYOUT_UNDEFINED;
        fill_cells(plan, r, (gobo_plan_cell){.layout = layout, .defined = true});
    }

    uint32_t next = 0;
    for (uint32_t p = 0; p < input->pass_count; p++) {
        while (next < scratch->transient_count &&
               plan->spans[scratch->transients[next].resource].first_pass == p)
            begin_transient(plan, &scratch->transients[next++]);
        if (plan->states[p] == GOBO_PLAN_RUNS)
            add_pass(plan, p);
    }

    batch last = begin_step(plan, GOBO_PLAN_NONE);
    for (uint32_t r = 0; r < input->resource_count; r++)
        if (input->resources[r].external && input->resources[r].kind == GOBO_PLAN_TEXTURE)
            hand_back(&last, scratch->grids[r]);
    if (last.step->barrier_count)
        end_step(&last);
}
