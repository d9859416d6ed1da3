/* A plan's barriers, in Vulkan's terms. */
#include "frame/internal.h"

#include "graph/compiler/bits.h"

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

void gobo_barriers_record(const gobo_build *build, const gobo_plan_step *step,
                          VkCommandBuffer commands)
{
    const gobo_realized *realized = build->realized;
    const gobo_device *device = gobo_engine_of(build->host)->device;
    VkDependencyInfo batch = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .pMemoryBarriers = realized->memory_barriers,
                              .pBufferMemoryBarriers = realized->buffer_barriers,
                              .pImageMemoryBarriers = realized->image_barriers};
    for (uint32_t i = 0; i < step->barrier_count; i++) {
        const gobo_plan_barrier *barrier = &build->plan->barriers[step->first_barrier + i];
        const gobo_plan_range *range = &barrier->range;
        VkFlags64 from = translate(barrier->from_stages, stages),
                  from_access = translate(barrier->from_access, accesses);
        VkFlags64 to = translate(barrier->to_stages, stages),
                  to_access = translate(barrier->to_access, accesses);
        /* Vulkan makes every barrier's wait global, but the validation layer applies it only to
         * the range named, and so loses a chain of waits between tenants of one place. For the
         * layer, each wait is repeated as a global barrier that flushes nothing. */
        bool global = range->resource == GOBO_PLAN_NONE;
        if (global || device->messenger)
            realized->memory_barriers[batch.memoryBarrierCount++] =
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
            realized->buffer_barriers[batch.bufferMemoryBarrierCount++] =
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
            realized->image_barriers[batch.imageMemoryBarrierCount++] =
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
    device->vk.vkCmdPipelineBarrier2(commands, &batch);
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
