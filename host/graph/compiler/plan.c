/* Making a plan: cells, lifetimes, and the most that any running set can need. */
#include "graph/compiler/scratch.h"

#include <stdlib.h>

/* Counts are 32 bits wide, with room to add a few of them. */
#define MOST_CELLS (UINT32_C(1) << 28)

static bool too_large(gobo_error *error)
{
    return gobo_error_as(error, LIMIT,
                         "the graph is too large: its passes use more than %u mips and layers",
                         (unsigned)MOST_CELLS);
}

static bool lay_out_cells(gobo_plan *plan, gobo_error *error)
{
    const gobo_plan_input *input = &plan->input;
    gobo_plan_scratch *scratch = plan->scratch;
    for (uint32_t r = 0; r < input->resource_count; r++)
        scratch->grids[r] = (gobo_plan_grid){.mips = 1, .layers = 1};
    for (uint32_t u = 0; u < input->use_count; u++) {
        const gobo_plan_use *use = &input->uses[u];
        const gobo_plan_resource *resource = &input->resources[use->resource];
        if (use->mips != resource->mips)
            scratch->grids[use->resource].mips = resource->mips;
        if (use->layers != resource->layers)
            scratch->grids[use->resource].layers = resource->layers;
    }
    uint64_t count = 0;
    for (uint32_t r = 0; r < input->resource_count; r++) {
        scratch->grids[r].first_cell = (uint32_t)count;
        count += gobo_plan_grid_cells(scratch->grids[r]);
    }
    if (count > MOST_CELLS)
        return too_large(error);
    scratch->cell_count = (uint32_t)count;
    scratch->needed = GOBO_NEW(&scratch->arena, bool, count);
    scratch->cells = GOBO_NEW(&scratch->arena, gobo_plan_cell, count);
    scratch->ranges = GOBO_NEW(&scratch->arena, gobo_plan_range, count);
    return (scratch->needed && scratch->cells && scratch->ranges) || gobo_error_memory(error);
}

static void name_cells(const gobo_plan *plan)
{
    gobo_plan_range *range = plan->scratch->ranges;
    for (uint32_t r = 0; r < plan->input.resource_count; r++) {
        gobo_plan_grid grid = plan->scratch->grids[r];
        uint16_t mips = grid.mips > 1 ? 1 : plan->input.resources[r].mips;
        uint16_t layers = grid.layers > 1 ? 1 : plan->input.resources[r].layers;
        for (uint16_t mip = 0; mip < grid.mips; mip++)
            for (uint16_t layer = 0; layer < grid.layers; layer++)
                *range++ = (gobo_plan_range){r, mip, mips, layer, layers};
    }
}

static bool list_touches(gobo_plan *plan, gobo_error *error)
{
    const gobo_plan_input *input = &plan->input;
    gobo_plan_scratch *scratch = plan->scratch;
    uint64_t count = 0;
    for (uint32_t u = 0; u < input->use_count; u++) {
        const gobo_plan_use *use = &input->uses[u];
        gobo_plan_grid grid = scratch->grids[use->resource];
        count += (uint64_t)GOBO_MIN(use->mips, grid.mips) * GOBO_MIN(use->layers, grid.layers);
    }
    if (count > MOST_CELLS)
        return too_large(error);
    scratch->first_touch = GOBO_NEW(&scratch->arena, uint32_t, (size_t)input->use_count + 1);
    scratch->touches = GOBO_NEW(&scratch->arena, uint32_t, count);
    if (!scratch->first_touch || !scratch->touches)
        return gobo_error_memory(error);

    for (uint32_t u = 0, t = 0; u < input->use_count; u++) {
        const gobo_plan_use *use = &input->uses[u];
        gobo_plan_grid grid = scratch->grids[use->resource];
        uint32_t end_mip = use->mip + GOBO_MIN(use->mips, grid.mips);
        uint32_t end_layer = use->layer + GOBO_MIN(use->layers, grid.layers);
        for (uint32_t mip = use->mip; mip < end_mip; mip++)
            for (uint32_t layer = use->layer; layer < end_layer; layer++)
                scratch->touches[t++] = grid.first_cell + mip * grid.layers + layer;
        scratch->first_touch[u + 1] = t;
    }
    return true;
}

