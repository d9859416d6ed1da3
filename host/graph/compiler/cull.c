/* Which passes run: one walk from the last pass to the first, tracking the cells whose contents
 * something later needs. */
#include "graph/compiler/scratch.h"

#include <string.h>

static inline bool any_needed(const gobo_plan_scratch *scratch, uint32_t use)
{
    for (uint32_t t = scratch->first_touch[use]; t < scratch->first_touch[use + 1]; t++)
        if (scratch->needed[scratch->touches[t]])
            return true;
    return false;
}

static inline void set_needed(const gobo_plan_scratch *scratch, uint32_t use, bool needed)
{
    for (uint32_t t = scratch->first_touch[use]; t < scratch->first_touch[use + 1]; t++)
        scratch->needed[scratch->touches[t]] = needed;
}

/* Decides which of a pass's writes are kept. True if any is. */
static bool keep_writes(gobo_plan *plan, const gobo_plan_pass *pass)
{
    bool any = false;
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        if (!(use->flags & GOBO_PLAN_WRITE)) {
            plan->ops[u] = (gobo_plan_ops){.store = GOBO_PLAN_STORE_NONE};
            continue;
        }
        /* Of several resolves into one external texture, the last is enough. */
        bool resolve = use->flags & GOBO_PLAN_RESOLVE;
        bool kept = any_needed(plan->scratch, u) ||
                    (plan->input.resources[use->resource].external && !resolve);
        plan->ops[u] = (gobo_plan_ops){
            .store = kept ? GOBO_PLAN_STORE : GOBO_PLAN_STORE_DISCARD,
            .resolves = kept && resolve,
        };
        any |= kept;
    }
    return any;
}

/* Overwrites come first, because another use of the same pass may still read the old contents. */
static void pass_needs_back(const gobo_plan *plan, const gobo_plan_pass *pass, bool surely_runs)
{
    const gobo_plan_use *uses = plan->input.uses;
    uint32_t end = pass->first_use + pass->use_count;
    for (uint32_t u = pass->first_use; surely_runs && u < end; u++)
        if (uses[u].flags & GOBO_PLAN_OVERWRITE)
            set_needed(plan->scratch, u, false);
    for (uint32_t u = pass->first_use; u < end; u++)
        if (!(uses[u].flags & GOBO_PLAN_OVERWRITE))
            set_needed(plan->scratch, u, true);
}

void gobo_plan_cull(gobo_plan *plan, const bool *enabled)
{
    const gobo_plan_input *input = &plan->input;
    const gobo_plan_scratch *scratch = plan->scratch;
    memset(scratch->needed, false, scratch->cell_count);
    for (uint32_t r = 0; r < input->resource_count; r++)
        if (input->resources[r].external)
            memset(&scratch->needed[scratch->grids[r].first_cell], true,
                   gobo_plan_grid_cells(scratch->grids[r]));

    for (uint32_t p = input->pass_count; p-- > 0;) {
        const gobo_plan_pass *pass = &input->passes[p];
        if (plan->states[p] == GOBO_PLAN_NEVER_NEEDED)
            continue;
        if (enabled && pass->conditional && !enabled[p]) {
            plan->states[p] = GOBO_PLAN_NOT_ENABLED;
        } else if (keep_writes(plan, pass) || pass->side_effect || input->no_cull) {
            plan->states[p] = GOBO_PLAN_RUNS;
            pass_needs_back(plan, pass, enabled || !pass->conditional);
        } else {
            plan->states[p] = enabled ? GOBO_PLAN_NOT_NEEDED : GOBO_PLAN_NEVER_NEEDED;
        }
    }
}
