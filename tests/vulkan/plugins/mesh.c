/* Draws the triangle with a mesh shader, which it requires. */
#include "triangle.h"

#include "mesh.frag.h"
#include "mesh.mesh.h"

enum {
    PASS_DRAW = PASS_CORNERS + 1
};

typedef struct state {
    VkPipelineLayout layout;
    VkPipeline pipeline;
} state;

static gobo_status init(gobo_task *task)
{
    state *s = task->state;
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_MESH_BIT_EXT, 0, sizeof(uint64_t)}};
    CALL(task, vkCreatePipelineLayout)(DEVICE(task), &layout, NULL, &s->layout);
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(task, VK_SHADER_STAGE_MESH_BIT_EXT, &mesh_mesh),
        create_stage(task, VK_SHADER_STAGE_FRAGMENT_BIT, &mesh_frag)};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0,
                                         1, &(VkFormat){VK_FORMAT_R16G16B16A16_SFLOAT}},
        .stageCount = GOBO_COUNT(stages),
        .pStages = stages,
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .pDynamicState = &(
            VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                              NULL, 0, GOBO_COUNT(dynamic), dynamic},
        .layout = s->layout,
    };
    VkResult result = CALL(task, vkCreateGraphicsPipelines)(DEVICE(task), VK_NULL_HANDLE, 1, &info,
                                                            NULL, &s->pipeline);
    for (size_t i = 0; i < GOBO_COUNT(stages); i++)
        CALL(task, vkDestroyShaderModule)(DEVICE(task), stages[i].module, NULL);
    return result == VK_SUCCESS ? GOBO_OK : gobo_fail(task, "its pipeline was not made");
}

static gobo_status record(gobo_task *task)
{
    gobo_resource *corners = task->build;
    *corners = record_corners(task);
    gobo_resource output = gobo_add_texture(task, .name = "output", .format = GOBO_FORMAT_RGBA16F,
                                            .clear = {0, 0, 3, 1});
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_DRAW);
    gobo_use(task, pass, .access = GOBO_COLOR_TARGET, .resource = output);
    gobo_use(task, pass, .access = GOBO_READ, .resource = *corners);
    gobo_resolve(task, 0, output);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const state *s = task->state;
    const gobo_resource *corners = task->build;
    if (id == PASS_CORNERS) {
        fill_corners(task, cmd, *corners);
        return;
    }
    uint64_t address = find(task, GOBO_REGION(*corners)).address;
    VkCommandBuffer commands = raw(task)->command_buffer(cmd);
    CALL(task, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, s->pipeline);
    CALL(task, vkCmdPushConstants)
    (commands, s->layout, VK_SHADER_STAGE_MESH_BIT_EXT, 0, sizeof address, &address);
    CALL(task, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
}

static void destroy(gobo_task *task)
{
    const state *s = task->state;
    CALL(task, vkDestroyPipeline)(DEVICE(task), s->pipeline, NULL);
    CALL(task, vkDestroyPipelineLayout)(DEVICE(task), s->layout, NULL);
}

GOBO_PLUGIN(.name = "mesh", .required_extensions = GOBO_NAMES(GOBO_EXT_VULKAN),
            .required_features = GOBO_NAMES("meshShader", "bufferDeviceAddress"),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "test.mesh", .doc = "Draws a triangle",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(state), .build_size = sizeof(gobo_resource), .init = init,
                    .record = record, .execute = execute, .destroy = destroy)))
