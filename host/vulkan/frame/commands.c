/* The SDK's gobo_cmd_api: binding, drawing, dispatching and cameras. */
#include "vulkan/frame/internal.h"

#include <string.h>

#define BOUND (1u << GOBO_READ | 1u << GOBO_READ_STORAGE | 1u << GOBO_WRITE)

enum {
    MOST_DRAWS = 65535
}; /* the least maxDrawIndirectCount */

static void bind_pipeline(gobo_cmd *cmd, gobo_pipeline handle)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_build *build = exec->node->build;
    bool known = gobo_handle_is(handle, GOBO_TAG_PIPELINE, build->serial) &&
                 (uint32_t)handle < build->pipelines.count;
    const gobo_build_pipeline *pipeline = known ? build->pipelines.items[(uint32_t)handle] : NULL;
    if (!pipeline || pipeline->pass != exec->pass) {
        gobo_exec_fail(exec,
                       "bind_pipeline: the pipeline was not added to this pass in this build");
        return;
    }
    exec->descriptors_stale |= pipeline != exec->pipeline;
    exec->pipeline = pipeline;
    exec->culling = pipeline->culling;
}

static bool check_offset(gobo_exec *exec, uint64_t offset, uint64_t alignment, const char *call)
{
    if (offset % alignment)
        gobo_exec_fail(exec, "%s: expected an offset that is a multiple of %llu, but it is %llu",
                       call, (unsigned long long)alignment, (unsigned long long)offset);
    return !exec->broken;
}

static void bind(gobo_cmd *cmd, uint32_t index, const gobo_region *region, gobo_sampler sampler)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const VkPhysicalDeviceLimits *limits = &exec->engine->device->properties.limits;
    gobo_slot slot = {.sampler = sampler};
    if (index >= GOBO_SLOTS) {
        gobo_exec_fail(exec, "bind: expected a slot below %d, but it is %u", GOBO_SLOTS, index);
        return;
    }
    bool uploaded = region && gobo_handle_tag(region->resource) == GOBO_TAG_UPLOAD;
    if (region && !uploaded && !(slot.use = gobo_exec_use(exec, region, BOUND, "bind")))
        return;
    if (uploaded || (slot.use && slot.use->resource->kind != GOBO_TEXTURE)) {
        uint64_t alignment = GOBO_MAX(limits->minUniformBufferOffsetAlignment,
                                      limits->minStorageBufferOffsetAlignment);
        if (!gobo_exec_buffer(exec, region, BOUND, "bind", &slot.buffer) ||
            !check_offset(exec, slot.buffer.offset, alignment, "bind"))
            return;
    }
    exec->slots[index] = slot;
    exec->filled |= 1u << index;
    exec->descriptors_stale = true;
}

static gobo_res *find_camera(gobo_exec *exec, gobo_resource camera, uint32_t accesses,
                             const char *call)
{
    const gobo_pass_use *use = gobo_exec_use(exec, &(gobo_region){camera}, accesses, call);
    if (use && use->resource->kind != GOBO_CAMERA)
        gobo_exec_fail(exec, "%s: expected a camera, but '%s' is a %s", call, use->resource->name,
                       gobo_kind_name(use->resource->kind));
    return use && !exec->broken ? use->resource : NULL;
}

/* A camera that nothing has set is the view. */
static const gobo_camera_block *block_of(const gobo_exec *exec, const gobo_res *camera)
{
    const gobo_camera_block *block = camera ? camera->value : NULL;
    return block && block->size ? block : &exec->engine->runtime.camera;
}

static const gobo_camera_block *get_camera(gobo_cmd *cmd, gobo_resource camera)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    return block_of(exec, camera ? find_camera(exec, camera, BOUND, "get_camera") : NULL);
}

