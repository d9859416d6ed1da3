#include "program.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) program_check(call, #call)

void program_check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s failed with VkResult %d\n", call, (int)result);
        exit(EXIT_FAILURE);
    }
}

/* The first device and its first queue, with exactly what Gobo needs. */
static void open_device(program *self)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    const char *debug = VK_EXT_DEBUG_UTILS_EXTENSION_NAME; /* only for GOBO_RENDERER_VALIDATE */
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application, .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &debug};
    CHECK(vkCreateInstance(&instance, NULL, &self->instance));
    CHECK(vkEnumeratePhysicalDevices(self->instance, &(uint32_t){1}, &self->physical));

    self->features13 = (VkPhysicalDeviceVulkan13Features){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE,
        .synchronization2 = VK_TRUE, .maintenance4 = VK_TRUE};
    self->features = (VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                                 &self->features13,
                                                 {.shaderStorageImageWriteWithoutFormat = VK_TRUE,
                                                  .independentBlend = VK_TRUE,
                                                  .depthClamp = VK_TRUE,
                                                  .imageCubeArray = VK_TRUE,
                                                  .multiDrawIndirect = VK_TRUE,
                                                  .drawIndirectFirstInstance = VK_TRUE}};
    const char *extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 &self->features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &extension};
    CHECK(vkCreateDevice(self->physical, &device, NULL, &self->device));
    vkGetDeviceQueue(self->device, self->queue_family, 0, &self->queue);
}

static VkDeviceMemory allocate(const program *self, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(self->physical, &all);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (all.memoryTypes[type].propertyFlags & wanted) != wanted)
        type++;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(self->device, &info, NULL, &memory));
    return memory;
}

VkImage program_add_image(program *self, VkFormat format, VkImageUsageFlags usage)
{
    VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {PROGRAM_WIDTH, PROGRAM_HEIGHT, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                        VK_IMAGE_USAGE_SAMPLED_BIT};
    VkMemoryRequirements needs;
    uint32_t i = self->image_count++;
    CHECK(i < PROGRAM_MOST_IMAGES ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS);
    CHECK(vkCreateImage(self->device, &image, NULL, &self->images[i]));
    vkGetImageMemoryRequirements(self->device, self->images[i], &needs);
    self->image_memory[i] = allocate(self, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(self->device, self->images[i], self->image_memory[i], 0));
    return self->images[i];
}

static void make_buffer(program *self)
{
    VkMemoryRequirements needs;
    VkBufferCreateInfo buffer = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = PROGRAM_WIDTH * PROGRAM_HEIGHT * 4,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(self->device, &buffer, NULL, &self->buffer));
    vkGetBufferMemoryRequirements(self->device, self->buffer, &needs);
    self->buffer_memory = allocate(
        self, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(self->device, self->buffer, self->buffer_memory, 0));
    CHECK(vkMapMemory(self->device, self->buffer_memory, 0, VK_WHOLE_SIZE, 0, &self->pixels));
}

VkCommandBuffer program_begin(const program *self)
{
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = self->pool, .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(self->device, &one, &commands));
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void program_submit(const program *self, VkCommandBuffer commands, VkFence fence)
{
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &commands, .signalSemaphoreCount = 1,
                           .pSignalSemaphores = &self->drawn};
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(self->queue, 1, &submit, fence));
}

void program_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                           VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = image,
                                    .subresourceRange = {aspects, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void record_copy(program *self)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    CHECK(vkCreateCommandPool(self->device, &pool, NULL, &self->pool));
    self->copy = program_begin(self);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                             .imageExtent = {PROGRAM_WIDTH, PROGRAM_HEIGHT, 1}};
    vkCmdCopyImageToBuffer(self->copy, self->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           self->buffer, 1, &all);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(self->copy, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                         1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(self->copy));
}

void program_open(program *self)
{
    *self = (program){0};
    open_device(self);
    self->image =
        program_add_image(self, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    make_buffer(self);
    record_copy(self);
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    CHECK(vkCreateSemaphore(self->device, &semaphore, NULL, &self->drawn));
}

void *program_read_image(const program *self)
{
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,   .waitSemaphoreCount = 1,
                           .pWaitSemaphores = &self->drawn, .pWaitDstStageMask = &stage,
                           .commandBufferCount = 1,         .pCommandBuffers = &self->copy};
    CHECK(vkQueueSubmit(self->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(self->queue));
    return self->pixels;
}

void program_close(program *self)
{
    vkDestroySemaphore(self->device, self->drawn, NULL);
    vkDestroyCommandPool(self->device, self->pool, NULL);
    vkDestroyBuffer(self->device, self->buffer, NULL);
    vkFreeMemory(self->device, self->buffer_memory, NULL);
    for (uint32_t i = 0; i < self->image_count; i++) {
        vkDestroyImage(self->device, self->images[i], NULL);
        vkFreeMemory(self->device, self->image_memory[i], NULL);
    }
    vkDestroyDevice(self->device, NULL);
    vkDestroyInstance(self->instance, NULL);
}
