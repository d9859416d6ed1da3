/* A plan's barriers, in Vulkan's terms. */
#include "vulkan/frame/internal.h"

#include "graph/compiler/bits.h"

#include <string.h>

/* Both are indexed by the bits of plan.h. */
static const VkFlags64 stages[] = {
    VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
    VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
    VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT,
    VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
    VK_PIPELINE_STAGE_2_TRANSFER_BIT,
};

static const VkFlags64 accesses[] = {
    VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT,
    VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT,
    VK_ACCESS_2_UNIFORM_READ_BIT,
    VK_ACCESS_2_SHADER_READ_BIT,
    VK_ACCESS_2_SHADER_READ_BIT,
    VK_ACCESS_2_SHADER_WRITE_BIT,
    VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_ACCESS_2_TRANSFER_READ_BIT,
    VK_ACCESS_2_TRANSFER_WRITE_BIT,
};

static VkFlags64 translate(uint32_t bits, const VkFlags64 *table)
{
    VkFlags64 flags = 0;
    for (; bits; bits &= bits - 1)
        flags |= table[gobo_lowest_bit(bits)];
    return flags;
}

static VkImageLayout layout_of(const gobo_res *texture, uint8_t layout)
{
    bool depth = gobo_formats[texture->format].family == GOBO_FORMATS_DEPTH;
    switch (layout) {
    case GOBO_PLAN_LAYOUT_EXTERNAL: return (VkImageLayout)texture->rest_layout;
    case GOBO_PLAN_LAYOUT_GENERAL: return VK_IMAGE_LAYOUT_GENERAL;
    case GOBO_PLAN_LAYOUT_READ: return gobo_object_read_layout(texture->object);
    case GOBO_PLAN_LAYOUT_TARGET:
        return depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                     : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    case GOBO_PLAN_LAYOUT_COPY_SOURCE: return VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    case GOBO_PLAN_LAYOUT_COPY_TARGET: return VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    default: return VK_IMAGE_LAYOUT_UNDEFINED;
    }
}

void gobo_barriers_realize(gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    gobo_barrier_store *store = &build->realized->barriers;
    store->room = plan->input.use_count;
    size_t count = (size_t)store->room + plan->most_barriers;
    store->batches = gobo_node_alloc(build->host, plan->most_steps, sizeof *store->batches);
    store->memory = gobo_node_alloc(build->host, count, sizeof *store->memory);
    store->images = gobo_node_alloc(build->host, count, sizeof *store->images);
    store->buffers = gobo_node_alloc(build->host, count, sizeof *store->buffers);
}

void gobo_barriers_derive(gobo_build *build)
{
    gobo_barrier_store *store = &build->realized->barriers;
    gobo_plan_derive(build->plan, build->realized->enabled);
    memset(store->batches, 0, build->plan->step_count * sizeof *store->batches);
    store->memory_count = store->image_count = store->buffer_count = 0;
}

/* A step's barriers can be kept between frames unless they name a history or an import, whose
 * images change. */
static bool is_steady(const gobo_build *build, const gobo_plan_step *step)
{
    for (uint32_t i = 0; i < step->barrier_count; i++) {
        uint32_t index = build->plan->barriers[step->first_barrier + i].range.resource;
        if (index != GOBO_PLAN_NONE && !gobo_res_is_transient(build->resources.items[index]))
            return false;
    }
    return true;
}

