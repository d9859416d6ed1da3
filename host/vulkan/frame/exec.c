/* Checking a pass's commands against what it declared. */
#include "vulkan/frame/internal.h"

void gobo_exec_fail_code(gobo_exec *exec, uint32_t code, const char *format, ...)
{
    gobo_error why;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&why, format, args);
    va_end(args);
    gobo_node_fail_code(exec->node, code, "in pass '%s': %s", exec->pass->name, why.message);
    exec->broken = true;
}

bool gobo_exec_is(gobo_exec *exec, uint32_t kind, const char *call)
{
    static const char *const kinds[] = {"compute", "raster", "transfer", "CPU"};
    if (exec->pass->kind != kind)
        gobo_exec_fail(exec, "%s needs a %s pass, but this is a %s pass", call, kinds[kind],
                       kinds[exec->pass->kind]);
    return !exec->engine->failed;
}

const gobo_pass_use *gobo_exec_use(gobo_exec *exec, const gobo_region *region, uint32_t accesses,
                                   const char *call)
{
    const gobo_res *resource =
        exec->engine->failed ? NULL
                             : gobo_node_resource(exec->node, region ? region->resource : 0, call);
    if (!resource || !region)
        return NULL;
    const gobo_pass_use *covering = NULL;
    bool declared = false;
    for (const gobo_pass_use *use = exec->pass->uses; use; use = use->next) {
        declared |= use->resource == resource;
        if (use->resource != resource || !(accesses >> use->access & 1))
            continue;
        if (use->mip == region->mip && use->layer == region->layer)
            return use;
        if (!covering && region->mip - use->mip < use->mips &&
            region->layer - use->layer < use->layers)
            covering = use;
    }
    if (!covering && declared)
        gobo_exec_fail(exec,
                       "%s: the pass did not declare '%s' for that access, at mip %u and layer %u",
                       call, resource->name, region->mip, region->layer);
    else if (!covering)
        gobo_exec_fail(exec, "%s: the pass did not declare '%s'", call, resource->name);
    return covering;
}

bool gobo_exec_buffer(gobo_exec *exec, const gobo_region *region, uint32_t accesses,
                      const char *call, VkDescriptorBufferInfo *range)
{
    const gobo_ring *uploads = &exec->engine->flight->uploads;
    const gobo_object *object;
    if (region && gobo_handle_is(region->resource, GOBO_TAG_UPLOAD, exec->engine->runtime.frame) &&
        (uint32_t)region->resource < uploads->chunks.count && accesses != 1u << GOBO_COPY_TARGET) {
        object = uploads->chunks.items[(uint32_t)region->resource];
    } else {
        const gobo_pass_use *use = gobo_exec_use(exec, region, accesses, call);
        if (use && use->resource->kind != GOBO_BUFFER)
            gobo_exec_fail(exec, "%s: expected a buffer, but '%s' is a %s", call,
                           use->resource->name, gobo_kind_name(use->resource->kind));
        if (!use || !region || exec->broken)
            return false;
        object = use->resource->object;
    }
    uint64_t all = object->desc.bytes;
    if (region->offset >= all || region->bytes > all - region->offset) {
        gobo_exec_fail(exec, "%s: %llu bytes at %llu do not lie in a buffer of %llu", call,
                       (unsigned long long)region->bytes, (unsigned long long)region->offset,
                       (unsigned long long)all);
        return false;
    }
    *range = (VkDescriptorBufferInfo){object->buffer, region->offset,
                                      region->bytes ? region->bytes : all - region->offset};
    return true;
}