static void set_camera(gobo_cmd *cmd, gobo_resource handle, const gobo_camera_block *theirs)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_runtime *runtime = &exec->engine->runtime;
    gobo_res *camera = find_camera(exec, handle, 1u << GOBO_WRITE, "set_camera");
    if (!camera || !theirs)
        return;
    gobo_camera_block *block = camera->value, last = *block;
    *block = (gobo_camera_block){sizeof *block, theirs->orthographic, theirs->near_plane,
                                 theirs->far_plane};
    memmove(block->view, theirs == block ? last.view : theirs->view, sizeof block->view);
    memmove(block->projection, theirs == block ? last.projection : theirs->projection,
            sizeof block->projection);
    bool follows = camera->written && camera->written == runtime->frame &&
                   !(runtime->frame_block.flags & GOBO_FRAME_CUT);
    gobo_camera_complete(block, (float[2]){0}, follows ? &last : NULL);
    camera->written = runtime->frame + 1;
}

static bool take(gobo_exec *exec, uint64_t bytes, gobo_slice *slice, const char *call)
{
    gobo_error error;
    if (!exec->engine->failed &&
        !gobo_ring_take(&exec->engine->flight->uploads, bytes, slice, &error))
        gobo_exec_fail_code(exec, gobo_error_code(&error), "%s: %s", call, error.message);
    return !exec->engine->failed;
}

static void bind_camera(gobo_cmd *cmd, gobo_resource camera)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_res *resource = camera ? find_camera(exec, camera, BOUND, "bind_camera") : NULL;
    cmd->camera = gobo_res_handle(resource);
    exec->camera = exec->engine->camera_slice;
    exec->descriptors_stale = true;
    const gobo_camera_block *block = block_of(exec, resource);
    if (block != &exec->engine->runtime.camera &&
        take(exec, sizeof *block, &exec->camera, "bind_camera"))
        memcpy(exec->camera.mapped, block, sizeof *block);
}

static void push(gobo_cmd *cmd, const void *data, uint32_t bytes)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (!data || bytes > GOBO_PUSH_BYTES) {
        gobo_exec_fail(exec, "push: expected data of at most %d bytes, but it has %u",
                       GOBO_PUSH_BYTES, bytes);
        return;
    }
    memset(exec->push, 0, sizeof exec->push);
    memcpy(exec->push, data, bytes);
    exec->push_bytes = bytes;
    exec->push_stale = true;
}

static void *upload(gobo_cmd *cmd, uint64_t bytes, gobo_region *region)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    gobo_slice slice = {0};
    *region = (gobo_region){0};
    if (!take(exec, bytes, &slice, "upload"))
        return NULL;
    *region = (gobo_region){gobo_handle(GOBO_TAG_UPLOAD, exec->engine->runtime.frame, slice.chunk),
                            slice.offset, slice.bytes};
    return slice.mapped;
}

static void launch(gobo_exec *exec, uint32_t x, uint32_t y, uint32_t z)
{
    if (exec->pass->fused)
        gobo_fused_note(exec, x, y, z);
    else
        exec->vk->vkCmdDispatch(exec->commands, x, y, z);
}

static void dispatch(gobo_cmd *cmd, uint32_t x, uint32_t y, uint32_t z)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const uint32_t *most = exec->engine->device->properties.limits.maxComputeWorkGroupCount;
    if (x > most[0] || y > most[1] || z > most[2])
        gobo_exec_fail(exec,
                       "dispatch: %u x %u x %u work groups are more than the device's %u x %u x %u",
                       x, y, z, most[0], most[1], most[2]);
    if (gobo_exec_is(exec, GOBO_PASS_COMPUTE, "dispatch") && gobo_exec_prepare(exec) && x && y && z)
        launch(exec, x, y, z);
}

static uint32_t groups_for(uint32_t threads, uint32_t group)
{
    return (threads + group - 1) / group;
}