static VkDependencyInfo translate_step(const gobo_build *build, const gobo_plan_step *step)
{
    const gobo_barrier_store *store = &build->realized->barriers;
    const gobo_device *device = gobo_engine_of(build->host)->device;
    VkMemoryBarrier2 *memory = store->memory + store->memory_count;
    VkBufferMemoryBarrier2 *buffers = store->buffers + store->buffer_count;
    VkImageMemoryBarrier2 *images = store->images + store->image_count;
    VkDependencyInfo batch = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .pMemoryBarriers = memory,
                              .pBufferMemoryBarriers = buffers, .pImageMemoryBarriers = images};
    for (uint32_t i = 0; i < step->barrier_count; i++) {
        const gobo_plan_barrier *barrier = &build->plan->barriers[step->first_barrier + i];
        const gobo_plan_range *range = &barrier->range;
        VkFlags64 from = translate(barrier->from_stages, stages),
                  from_access = translate(barrier->from_access, accesses);
        VkFlags64 to = translate(barrier->to_stages, stages),
                  to_access = translate(barrier->to_access, accesses);
        gobo_device_widen_scope(device, &from, &from_access);
        gobo_device_widen_scope(device, &to, &to_access);
        /* Vulkan makes every barrier's wait global, but the validation layer applies it only to
         * the range named, and so loses a chain of waits between resources that share memory. For
         * the layer, each wait is repeated as a global barrier that flushes nothing. */
        bool global = range->resource == GOBO_PLAN_NONE;
        if (global || device->messenger)
            memory[batch.memoryBarrierCount++] =
                (VkMemoryBarrier2){VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL, from,
                                   global ? from_access : 0,           to,   to_access};
        if (global)
            continue;
        /* The layer also wants a transition to name an access of the chain that it continues.
         * Reads in a source mask mean nothing to Vulkan. */
        from_access |= device->messenger ? VK_ACCESS_2_MEMORY_READ_BIT : 0;
        const gobo_res *resource = build->resources.items[range->resource];
        const gobo_object *object = resource->object;
        if (object && object->buffer)
            buffers[batch.bufferMemoryBarrierCount++] =
                (VkBufferMemoryBarrier2){VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                         NULL,
                                         from,
                                         from_access,
                                         to,
                                         to_access,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         object->buffer,
                                         0,
                                         VK_WHOLE_SIZE};
        else if (object)
            images[batch.imageMemoryBarrierCount++] =
                (VkImageMemoryBarrier2){VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        NULL,
                                        from,
                                        from_access,
                                        to,
                                        to_access,
                                        layout_of(resource, barrier->from_layout),
                                        layout_of(resource, barrier->to_layout),
                                        VK_QUEUE_FAMILY_IGNORED,
                                        VK_QUEUE_FAMILY_IGNORED,
                                        object->image,
                                        {gobo_object_aspects(object), range->mip, range->mips,
                                         range->layer, range->layers}};
    }
    return batch;
}

void gobo_barriers_record(const gobo_build *build, uint32_t step, const gobo_exec *exec)
{
    gobo_barrier_store *store = &build->realized->barriers;
    if (store->batches[step].sType) {
        exec->vk->vkCmdPipelineBarrier2(exec->commands, &store->batches[step]);
        return;
    }
    VkDependencyInfo batch = translate_step(build, &build->plan->steps[step]);
    exec->vk->vkCmdPipelineBarrier2(exec->commands, &batch);
    if (store->memory_count + batch.memoryBarrierCount > store->room ||
        store->image_count + batch.imageMemoryBarrierCount > store->room ||
        store->buffer_count + batch.bufferMemoryBarrierCount > store->room ||
        !is_steady(build, &build->plan->steps[step]))
        return;
    store->batches[step] = batch;
    store->memory_count += batch.memoryBarrierCount;
    store->image_count += batch.imageMemoryBarrierCount;
    store->buffer_count += batch.bufferMemoryBarrierCount;
}

void gobo_image_change_layout(const gobo_device *device, VkCommandBuffer commands, VkImage image,
                              VkImageAspectFlags aspects, uint32_t from, uint32_t to)
{
    VkImageMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = (VkImageLayout)from,
        .newLayout = (VkImageLayout)to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {aspects, 0, 1, 0, 1},
    };
    device->vk.vkCmdPipelineBarrier2(commands,
                                     &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                         .imageMemoryBarrierCount = 1,
                                                         .pImageMemoryBarriers = &barrier});
}

void gobo_memory_barrier(const gobo_device *device, VkCommandBuffer commands,
                         VkPipelineStageFlags2 to, VkAccessFlags2 to_access)
{
    VkMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        VK_ACCESS_2_MEMORY_WRITE_BIT,       to,   to_access};
    device->vk.vkCmdPipelineBarrier2(
        commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1,
                                      .pMemoryBarriers = &barrier});
}
