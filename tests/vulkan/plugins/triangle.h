/* What the plugins here share. Each shows one triangle: red is 1 where it covers a pixel's centre,
 * and blue says how it was drawn. */
#ifndef GOBO_TESTS_VULKAN_TRIANGLE_H
#define GOBO_TESTS_VULKAN_TRIANGLE_H

#include <vulkan/vulkan.h>

#include <gobo/ext/vulkan.h>
#include <gobo/sdk.h>

/* A Vulkan function, as in CALL(task, vkCmdDraw)(commands, 3, 1, 0, 0). A plugin that cared for
 * speed would look each up once. */
#define CALL(task, name) ((PFN_##name)device_of(task).get_device_proc_addr(DEVICE(task), #name))
#define DEVICE(task) (device_of(task).device)

static const gobo_port ports[] = {
    {.name = "output", .doc = "The triangle", .flags = GOBO_PORT_OUTPUT}};
static const gobo_param params[] = {
    {.name = "side", .initial = "0.5", .doc = "How far it reaches from the top left corner"}};

enum {
    PASS_CORNERS
};

static inline const gobo_vulkan_api *raw(gobo_task *task)
{
    return task->host->extension(task, GOBO_EXT_VULKAN);
}

static inline gobo_vulkan_device device_of(gobo_task *task)
{
    gobo_vulkan_device device = {sizeof device};
    raw(task)->device(task, &device);
    return device;
}

static inline gobo_vulkan_resource find(gobo_task *task, const gobo_region *region)
{
    gobo_vulkan_resource found = {sizeof found};
    raw(task)->resource(task, region, &found);
    return found;
}

static inline VkPipelineShaderStageCreateInfo
create_stage(gobo_task *task, VkShaderStageFlagBits stage, const gobo_shader *shader)
{
    VkPipelineShaderStageCreateInfo made = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage, .pName = "main"};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                     shader->bytes, shader->code};
    CALL(task, vkCreateShaderModule)(DEVICE(task), &info, NULL, &made.module);
    return made;
}

/* The corners are in a graph buffer that the GPU fills in each frame, so that whatever reads them
 * depends on the host's barriers. */
static inline gobo_resource record_corners(gobo_task *task)
{
    gobo_resource corners = gobo_add_buffer(task, .name = "corners", .bytes = sizeof(float[3][4]));
    gobo_pass pass =
        gobo_add_pass(task, .name = "corners", .kind = GOBO_PASS_TRANSFER, .id = PASS_CORNERS);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = corners);
    return corners;
}

static inline gobo_region upload(gobo_cmd *cmd, const void *data, size_t bytes)
{
    gobo_region region = {0};
    void *room = cmd->api->upload(cmd, bytes, &region);
    if (room)
        memcpy(room, data, bytes);
    return region;
}

static inline void fill_corners(gobo_task *task, gobo_cmd *cmd, gobo_resource corners)
{
    float side = gobo_float(task, 0);
    const float data[3][4] = {{0, 0, 1}, {side, 0, 1}, {0, side, 1}};
    gobo_region region = upload(cmd, data, sizeof data);
    cmd->api->copy(cmd, &region, GOBO_REGION(corners));
}

#endif
