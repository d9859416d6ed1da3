#include "engine.h"

#include "floor.frag.h"
#include "floor.vert.h"

static const VkFormat color_format = VK_FORMAT_R8G8B8A8_UNORM;
static const VkRect2D whole = {{0, 0}, {PROGRAM_WIDTH, PROGRAM_HEIGHT}};

static VkImageView make_view(VkDevice device, VkImage image, VkFormat format,
                             VkImageAspectFlags aspect)
{
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {aspect, 0, 1, 0, 1}};
    VkImageView view;
    PROGRAM_CHECK(vkCreateImageView(device, &info, NULL, &view));
    return view;
}

static VkPipelineShaderStageCreateInfo make_stage(VkDevice device, VkShaderStageFlagBits kind,
                                                  const gobo_shader *shader)
{
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shader->bytes, .pCode = shader->code};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    PROGRAM_CHECK(vkCreateShaderModule(device, &code, NULL, &stage.module));
    return stage;
}

static void make_pipeline(engine *self)
{
    VkDevice device = self->own.device;
    VkPushConstantRange camera = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof self->camera};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &camera};
    PROGRAM_CHECK(vkCreatePipelineLayout(device, &layout, NULL, &self->layout));
    VkPipelineShaderStageCreateInfo stages[] = {
        make_stage(device, VK_SHADER_STAGE_VERTEX_BIT, &floor_vert),
        make_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, &floor_frag)};
    VkPipelineRenderingCreateInfo targets = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &color_format, .depthAttachmentFormat = ENGINE_DEPTH_FORMAT};
    VkPipelineVertexInputStateCreateInfo vertices = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkViewport all = {0, 0, PROGRAM_WIDTH, PROGRAM_HEIGHT, 0, 1};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &all, 1, &whole};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &targets,
                                         0,
                                         2,
                                         stages,
                                         &vertices,
                                         &assembly,
                                         NULL,
                                         &viewport,
                                         &raster,
                                         &samples,
                                         &depth,
                                         &blend,
                                         .layout = self->layout};
    PROGRAM_CHECK(
        vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &self->pipeline));
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(device, stages[i].module, NULL);
}

void engine_open(engine *self)
{
    /* From (1, 2, 0), along -Z, through 90 degrees from top to bottom. */
    const float near_plane = 0.5f, far_plane = 100, scale = far_plane / (near_plane - far_plane);
    *self = (engine){.camera = {{1, [5] = 1, [10] = 1, [12] = -1, -2, 0, 1},
                                {(float)PROGRAM_HEIGHT / PROGRAM_WIDTH, [5] = -1, [10] = scale,
                                 -1, [14] = near_plane * scale}}};
    program *own = &self->own;
    program_open(own);
    self->depth =
        program_add_image(own, ENGINE_DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    self->views[0] = make_view(own->device, own->image, color_format, VK_IMAGE_ASPECT_COLOR_BIT);
    self->views[1] =
        make_view(own->device, self->depth, ENGINE_DEPTH_FORMAT, VK_IMAGE_ASPECT_DEPTH_BIT);
    make_pipeline(self);
}

void engine_draw(const engine *self, VkCommandBuffer commands)
{
    VkRenderingAttachmentInfo color = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = self->views[0],
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue.color = {{0.4f, 0.6f, 0.9f, 1}}};
    VkRenderingAttachmentInfo depth = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = self->views[1],
        .imageLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue.depthStencil = {1}};
    program_change_layout(commands, self->own.image, VK_IMAGE_ASPECT_COLOR_BIT,
                          VK_IMAGE_LAYOUT_UNDEFINED, color.imageLayout);
    program_change_layout(commands, self->depth, VK_IMAGE_ASPECT_DEPTH_BIT,
                          VK_IMAGE_LAYOUT_UNDEFINED, depth.imageLayout);
    VkRenderingInfo targets = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = whole,         .layerCount = 1,
        .colorAttachmentCount = 1,        .pColorAttachments = &color, .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands, &targets);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipeline);
    vkCmdPushConstants(commands, self->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof self->camera,
                       &self->camera);
    vkCmdDraw(commands, 4, 1, 0, 0);
    vkCmdEndRendering(commands);
}

void engine_close(engine *self)
{
    vkDestroyPipeline(self->own.device, self->pipeline, NULL);
    vkDestroyPipelineLayout(self->own.device, self->layout, NULL);
    for (int i = 0; i < 2; i++)
        vkDestroyImageView(self->own.device, self->views[i], NULL);
    program_close(&self->own);
}
