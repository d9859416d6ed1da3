/* Replays a derived plan into the frame's command buffer. */
#include "vulkan/frame/internal.h"

static void start_pass(gobo_exec *exec, gobo_build_pass *pass)
{
    exec->node = pass->node;
    exec->pass = pass;
    exec->pipeline = pass->pipelines;
    exec->camera = exec->engine->camera_slice;
    exec->cmd.task = &pass->node->task;
    exec->cmd.pass = gobo_handle(GOBO_TAG_PASS, pass->node->build->serial, pass->index);
    exec->cmd.camera = exec->instance_count = 0;
    exec->culling = pass->pipelines ? pass->pipelines->culling : 0;
    exec->set_culling = UINT32_MAX;
    exec->sets_layout = VK_NULL_HANDLE;
    exec->material = (gobo_material_sets){0};
    exec->filled = exec->push_bytes = 0;
    exec->descriptors_stale = exec->push_stale = true;
    exec->has_indices = exec->broken = exec->worked = false;
    for (const gobo_pass_use *use = pass->uses; use; use = use->next) {
        if (!(use->flags & GOBO_USE_BIND))
            continue;
        const gobo_res *resource = use->resource;
        gobo_slot *slot = &exec->slots[use->slot];
        *slot = (gobo_slot){use, .sampler = use->sampler};
        if (resource->kind == GOBO_BUFFER)
            slot->buffer = (VkDescriptorBufferInfo){resource->object->buffer, 0, resource->bytes};
        exec->filled |= 1u << use->slot;
    }
}

static void execute(gobo_exec *exec)
{
    gobo_build_pass *pass = exec->pass;
    const gobo_task_type *vtable = &pass->node->type->vtable;
    if (pass->execute)
        gobo_try_pass_execute(pass->execute, &exec->cmd, pass->user);
    else if (pass->is_copy)
        gobo_cmd_copy(&exec->cmd, &(gobo_region){gobo_res_handle(pass->uses->resource)},
                      &(gobo_region){gobo_res_handle(pass->uses->next->resource)});
    else if (vtable->execute)
        gobo_try_execute(vtable, &pass->node->task, &exec->cmd, pass->id);
}

/* A pass that promises to overwrite a transient and dispatches nothing fails, since its readers
 * would see whatever was last in that memory. */
static void check_overwrites(gobo_exec *exec)
{
    for (const gobo_pass_use *use = exec->pass->uses; use; use = use->next)
        if (use->flags & GOBO_USE_OVERWRITE && gobo_res_has_memory(use->resource) &&
            gobo_res_is_transient(use->resource))
            gobo_exec_fail(exec,
                           "it declares that it overwrites '%s', but `execute` dispatched nothing",
                           use->resource->name);
}

static bool has_its_imports(const gobo_build_pass *pass)
{
    for (const gobo_pass_use *use = pass->uses; use; use = use->next)
        if (use->resource->origin == GOBO_ORIGIN_IMPORT && !use->resource->object)
            return false;
    return true;
}

static void run_pass(gobo_exec *exec, gobo_build_pass *pass)
{
    gobo_node *node = pass->node;
    if (node->top->broken || (node->build->realized->incomplete && !has_its_imports(pass)))
        return;
    start_pass(exec, pass);
    gobo_engine_enter(exec->engine, node, pass->name);
    if (pass->kind != GOBO_PASS_RASTER) {
        execute(exec);
        if (pass->kind == GOBO_PASS_COMPUTE && !exec->worked && !pass->execute)
            check_overwrites(exec);
        if (pass->fused)
            gobo_fused_finish(exec);
    } else if (gobo_attachments_begin(exec)) {
        execute(exec);
        exec->vk->vkCmdEndRendering(exec->commands);
    }
    gobo_engine_leave(exec->engine, node);
}

static void clear_ranges(const gobo_build *build, const gobo_plan_step *step,
                         VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < step->clear_count; i++) {
        const gobo_plan_range *range = &build->plan->clears[step->first_clear + i];
        const gobo_res *resource = build->resources.items[range->resource];
        VkImageSubresourceRange part = {gobo_object_aspects(resource->object), range->mip,
                                        range->mips, range->layer, range->layers};
        gobo_object_clear(resource->object, commands, &part, resource->clear);
    }
}

static const gobo_build_pass *pass_at(const gobo_build *build, uint32_t step)
{
    uint32_t pass = step < build->plan->step_count ? build->plan->steps[step].pass : GOBO_PLAN_NONE;
    return pass == GOBO_PLAN_NONE ? NULL : build->order[pass];
}

/* A long graph does not fit the CPU's cache, so each step prefetches the data of the passes to
 * come, following one more pointer for each nearer pass. */
static void fetch_ahead(const gobo_build *build, uint32_t step)
{
    const gobo_build_pass *pass;
    if ((pass = pass_at(build, step + 3))) {
        GOBO_PREFETCH(&pass->node);
        GOBO_PREFETCH(&pass->is_copy);
        GOBO_PREFETCH(&pass->pipelines);
    }
    if ((pass = pass_at(build, step + 2))) {
        GOBO_PREFETCH(pass->uses);
        GOBO_PREFETCH(pass->last_use);
        GOBO_PREFETCH(pass->pipelines);
        GOBO_PREFETCH(&build->realized->barriers.batches[step + 2]);
    }
    if (!(pass = pass_at(build, step + 1)))
        return;
    const VkDependencyInfo *batch = &build->realized->barriers.batches[step + 1];
    for (uint32_t i = 0; i < batch->imageMemoryBarrierCount; i++) {
        GOBO_PREFETCH(&batch->pImageMemoryBarriers[i]);
        GOBO_PREFETCH(&batch->pImageMemoryBarriers[i].subresourceRange);
    }
    for (const gobo_pass_use *use = pass->uses; use; use = use->next)
        GOBO_PREFETCH(use->resource);
    if (pass->pipelines) {
        GOBO_PREFETCH(pass->pipelines->known);
        GOBO_PREFETCH(&pass->pipelines->known[1].info);
    }
}

void gobo_steps_record(gobo_engine *engine, gobo_build *build)
{
    const gobo_device *device = engine->device;
    gobo_exec exec = {
        {sizeof(gobo_cmd), .api = &gobo_commands}, engine, &device->vk, engine->flight->commands};
    engine->exec = &exec;
    gobo_fusions_begin_frame(build);
    for (uint32_t i = 0; i < build->plan->step_count; i++) {
        const gobo_plan_step *step = &build->plan->steps[i];
        double began_ms = engine->timings ? gobo_clock_ms() : 0;
        fetch_ahead(build, i);
        if (step->barrier_count)
            gobo_barriers_record(build, i, &exec);
        clear_ranges(build, step, exec.commands);
        if (step->pass == GOBO_PLAN_NONE)
            continue;
        gobo_build_pass *pass = build->order[step->pass];
        if (device->labels)
            device->instance_vk.vkCmdBeginDebugUtilsLabelEXT(
                exec.commands,
                &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, pass->name});
        run_pass(&exec, pass);
        if (device->labels)
            device->instance_vk.vkCmdEndDebugUtilsLabelEXT(exec.commands);
        if (engine->timings && !engine->flight->overlay_only)
            gobo_timings_mark(engine, build, step->pass, began_ms);
    }
    engine->exec = NULL;
}
