#include "chain_by_hand.h"

#include "chain_link.comp.h"

#include <stdio.h>
#include <stdlib.h>

static gobo_error failure;
#define MUST(device, ...) chain_require(GOBO_VK(device, &failure, __VA_ARGS__), &failure)

static const float CONSTANTS[] = {0.5f, 0.25f};
static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void chain_require(bool ok, const gobo_error *error)
{
    if (ok)
        return;
    fprintf(stderr, "bench_chain: %s\n", error->message);
    exit(1);
}

static void create_pipeline(hand_chain *c)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, .bindingCount = 2,
        .pBindings = bindings};
    MUST(c->device, vkCreateDescriptorSetLayout, &set, NULL, &c->set_layout);
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof CONSTANTS};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &c->set_layout,
                                         .pushConstantRangeCount = 1, .pPushConstantRanges = &push};
    MUST(c->device, vkCreatePipelineLayout, &layout, NULL, &c->layout);

    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = chain_link_comp.bytes,
                                     .pCode = chain_link_comp.code};
    VkComputePipelineCreateInfo pipeline = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"},
        .layout = c->layout};
    MUST(c->device, vkCreateShaderModule, &code, NULL, &pipeline.stage.module);
    MUST(c->device, vkCreateComputePipelines, VK_NULL_HANDLE, 1, &pipeline, NULL, &c->pipeline);
    c->device->vk.vkDestroyShaderModule(c->device->handle, pipeline.stage.module, NULL);
}

static hand_flight create_flight(gobo_device *device)
{
    hand_flight f;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = device->queue_family};
    MUST(device, vkCreateCommandPool, &pool, NULL, &f.pool);
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = f.pool, .commandBufferCount = 1};
    MUST(device, vkAllocateCommandBuffers, &commands, &f.commands);
    VkQueryPoolCreateInfo clock = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    MUST(device, vkCreateQueryPool, &clock, NULL, &f.clock);
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    MUST(device, vkCreateFence, &fence, NULL, &f.fence);
    return f;
}

hand_chain hand_chain_create(gobo_device *device, uint32_t width, uint32_t height)
{
    hand_chain c = {device, width, height, .sampler = gobo_device_sampler(device, 0)};
    gobo_object_desc image = {"by hand", GOBO_FORMAT_RGBA16F, .width = width, .height = height,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    for (int i = 0; i < 2; i++) {
        c.images[i] = gobo_object_create(device, &image, &failure);
        chain_require(c.images[i], &failure);
        gobo_view_key key = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        c.views[i] = gobo_object_view(c.images[i], key, &failure);
        chain_require(c.views[i], &failure);
    }
    create_pipeline(&c);
    for (int i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        c.flights[i] = create_flight(device);
    return c;
}

static void record_pass(const hand_chain *c, const hand_flight *f, uint32_t pass)
{
    const struct VolkDeviceTable *vk = &c->device->vk;
    uint32_t from = pass % 2, to = 1 - from;
    const VkImageMemoryBarrier2 barriers[] = {
        {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, NULL, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
         VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
         VK_ACCESS_2_SHADER_SAMPLED_READ_BIT,
         pass ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_UNDEFINED,
         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .image = c->images[from]->image,
         .subresourceRange = WHOLE},
        {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, NULL, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, 0,
         VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
         VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL, .image = c->images[to]->image,
         .subresourceRange = WHOLE},
    };
    vk->vkCmdPipelineBarrier2(f->commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                               .imageMemoryBarrierCount = 2,
                                                               .pImageMemoryBarriers = barriers});
    const VkDescriptorImageInfo images[] = {
        {c->sampler, c->views[from], VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        {VK_NULL_HANDLE, c->views[to], VK_IMAGE_LAYOUT_GENERAL},
    };
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = 0, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &images[0]},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = 1, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .pImageInfo = &images[1]},
    };
    vk->vkCmdPushDescriptorSetKHR(f->commands, VK_PIPELINE_BIND_POINT_COMPUTE, c->layout, 0, 2,
                                  writes);
    vk->vkCmdPushConstants(f->commands, c->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof CONSTANTS,
                           CONSTANTS);
    vk->vkCmdDispatch(f->commands, (c->width + 7) / 8, (c->height + 7) / 8, 1);
}

frame_times hand_chain_frame(hand_chain *c, uint32_t passes)
{
    const hand_flight *f = &c->flights[c->frame++ % GOBO_FRAMES_IN_FLIGHT];
    const struct VolkDeviceTable *vk = &c->device->vk;
    double start = gobo_clock_ms();
    MUST(c->device, vkResetFences, 1, &f->fence);
    MUST(c->device, vkResetCommandPool, f->pool, 0);
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    chain_require(gobo_vk_check(vk->vkBeginCommandBuffer(f->commands, &begin), "begin", &failure),
                  &failure);
    vk->vkCmdResetQueryPool(f->commands, f->clock, 0, 2);
    vk->vkCmdWriteTimestamp2(f->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, f->clock, 0);
    vk->vkCmdBindPipeline(f->commands, VK_PIPELINE_BIND_POINT_COMPUTE, c->pipeline);
    for (uint32_t pass = 0; pass < passes; pass++)
        record_pass(c, f, pass);
    vk->vkCmdWriteTimestamp2(f->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, f->clock, 1);
    chain_require(gobo_vk_check(vk->vkEndCommandBuffer(f->commands), "end", &failure), &failure);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &f->commands};
    chain_require(gobo_vk_check(vk->vkQueueSubmit(c->device->queue, 1, &submit, f->fence), "submit",
                                &failure),
                  &failure);
    double cpu_ms = gobo_clock_ms() - start;

    uint64_t ticks[2];
    MUST(c->device, vkWaitForFences, 1, &f->fence, VK_TRUE, UINT64_MAX);
    MUST(c->device, vkGetQueryPoolResults, f->clock, 0, 2, sizeof ticks, ticks, sizeof *ticks,
         VK_QUERY_RESULT_64_BIT);
    return (frame_times){cpu_ms, (double)(ticks[1] - ticks[0]) *
                                     c->device->properties.limits.timestampPeriod * 1e-6};
}

void hand_chain_destroy(hand_chain *c)
{
    const struct VolkDeviceTable *vk = &c->device->vk;
    for (const hand_flight *f = c->flights; f < c->flights + GOBO_FRAMES_IN_FLIGHT; f++) {
        vk->vkDestroyFence(c->device->handle, f->fence, NULL);
        vk->vkDestroyQueryPool(c->device->handle, f->clock, NULL);
        vk->vkDestroyCommandPool(c->device->handle, f->pool, NULL);
    }
    vk->vkDestroyPipeline(c->device->handle, c->pipeline, NULL);
    vk->vkDestroyPipelineLayout(c->device->handle, c->layout, NULL);
    vk->vkDestroyDescriptorSetLayout(c->device->handle, c->set_layout, NULL);
    gobo_object_destroy(c->images[0]);
    gobo_object_destroy(c->images[1]);
}
