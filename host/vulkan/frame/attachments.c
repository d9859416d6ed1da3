/* Beginning a raster pass, with the load, store and resolve operations that the plan chose. */
#include "vulkan/frame/internal.h"

static bool describe(gobo_exec *exec, const gobo_pass_use *use, VkRenderingAttachmentInfo *info)
{
    static const VkAttachmentLoadOp loads[] = {
        VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    static const VkAttachmentStoreOp stores[] = {VK_ATTACHMENT_STORE_OP_STORE,
                                                 VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                                 VK_ATTACHMENT_STORE_OP_NONE};
    const gobo_plan_ops *ops = &exec->node->build->plan->ops[use->plan_use];
    const gobo_res *texture = use->resource;
    bool clears = use->flags & GOBO_USE_CLEAR;
    VkImageViewType type = gobo_use_view_type(use);
    gobo_error error;
    *info = (VkRenderingAttachmentInfo){
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = gobo_use_view(use, use->attached->object, type, &error),
        .imageLayout = gobo_use_layout(use),
        .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : loads[ops->load],
        .storeOp = stores[ops->store],
        .clearValue =
            gobo_clear_value(texture->format, clears && use->clear ? use->clear : texture->clear),
    };
    if (use->attached != texture && gobo_access_writes(use->access) && ops[1].resolves) {
        bool averages = gobo_formats[texture->format].family & GOBO_FORMATS_COLOR;
        info->resolveMode =
            averages ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        info->resolveImageView = gobo_use_view(use, texture->object, type, &error);
        info->resolveImageLayout = info->imageLayout;
    }
    for (int axis = 0; axis < 2; axis++)
        exec->area[axis] =
            GOBO_MIN(exec->area[axis], gobo_mip_size(texture->content[axis], use->mip));
    if (!info->imageView || (info->resolveMode && !info->resolveImageView))
        gobo_exec_fail_code(exec, gobo_error_code(&error), "%s", error.message);
    return !exec->broken;
}

bool gobo_attachments_begin(gobo_exec *exec)
{
    const gobo_build_pass *pass = exec->pass;
    VkRenderingAttachmentInfo colors[GOBO_COLOR_TARGETS], depth;
    exec->area[0] = exec->area[1] = UINT32_MAX;
    for (uint32_t i = 0; i < pass->color_count; i++)
        if (!describe(exec, pass->colors[i], &colors[i]))
            return false;
    if (pass->depth && !describe(exec, pass->depth, &depth))
        return false;
    VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {exec->area[0], exec->area[1]},
        .layerCount = (pass->depth ? pass->depth : pass->colors[0])->layers,
        .colorAttachmentCount = pass->color_count,
        .pColorAttachments = colors,
        .pDepthAttachment = pass->depth ? &depth : NULL,
        .pStencilAttachment =
            pass->depth && pass->depth->resource->format == GOBO_FORMAT_D32F_S8 ? &depth : NULL,
    };
    exec->vk->vkCmdBeginRendering(exec->commands, &info);
    gobo_commands.set_viewport(&exec->cmd, 0, 0, exec->area[0], exec->area[1]);
    return true;
}
