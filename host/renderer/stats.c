#include "renderer/renderer.h"

void gobo_renderer_stats(const gobo_renderer *renderer, gobo_stats *theirs)
{
    const gobo_engine *engine = &renderer->engine;
    const gobo_build *build = renderer->live;
    gobo_stats stats = {
        .device = engine->device->properties.deviceName,
        .last_refusal = *renderer->last_refusal.message ? renderer->last_refusal.message : NULL,
        .cpu_ms = engine->cpu_ms,
        .gpu_ms = engine->gpu_ms,
        .last_swap_ms = renderer->last_swap_ms,
        .swaps_accepted = renderer->swaps_accepted,
        .swaps_refused = renderer->swaps_refused,
        .gpu_objects = engine->device->live_objects,
        .validation_messages = engine->device->validation_messages,
    };
    if (build) {
        stats.pass_count = build->order_count;
        stats.transient_bytes = build->plan->heap_bytes;
        stats.peak_live_bytes = build->plan->peak_live_bytes;
        stats.unaliased_bytes = build->plan->unaliased_bytes;
        stats.build_ms = build->build_ms;
    }
    gobo_struct_write(theirs, &stats, sizeof stats);
}

bool gobo_renderer_pass_stats(const gobo_renderer *renderer, uint32_t index,
                              gobo_pass_stats *theirs)
{
    const gobo_build *build = renderer->live;
    if (!build || index >= build->order_count)
        return false;
    const gobo_build_pass *pass = build->order[index];
    gobo_pass_stats stats = {sizeof stats,       build->plan->fates[index] != GOBO_PLAN_RUNS,
                             pass->name,         pass->node->top->task.name,
                             pass->gpu_ms,       pass->cpu_ms,
                             pass->gpu_start_ms, pass->cpu_start_ms};
    gobo_struct_write(theirs, &stats, sizeof stats);
    return true;
}