static void set_culling(gobo_exec *exec)
{
    uint32_t flags = exec->set_culling = exec->culling;
    exec->vk->vkCmdSetCullMode(exec->commands,
                               (flags & GOBO_RASTER_CULL_BACK ? VK_CULL_MODE_BACK_BIT : 0) |
                                   (flags & GOBO_RASTER_CULL_FRONT ? VK_CULL_MODE_FRONT_BIT : 0));
    exec->vk->vkCmdSetFrontFace(exec->commands, flags & GOBO_RASTER_CLOCKWISE
                                                    ? VK_FRONT_FACE_CLOCKWISE
                                                    : VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

/* Pushing set 0 with another layout disturbs the later sets, so each new layout binds them all. */
static bool bind_scene_sets(gobo_exec *exec, const gobo_program *program)
{
    uint32_t used = program->reflection.other_sets;
    const VkDescriptorSet sets[] = {VK_NULL_HANDLE,
                                    exec->material.by_layout[program->material_layout],
                                    exec->engine->object_set, exec->engine->geometry_set};
    if (used >> 1 & 1 && !sets[1])
        gobo_exec_fail(exec, "the shader reads the scene's material in set 1, but none is bound");
    else if (program->reflection.inputs && !exec->instance_count)
        gobo_exec_fail(exec,
                       "the shader has vertex attributes, which need the scene's bind_objects");
    for (uint32_t set = 1; !exec->broken && used >> set; set++)
        if (used >> set & 1 &&
            (exec->sets_layout != program->layout || (set == 1 && exec->set_material != sets[set])))
            exec->vk->vkCmdBindDescriptorSets(exec->commands, program->bind_point, program->layout,
                                              set, 1, &sets[set], 0, NULL);
    exec->set_material = sets[1];
    return !exec->broken;
}

static bool has_pushed_enough(gobo_exec *exec, const gobo_program *program)
{
    if (exec->push_bytes < program->reflection.push_bytes) {
        gobo_exec_fail(exec,
                       "the shader reads %u bytes of push constants, but %u were pushed. GLSL "
                       "starts a vec2 at a multiple of 8 bytes, and a vec3 or vec4 at one of 16",
                       program->reflection.push_bytes, exec->push_bytes);
        return false;
    }
    return true;
}

bool gobo_exec_prepare(gobo_exec *exec)
{
    if (!exec->pipeline)
        gobo_exec_fail(exec, "no pipeline is bound");
    if (!exec->pipeline || exec->engine->failed)
        return false;
    const gobo_program *program = exec->pipeline->program;
    exec->worked = true;
    if (exec->pass->fused)
        return has_pushed_enough(exec, program);
    if (exec->bound[program->bind_point] != program->pipeline) {
        exec->vk->vkCmdBindPipeline(exec->commands, program->bind_point, program->pipeline);
        exec->bound[program->bind_point] = program->pipeline;
    }
    if (exec->descriptors_stale && !gobo_descriptors_push(exec))
        return false;
    exec->descriptors_stale = false;
    if ((program->reflection.other_sets || program->reflection.inputs) &&
        !bind_scene_sets(exec, program))
        return false;
    exec->sets_layout = program->layout;
    if (program->bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS &&
        exec->culling != exec->set_culling)
        set_culling(exec);
    if (!has_pushed_enough(exec, program))
        return false;
    if (exec->push_stale && program->reflection.push_bytes) {
        /* Zeros follow the data, since a shader's block can end in padding. */
        exec->vk->vkCmdPushConstants(exec->commands, program->layout, program->push_stages, 0,
                                     (exec->push_bytes + 15) & ~15u, exec->push);
        exec->push_stale = false;
    }
    return true;
}

void gobo_exec_forget(gobo_exec *exec)
{
    exec->worked = true;
    exec->bound[0] = exec->bound[1] = VK_NULL_HANDLE;
    exec->sets_layout = VK_NULL_HANDLE;
    exec->set_culling = UINT32_MAX;
    exec->descriptors_stale = exec->push_stale = true;
}

bool gobo_exec_is_alone(gobo_exec *exec, const char *call)
{
    if (exec->pass->fused)
        gobo_exec_fail(exec,
                       "%s is not for a pass that may be fused. Add the pass without "
                       "GOBO_PASS_PER_PIXEL or GOBO_PASS_ONE_DISPATCH",
                       call);
    return !exec->pass->fused;
}