static void dispatch_over(gobo_cmd *cmd, gobo_resource handle, uint32_t mip)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_res *texture =
        gobo_node_resource_of_kind(exec->node, handle, GOBO_TEXTURE, "dispatch_over");
    if (!texture || !gobo_exec_is(exec, GOBO_PASS_COMPUTE, "dispatch_over") ||
        !gobo_exec_prepare(exec))
        return;
    const gobo_pass_use *found = NULL;
    for (const gobo_pass_use *use = exec->pass->uses; use; use = use->next)
        if (use->resource == texture && mip - use->mip < use->mips &&
            (!found || use->access == GOBO_WRITE))
            found = use;
    if (!found) {
        gobo_exec_fail(exec, "dispatch_over: the pass did not declare mip %u of '%s'", mip,
                       texture->name);
        return;
    }
    const uint32_t *group = exec->pipeline->program->reflection.group;
    uint32_t depth =
        texture->shape == GOBO_SHAPE_3D ? gobo_mip_size(texture->layers, mip) : found->layers;
    launch(exec, groups_for(gobo_mip_size(texture->content[0], mip), group[0]),
           groups_for(gobo_mip_size(texture->content[1], mip), group[1]),
           groups_for(depth, group[2]));
}

static bool find_arguments(gobo_exec *exec, const gobo_region *region, uint64_t bytes,
                           const char *call, VkDescriptorBufferInfo *range)
{
    if (!gobo_exec_buffer(exec, region, 1u << GOBO_ARGUMENTS, call, range) ||
        !check_offset(exec, range->offset, 4, call))
        return false;
    if (range->range < bytes)
        gobo_exec_fail(exec, "%s: expected %llu bytes of arguments, but there are %llu", call,
                       (unsigned long long)bytes, (unsigned long long)range->range);
    return gobo_exec_prepare(exec);
}

static void dispatch_indirect(gobo_cmd *cmd, const gobo_region *arguments)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    VkDescriptorBufferInfo range;
    if (gobo_exec_is(exec, GOBO_PASS_COMPUTE, "dispatch_indirect") &&
        gobo_exec_is_alone(exec, "dispatch_indirect") &&
        find_arguments(exec, arguments, sizeof(VkDispatchIndirectCommand), "dispatch_indirect",
                       &range))
        exec->vk->vkCmdDispatchIndirect(exec->commands, range.buffer, range.offset);
}

static uint32_t clamp_to(int64_t value, uint32_t most)
{
    return (uint32_t)GOBO_MIN(GOBO_MAX(value, 0), (int64_t)most);
}

static void set_scissor(gobo_cmd *cmd, int32_t x, int32_t y, uint32_t width, uint32_t height)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (!gobo_exec_is(exec, GOBO_PASS_RASTER, "set_scissor"))
        return;
    uint32_t left = clamp_to(x, exec->area[0]), top = clamp_to(y, exec->area[1]);
    VkRect2D scissor = {{(int32_t)left, (int32_t)top},
                        {clamp_to((int64_t)x + width, exec->area[0]) - left,
                         clamp_to((int64_t)y + height, exec->area[1]) - top}};
    exec->vk->vkCmdSetScissor(exec->commands, 0, 1, &scissor);
}

static void set_viewport(gobo_cmd *cmd, int32_t x, int32_t y, uint32_t width, uint32_t height)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (!gobo_exec_is(exec, GOBO_PASS_RASTER, "set_viewport"))
        return;
    VkViewport viewport = {
        (float)x, (float)y, (float)GOBO_MAX(width, 1), (float)GOBO_MAX(height, 1), 0, 1};
    exec->vk->vkCmdSetViewport(exec->commands, 0, 1, &viewport);
    set_scissor(cmd, x, y, width, height);
}

static void bind_indices(gobo_cmd *cmd, const gobo_region *indices, uint32_t index_bytes)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    VkDescriptorBufferInfo range;
    if (index_bytes != 2 && index_bytes != 4) {
        gobo_exec_fail(exec, "bind_indices: expected indices of 2 or 4 bytes, but they have %u",
                       index_bytes);
        return;
    }
    if (!gobo_exec_is(exec, GOBO_PASS_RASTER, "bind_indices") ||
        !gobo_exec_buffer(exec, indices, 1u << GOBO_INDICES, "bind_indices", &range) ||
        !check_offset(exec, range.offset, index_bytes, "bind_indices"))
        return;
    exec->vk->vkCmdBindIndexBuffer(exec->commands, range.buffer, range.offset,
                                   index_bytes == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    exec->has_indices = true;
    exec->index_count = range.range / index_bytes;
}

