/* One frame of a build: what tasks are told and asked before its passes run. */
#include "vulkan/frame/internal.h"

#include <string.h>

void gobo_engine_set_aside(gobo_engine *engine, gobo_node *node)
{
    if (!*engine->first_failure.message)
        engine->first_failure = engine->error;
    engine->failed = false;
    /* The host's passes hand images back to their owners, so they always run. */
    node->top->broken = node != node->build->host;
}

static void set_contents(gobo_build *build)
{
    float resolution = build->runtime->frame_block.resolution;
    if (build->realized->resolution == resolution)
        return;
    build->realized->resolution = resolution;
    for (uint32_t i = 0; i < build->resources.count; i++) {
        gobo_res *resource = build->resources.items[i];
        if (resource->kind == GOBO_TEXTURE)
            gobo_texture_content(resource, build->output_size, resolution, resource->content);
    }
}

static void tell_tasks(gobo_engine *engine, gobo_build *build, uint32_t events)
{
    for (uint32_t i = 0; i < build->realized->refreshed.count; i++) {
        gobo_res *resource = build->realized->refreshed.items[i];
        resource->refresh(resource);
        gobo_engine_leave(engine, resource->node);
    }
    for (uint32_t i = 0; i < build->subscriptions.count; i++) {
        const gobo_subscription *subscription = &build->subscriptions.items[i];
        gobo_node *node = subscription->node;
        if (!(events >> subscription->event & 1) || node->top->broken)
            continue;
        gobo_engine_enter(engine, node, NULL);
        gobo_try_event(&node->type->vtable, &node->task, subscription->id,
                       &(gobo_event){sizeof(gobo_event), subscription->event});
        gobo_engine_leave(engine, node);
    }
}

static bool is_enabled(gobo_engine *engine, const gobo_build_pass *pass)
{
    gobo_node *node = pass->node;
    if (node->top->disabled != ((pass->flags & GOBO_PASS_WHEN_DISABLED) != 0))
        return false;
    if (!(pass->flags & GOBO_PASS_CONDITIONAL))
        return true;
    gobo_engine_enter(engine, node, pass->name);
    bool enabled =
        !node->top->broken &&
        (pass->condition ? gobo_try_pass_condition(pass->condition, &node->task, pass->user)
                         : gobo_try_condition(&node->type->vtable, &node->task, pass->id));
    gobo_engine_leave(engine, node);
    return enabled;
}

static void choose_passes(gobo_engine *engine, gobo_build *build)
{
    bool *enabled = build->realized->enabled, changed = !build->plan->derived;
    for (uint32_t i = 0; i < build->order_count; i++) {
        bool now =
            build->plan->states[i] != GOBO_PLAN_NEVER_NEEDED && is_enabled(engine, build->order[i]);
        changed |= now != enabled[i];
        enabled[i] = now;
    }
    if (changed)
        gobo_barriers_derive(build);
}

static bool upload(gobo_engine *engine, const void *block, size_t bytes, gobo_slice *slice,
                   gobo_error *error)
{
    if (!gobo_ring_take(&engine->flight->uploads, bytes, slice, error))
        return false;
    memcpy(slice->mapped, block, bytes);
    return true;
}

static bool begin_build(gobo_engine *engine, gobo_build *build, gobo_error *error)
{
    gobo_runtime *runtime = &engine->runtime;
    if (!upload(engine, &runtime->frame_block, sizeof runtime->frame_block, &engine->frame_slice,
                error) ||
        !upload(engine, &runtime->camera, sizeof runtime->camera, &engine->camera_slice, error))
        return false;
    engine->flight->build = build;
    for (uint32_t i = 0; i < build->tasks.count; i++)
        build->tasks.items[i]->broken = false;
    return true;
}

static void record_passes(gobo_engine *engine, gobo_build *build)
{
    VkCommandBuffer commands = engine->flight->commands;
    build->realized->incomplete = !gobo_imports_fetch(build, commands);
    engine->fills = gobo_fills_record(engine->device, commands);
    gobo_copies_record(&engine->copies, commands);
    if (!engine->flight->overlay_only)
        gobo_kept_rescale(engine, build);

    /* The one barrier between frames, which plan.h counts on. */
    gobo_memory_barrier(engine->device, commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT);
    if (engine->timings && !engine->flight->overlay_only)
        gobo_timings_begin(engine, build);
    gobo_steps_record(engine, build);
}

bool gobo_engine_record(gobo_engine *engine, gobo_build *build, uint32_t events, gobo_error *error)
{
    if (!begin_build(engine, build, error))
        return false;
    set_contents(build);
    gobo_kept_begin_frame(build);
    tell_tasks(engine, build, events);
    choose_passes(engine, build);
    record_passes(engine, build);
    return true;
}

/* The overlay and the statistics go on describing the graph's latest frame, so its states stay. */
bool gobo_engine_record_overlay(gobo_engine *engine, gobo_build *build, gobo_error *error)
{
    if (!begin_build(engine, build, error))
        return false;
    gobo_realized *realized = build->realized;
    gobo_plan *plan = build->plan;
    for (uint32_t i = 0; i < build->order_count; i++)
        realized->enabled[i] = build->order[i]->index >= build->first_overlay_pass &&
                               plan->states[i] != GOBO_PLAN_NEVER_NEEDED &&
                               is_enabled(engine, build->order[i]);
    memcpy(realized->graph_states, plan->states, build->order_count);
    gobo_barriers_derive(build);
    memcpy(plan->states, realized->graph_states, build->order_count);
    engine->flight->overlay_only = true;
    record_passes(engine, build);
    return true;
}

void gobo_engine_unload(gobo_engine *engine, gobo_build *build)
{
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        gobo_node *node = build->nodes.items[i];
        if (!node->instance || !node->type->vtable.unload)
            continue;
        gobo_engine_enter(engine, node, NULL);
        gobo_try_void(node->type->vtable.unload, &node->task);
        gobo_engine_leave(engine, node);
    }
}
