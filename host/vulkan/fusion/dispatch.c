/* A fusion in a frame: noting what each of its passes binds, and dispatching once for all. */
#include "vulkan/fusion/fusion.h"

#include <string.h>

void gobo_fusions_begin_frame(gobo_build *build)
{
    for (gobo_fusion *fusion = build->fusions; fusion; fusion = fusion->next)
        for (uint32_t i = 0; i < 2 * fusion->stage_count; i++)
            if (gobo_fusion_pass(fusion, i))
                gobo_fusion_pass(fusion, i)->noted = false;
}

/* The shader was linked for the textures that `record` bound, and for their sizes. */
static bool check_slot(gobo_exec *exec, const gobo_fused_pass *it, uint32_t slot)
{
    const gobo_pass_use *now = exec->filled >> slot & 1 ? exec->slots[slot].use : NULL;
    const gobo_pass_use *recorded = it->slots[slot];
    if (now != recorded &&
        (it->stages[slot] || (now && now->resource->fused) ||
         (it->same_size >> slot & 1 &&
          (!now || now->mip ||
           !gobo_build_same_size(exec->node->build, now->resource, recorded->resource)))))
        gobo_exec_fail(exec,
                       "slot %u: a pass that may be fused keeps the source and the result that "
                       "`record` bound. Add it without GOBO_PASS_PER_PIXEL to bind others",
                       slot);
    return !exec->broken;
}

void gobo_fused_note(gobo_exec *exec, uint32_t x, uint32_t y, uint32_t z)
{
    gobo_fused_pass *it = exec->pass->fused;
    gobo_fusion *fusion = it->fusion;
    if (it->noted && gobo_fused_scatters(it))
        gobo_exec_fail(exec, "it has GOBO_PASS_ONE_DISPATCH, but dispatches twice");
    for (uint32_t slot = 0; slot < GOBO_SLOTS; slot++)
        if (!check_slot(exec, it, slot))
            return;
    for (uint32_t i = 0; i < it->reflection.binding_count; i++) {
        uint8_t own = it->reflection.bindings[i].number, fused = it->bindings[own];
        if (own == GOBO_BINDING_RECTS)
            gobo_rects_write(exec, fusion->block + it->rects_at);
        if (own == it->result_slot && it->stages[own] == fusion->stages)
            fused = GOBO_RESULT_BINDING;
        if (fused != GOBO_NO_BINDING &&
            !gobo_describe_binding(exec, i, &fusion->descriptors[fused]))
            return;
    }
    if (it->reflection.push_bytes)
        memcpy(fusion->block + it->push_at, exec->push, GOBO_PUSH_BYTES);
    it->noted = true;
    it->dispatch[0] = x;
    it->dispatch[1] = y;
    it->dispatch[2] = z;
}

/* A pass that did not run may still be run for its stage, with results that nothing uses. */
static void bind_stand_ins(gobo_fusion *fusion, const gobo_fused_pass *it)
{
    for (uint32_t i = 0; i < it->reflection.binding_count; i++) {
        uint8_t fused = it->bindings[it->reflection.bindings[i].number];
        if (fused != GOBO_NO_BINDING)
            fusion->descriptors[fused] = it->idle[i];
    }
}

static bool bind(gobo_exec *exec, gobo_fusion *fusion)
{
    gobo_engine *engine = exec->engine;
    gobo_slice block;
    gobo_error error;
    if (!gobo_ring_take(&engine->flight->uploads, GOBO_MAX(fusion->block_bytes, 4), &block,
                        &error)) {
        gobo_exec_fail_code(exec, gobo_error_code(&error), "%s", error.message);
        return false;
    }
    memcpy(block.mapped, fusion->block, fusion->block_bytes);
    fusion->descriptors[GOBO_BLOCK_BINDING].buffer = gobo_slice_range(&block);
    fusion->descriptors[GOBO_BINDING_FRAME].buffer = gobo_slice_range(&engine->frame_slice);
    fusion->descriptors[GOBO_BINDING_LIGHTS].buffer = engine->lights;

    const gobo_program *program = fusion->program;
    gobo_descriptor descriptors[GOBO_MOST_DESCRIPTORS];
    for (uint32_t i = 0; i < program->reflection.binding_count; i++)
        descriptors[i] = fusion->descriptors[program->reflection.bindings[i].number];
    exec->vk->vkCmdBindPipeline(exec->commands, program->bind_point, program->pipeline);
    exec->bound[program->bind_point] = program->pipeline;
    gobo_descriptors_write(exec, program, descriptors);
    return true;
}

void gobo_fused_finish(gobo_exec *exec)
{
    const gobo_fused_pass *last = exec->pass->fused;
    gobo_fusion *fusion = last->fusion;
    const gobo_res *result = fusion->stages[0].texture;
    if (last->stages[last->result_slot] != fusion->stages || !last->noted || exec->broken)
        return;
    gobo_fusion_settings settings = {{result->content[0], result->content[1]},
                                     {result->width, result->height}};
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++) {
        const gobo_fused_pass *it = gobo_fusion_pass(fusion, i);
        if (it && !it->noted)
            bind_stand_ins(fusion, it);
        else if (i % 2 == 0)
            settings.running |= 1u << i / 2;
    }
    if (!bind(exec, fusion))
        return;
    const gobo_fused_pass *first = fusion->stages[fusion->stage_count - 1].main;
    const uint32_t cover[3] = {(settings.size[0] - 1) / fusion->group[0] + 1,
                               (settings.size[1] - 1) / (fusion->group[1] * fusion->rows) + 1, 1};
    const uint32_t *groups = first->noted && gobo_fused_scatters(first) ? first->dispatch : cover;
    exec->vk->vkCmdPushConstants(exec->commands, fusion->program->layout,
                                 fusion->program->push_stages, 0, sizeof settings, &settings);
    exec->vk->vkCmdDispatch(exec->commands, groups[0], groups[1], groups[2]);
}