static void extend_life(gobo_plan *plan, uint32_t r, uint32_t pass)
{
    const gobo_plan_resource *resource = &plan->input.resources[r];
    gobo_plan_span *span = &plan->spans[r];
    uint32_t until = GOBO_MAX(pass, plan->input.passes[pass].lasts_to);
    if (span->first_pass != GOBO_PLAN_NONE) {
        span->last_pass = GOBO_MAX(span->last_pass, until);
        return;
    }
    span->first_pass = pass;
    span->last_pass = until;
    if (!resource->external && resource->kind != GOBO_PLAN_VALUE)
        plan->scratch->transients[plan->scratch->transient_count++].resource = r;
}

/* Finds lifetimes, and the worst case: a barrier for every cell of every use, one for
 * each cell that is cleared or handed back, and a global one in each step. */
static void measure_steps(gobo_plan *plan)
{
    const gobo_plan_input *input = &plan->input;
    gobo_plan_scratch *scratch = plan->scratch;
    for (uint32_t r = 0; r < input->resource_count; r++)
        plan->spans[r] = (gobo_plan_span){GOBO_PLAN_NONE, GOBO_PLAN_NONE, GOBO_PLAN_NONE, 0};

    uint64_t used_cells = 0, widest = 0, steps = 1;
    for (uint32_t p = 0; p < input->pass_count; p++) {
        if (plan->states[p] == GOBO_PLAN_NEVER_NEEDED)
            continue;
        const gobo_plan_pass *pass = &input->passes[p];
        uint64_t cells = 0;
        for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
            if (!gobo_plan_use_happens(plan, u))
                continue;
            cells += scratch->first_touch[u + 1] - scratch->first_touch[u];
            extend_life(plan, input->uses[u].resource, p);
        }
        used_cells += cells;
        widest = GOBO_MAX(widest, cells + 1);
        steps += 2;
    }

    uint64_t external_cells = 0;
    for (uint32_t r = 0; r < input->resource_count; r++)
        if (input->resources[r].external)
            external_cells += gobo_plan_grid_cells(scratch->grids[r]);
    plan->most_barriers = (uint32_t)GOBO_MAX(widest, external_cells);

    plan->most_steps = (uint32_t)steps;
    scratch->barrier_room = used_cells + scratch->cell_count + steps;
}

static bool analyse(gobo_plan *plan, gobo_error *error)
{
    const gobo_plan_input *input = &plan->input;
    gobo_plan_scratch *scratch = plan->scratch;
    plan->spans = GOBO_NEW(&scratch->arena, gobo_plan_span, input->resource_count);
    plan->states = GOBO_NEW(&scratch->arena, uint8_t, input->pass_count);
    plan->ops = GOBO_NEW(&scratch->arena, gobo_plan_ops, input->use_count);
    scratch->grids = GOBO_NEW(&scratch->arena, gobo_plan_grid, input->resource_count);
    scratch->transients = GOBO_NEW(&scratch->arena, gobo_plan_transient, input->resource_count);
    if (!plan->spans || !plan->states || !plan->ops || !scratch->grids || !scratch->transients)
        return gobo_error_memory(error);
    if (!lay_out_cells(plan, error) || !list_touches(plan, error))
        return false;
    name_cells(plan);
    gobo_plan_cull(plan, NULL);
    measure_steps(plan);
    return true;
}

gobo_plan *gobo_plan_create(const gobo_plan_input *input, gobo_error *error)
{
    struct {
        gobo_plan plan;
        gobo_plan_scratch scratch;
    } *both = calloc(1, sizeof *both);
    if (!both) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    gobo_plan *plan = &both->plan;
    plan->input = *input;
    plan->scratch = &both->scratch;
    if (!analyse(plan, error)) {
        gobo_plan_destroy(plan);
        return NULL;
    }
    return plan;
}

void gobo_plan_destroy(gobo_plan *plan)
{
    if (!plan)
        return;
    free(plan->steps);
    gobo_arena_free(&plan->scratch->arena);
    free(plan);
}