static bool may_draw(gobo_exec *exec, bool indexed, const char *call)
{
    if (indexed && !exec->has_indices)
        gobo_exec_fail(exec, "%s: no indices are bound", call);
    return gobo_exec_is(exec, GOBO_PASS_RASTER, call) && gobo_exec_prepare(exec);
}

static void draw(gobo_cmd *cmd, uint32_t vertices, uint32_t instances, uint32_t first_vertex)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (may_draw(exec, false, "draw"))
        exec->vk->vkCmdDraw(exec->commands, vertices, instances, first_vertex, 0);
}

static void draw_indexed(gobo_cmd *cmd, uint32_t indices, uint32_t instances, uint32_t first_index,
                         int32_t vertex_offset)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (exec->has_indices && (uint64_t)first_index + indices > exec->index_count)
        gobo_exec_fail(exec, "draw_indexed: it takes %u indices from %u, but %llu are bound",
                       indices, first_index, (unsigned long long)exec->index_count);
    if (may_draw(exec, true, "draw_indexed"))
        exec->vk->vkCmdDrawIndexed(exec->commands, indices, instances, first_index, vertex_offset,
                                   0);
}

static void draw_indirect(gobo_cmd *cmd, const gobo_region *arguments, uint32_t draws,
                          gobo_bool indexed)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    uint32_t stride =
        indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    VkDescriptorBufferInfo range;
    if (!may_draw(exec, indexed, "draw_indirect") ||
        !find_arguments(exec, arguments, (uint64_t)draws * stride, "draw_indirect", &range))
        return;
    for (uint64_t first = 0; first < draws; first += MOST_DRAWS)
        (indexed ? exec->vk->vkCmdDrawIndexedIndirect : exec->vk->vkCmdDrawIndirect)(
            exec->commands, range.buffer, range.offset + first * stride,
            (uint32_t)GOBO_MIN(draws - first, MOST_DRAWS), stride);
}

static void set_culling(gobo_cmd *cmd, uint32_t flags)
{
    if (gobo_exec_is(gobo_exec_of(cmd), GOBO_PASS_RASTER, "set_culling"))
        gobo_exec_of(cmd)->culling = flags & GOBO_CULLING_FLAGS;
}

static void scoped(gobo_cmd *cmd, void (*function)(gobo_cmd *cmd, void *user), void *user)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_exec before = *exec;
    if (function)
        function(cmd, user);
    memcpy(exec->slots, before.slots, sizeof exec->slots);
    memcpy(exec->push, before.push, sizeof exec->push);
    exec->filled = before.filled;
    exec->push_bytes = before.push_bytes;
    exec->descriptors_stale = exec->push_stale = true;
    exec->has_indices = false;
    exec->pipeline = NULL;
}

static gobo_bool check_use(gobo_cmd *cmd, gobo_resource resource, uint32_t access, const char *call)
{
    return gobo_exec_use(gobo_exec_of(cmd), &(gobo_region){resource}, 1u << access % 32,
                         call ? call : "check_use") != NULL;
}

const gobo_cmd_api gobo_commands = {
    .size = sizeof(gobo_cmd_api),
    .bind_pipeline = bind_pipeline,
    .bind = bind,
    .bind_camera = bind_camera,
    .push = push,
    .upload = upload,
    .dispatch = dispatch,
    .dispatch_over = dispatch_over,
    .dispatch_indirect = dispatch_indirect,
    .set_viewport = set_viewport,
    .set_scissor = set_scissor,
    .bind_indices = bind_indices,
    .draw = draw,
    .draw_indexed = draw_indexed,
    .draw_indirect = draw_indirect,
    .copy = gobo_cmd_copy,
    .read_back = gobo_cmd_read_back,
    .clear = gobo_cmd_clear,
    .set_camera = set_camera,
    .get_camera = get_camera,
    .set_culling = set_culling,
    .scoped = scoped,
    .check_use = check_use,
};
