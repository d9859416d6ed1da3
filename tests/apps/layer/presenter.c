/* A Vulkan 1.0 program that presents to headless surfaces, and knows nothing of Gobo.
 *
 * usage: layer_presenter [KEY=NUMBER]... STEP...
 *   devices, swapchains   how many; each device presents all of its own in one call
 *   chain                 1: it asks for Vulkan 1.3, with constant structs that lack Gobo's
 * features; 2: likewise, with a feature's own struct native                1: the driver's headless
 * surfaces, not the mock display's format, space, width, height, texel   of the swapchains that
 * later steps make show      makes swapchains, in place of any old ones, and prints the last texel
 * of each again     likewise, but destroys the old ones first time=MS   makes swapchains of a
 * picture with edges, and prints the milliseconds a frame */
#include <vulkan/vulkan.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(call) check(call, #call)

enum {
    MOST = 4, /* devices, and swapchains of each */
    MOST_IMAGES = 8,
    IN_FLIGHT = 2,
    LARGEST_TEXEL = 8
};

static struct {
    unsigned long long devices, swapchains, chain, native, format, space, width, height, texel,
        time;
} set = {1, 1, .format = VK_FORMAT_B8G8R8A8_UNORM, .width = 24, .height = 16};

typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
} buffer;

typedef struct window {
    VkSurfaceKHR surface;
    VkImage images[MOST_IMAGES];
    VkSemaphore acquired[IN_FLIGHT], drawn[MOST_IMAGES];
    bool presented[MOST_IMAGES];
} window;

typedef struct gpu {
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[IN_FLIGHT];
    VkFence done[IN_FLIGHT];
    buffer staging, picture;
    char *mapped; /* the picture, and then a texel that was read from each window */
    window windows[MOST];
    VkSwapchainKHR swapchains[MOST];
    uint32_t frame;
} gpu;

static VkInstance instance;
static VkPhysicalDevice physical;

static void check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s failed with VkResult %d\n", call, (int)result);
        exit(EXIT_FAILURE);
    }
}

static size_t texel_bytes(void)
{
    return set.format == VK_FORMAT_R16G16B16A16_SFLOAT   ? 8
           : set.format == VK_FORMAT_R5G6B5_UNORM_PACK16 ? 2
                                                         : 4;
}

static size_t picture_bytes(void)
{
    return set.width * set.height * LARGEST_TEXEL;
}

static void open_instance(void)
{
    const char *extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME,
                                VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME};
    VkApplicationInfo newer = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                               .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 NULL,
                                 0,
                                 set.chain ? &newer : NULL,
                                 !set.native,
                                 (const char *[]){"VK_LAYER_GOBO_mock_display"},
                                 set.native ? 2 : 3,
                                 extensions};
    CHECK(vkCreateInstance(&info, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
}

static void open_gpu(gpu *it)
{
    static const VkPhysicalDeviceVulkan13Features all = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .synchronization2 = VK_TRUE};
    static const VkPhysicalDeviceDynamicRenderingFeatures own = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES};
    static const VkPhysicalDeviceFeatures2 features[] = {
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, (void *)&all},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
         (void *)&own,
         {.robustBufferAccess = VK_TRUE}}};
    static const VkPhysicalDeviceVulkan11Features first[] = {
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, (void *)&features[0]},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, (void *)&features[1]}};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               set.chain ? &first[set.chain - 1] : NULL,
                               0,
                               1,
                               &queue,
                               0,
                               NULL,
                               1,
                               (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
    CHECK(vkCreateDevice(physical, &info, NULL, &it->device));
    vkGetDeviceQueue(it->device, 0, 0, &it->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK(vkCreateCommandPool(it->device, &pool, NULL, &it->pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = it->pool,
                                            .commandBufferCount = IN_FLIGHT};
    CHECK(vkAllocateCommandBuffers(it->device, &commands, it->commands));
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                               VK_FENCE_CREATE_SIGNALED_BIT};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkHeadlessSurfaceCreateInfoEXT surface = {VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    for (int i = 0; i < IN_FLIGHT; i++)
        CHECK(vkCreateFence(it->device, &fence, NULL, &it->done[i]));
    for (window *w = it->windows; w < it->windows + set.swapchains; w++) {
        CHECK(((PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(
            instance, "vkCreateHeadlessSurfaceEXT"))(instance, &surface, NULL, &w->surface));
        for (int i = 0; i < IN_FLIGHT + MOST_IMAGES; i++)
            CHECK(vkCreateSemaphore(it->device, &semaphore, NULL,
                                    i < IN_FLIGHT ? &w->acquired[i] : &w->drawn[i - IN_FLIGHT]));
    }
}

static void free_buffer(const gpu *it, buffer old)
{
    vkDestroyBuffer(it->device, old.handle, NULL);
    vkFreeMemory(it->device, old.memory, NULL);
}

static void renew_buffer(const gpu *it, buffer *made, VkMemoryPropertyFlags wanted)
{
    free_buffer(it, *made);
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = picture_bytes() + (size_t)MOST * LARGEST_TEXEL,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(it->device, &info, NULL, &made->handle));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties all;
    vkGetBufferMemoryRequirements(it->device, made->handle, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &all);
    VkMemoryAllocateInfo room = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
    while (!(needs.memoryTypeBits >> room.memoryTypeIndex & 1) ||
           (all.memoryTypes[room.memoryTypeIndex].propertyFlags & wanted) != wanted)
        room.memoryTypeIndex++;
    CHECK(vkAllocateMemory(it->device, &room, NULL, &made->memory));
    CHECK(vkBindBufferMemory(it->device, made->handle, made->memory, 0));
}

/* For timing, slanted squares of 48 pixels, so that about a tenth of the pixels lie on an edge. */
static void paint(gpu *it)
{
    renew_buffer(it, &it->picture, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    renew_buffer(it, &it->staging,
                 VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkMapMemory(it->device, it->staging.memory, 0, VK_WHOLE_SIZE, 0, (void **)&it->mapped));
    for (size_t i = 0; i < set.width * set.height; i++) {
        size_t x = i % set.width, y = i / set.width;
        bool dark = ((5 * x + y) / 240 + (5 * y + set.width - x) / 240) % 2;
        unsigned long long texel = !set.time ? set.texel : dark ? 0xFF203040 : 0xFFC0D0B0;
        memcpy(it->mapped + i * texel_bytes(), &texel, texel_bytes());
    }
    it->frame = 0;
}

static void make_swapchains(gpu *it, bool destroys_first)
{
    CHECK(vkDeviceWaitIdle(it->device));
    paint(it);
    for (uint32_t i = 0; i < set.swapchains; i++) {
        window *w = &it->windows[i];
        if (destroys_first)
            vkDestroySwapchainKHR(it->device, it->swapchains[i], NULL);
        VkSwapchainCreateInfoKHR info = {
            VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
            NULL,
            0,
            w->surface,
            3,
            (VkFormat)set.format,
            (VkColorSpaceKHR)set.space,
            {(uint32_t)set.width, (uint32_t)set.height},
            1,
            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
            .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
            set.native ? VK_PRESENT_MODE_FIFO_KHR : VK_PRESENT_MODE_IMMEDIATE_KHR,
            .oldSwapchain = destroys_first ? VK_NULL_HANDLE : it->swapchains[i]};
        CHECK(vkCreateSwapchainKHR(it->device, &info, NULL, &it->swapchains[i]));
        if (info.oldSwapchain) /* vkBasalt crashes on a null one */
            vkDestroySwapchainKHR(it->device, info.oldSwapchain, NULL);
        uint32_t count;
        CHECK(vkGetSwapchainImagesKHR(it->device, it->swapchains[i], &count, NULL));
        CHECK(count <= MOST_IMAGES ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS);
        CHECK(vkGetSwapchainImagesKHR(it->device, it->swapchains[i], &count, w->images));
        memset(w->presented, 0, sizeof w->presented);
    }
}

static void wait_for_all(VkCommandBuffer commands, VkImage image, VkImageLayout from,
                         VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, any};
    VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   NULL,
                                   VK_ACCESS_MEMORY_WRITE_BIT,
                                   any,
                                   from,
                                   to,
                                   .image = image,
                                   {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &all, 0, NULL, 1, &layout);
}

/* An image that comes back still holds what was shown, so that is read before it is drawn over. */
static void draw(const gpu *it, VkCommandBuffer commands, uint32_t which, uint32_t index)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    VkImage image = it->windows[which].images[index];
    if (it->windows[which].presented[index] && !set.time) {
        VkBufferImageCopy last = {
            picture_bytes() + (size_t)which * LARGEST_TEXEL,   0,        0, color,
            {(int32_t)set.width - 1, (int32_t)set.height - 1}, {1, 1, 1}};
        wait_for_all(commands, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, source);
        vkCmdCopyImageToBuffer(commands, image, source, it->staging.handle, 1, &last);
    }
    VkBufferImageCopy all = {0, 0, 0, color, {0}, {(uint32_t)set.width, (uint32_t)set.height, 1}};
    wait_for_all(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, target);
    vkCmdCopyBufferToImage(commands, it->picture.handle, image, target, 1, &all);
    wait_for_all(commands, image, target, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

static void present_frame(gpu *it)
{
    uint32_t turn = it->frame % IN_FLIGHT, count = (uint32_t)set.swapchains, indices[MOST];
    VkCommandBuffer commands = it->commands[turn];
    VkSemaphore acquired[MOST], drawn[MOST];
    VkPipelineStageFlags stages[MOST];
    CHECK(vkWaitForFences(it->device, 1, &it->done[turn], VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(it->device, 1, &it->done[turn]));
    CHECK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    if (!it->frame++)
        vkCmdCopyBuffer(commands, it->staging.handle, it->picture.handle, 1,
                        &(VkBufferCopy){.size = picture_bytes()});
    for (uint32_t i = 0; i < count; i++) {
        window *w = &it->windows[i];
        acquired[i] = w->acquired[turn];
        CHECK(vkAcquireNextImageKHR(it->device, it->swapchains[i], UINT64_MAX, acquired[i],
                                    VK_NULL_HANDLE, &indices[i]));
        draw(it, commands, i, indices[i]);
        w->presented[indices[i]] = true;
        drawn[i] = w->drawn[indices[i]];
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    }
    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, count, acquired, stages, 1, &commands, count, drawn};
    CHECK(vkQueueSubmit(it->queue, 1, &submit, it->done[turn]));
    VkPresentInfoKHR info = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, NULL, count, drawn, count, it->swapchains, indices};
    CHECK(vkQueuePresentKHR(it->queue, &info));
}

static double idle_at_ms(const gpu *it, bool waits)
{
    struct timespec now;
    if (waits)
        CHECK(vkDeviceWaitIdle(it->device));
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void show(gpu *gpus, bool destroys_first)
{
    for (gpu *it = gpus; it < gpus + set.devices; it++)
        make_swapchains(it, destroys_first);
    for (unsigned long long i = 0; i < (MOST_IMAGES + 1) * set.devices; i++)
        present_frame(&gpus[i % set.devices]);
    for (gpu *it = gpus; it < gpus + set.devices && !set.time; it++) {
        CHECK(vkDeviceWaitIdle(it->device));
        for (size_t i = 0; i < set.swapchains; i++) {
            unsigned long long texel = 0;
            memcpy(&texel, it->mapped + picture_bytes() + i * LARGEST_TEXEL, texel_bytes());
            printf("%llx\n", texel);
        }
    }
    if (!set.time)
        return;
    double began_ms = idle_at_ms(gpus, true), frames = 0;
    for (; idle_at_ms(gpus, false) < began_ms + (double)set.time; frames++)
        present_frame(gpus);
    printf("%.4f\n", (idle_at_ms(gpus, true) - began_ms) / frames);
}

static void close_gpu(const gpu *it)
{
    CHECK(vkDeviceWaitIdle(it->device));
    for (uint32_t i = 0; i < set.swapchains; i++) {
        const window *w = &it->windows[i];
        vkDestroySwapchainKHR(it->device, it->swapchains[i], NULL);
        vkDestroySurfaceKHR(instance, w->surface, NULL);
        for (int j = 0; j < IN_FLIGHT + MOST_IMAGES; j++)
            vkDestroySemaphore(it->device, j < IN_FLIGHT ? w->acquired[j] : w->drawn[j - IN_FLIGHT],
                               NULL);
    }
    for (int i = 0; i < IN_FLIGHT; i++)
        vkDestroyFence(it->device, it->done[i], NULL);
    free_buffer(it, it->staging);
    free_buffer(it, it->picture);
    vkDestroyCommandPool(it->device, it->pool, NULL);
    vkDestroyDevice(it->device, NULL);
}

static void take_setting(const char *word)
{
#define TAKE(key)                                                                                  \
    if (strncmp(word, #key "=", sizeof #key) == 0)                                                 \
    set.key = strtoull(word + sizeof #key, NULL, 0)
    TAKE(devices);
    TAKE(swapchains);
    TAKE(chain);
    TAKE(native);
    TAKE(format);
    TAKE(space);
    TAKE(width);
    TAKE(height);
    TAKE(texel);
    TAKE(time);
}

int main(int argc, char **argv)
{
    static gpu gpus[MOST];
    for (int i = 1; i < argc; i++) {
        take_setting(argv[i]);
        if (strchr(argv[i], '=') && strncmp(argv[i], "time=", strlen("time=")) != 0)
            continue;
        if (!instance) {
            open_instance();
            for (gpu *it = gpus; it < gpus + set.devices; it++)
                open_gpu(it);
        }
        show(gpus, strcmp(argv[i], "again") == 0);
    }
    for (gpu *it = gpus; instance && it < gpus + set.devices; it++)
        close_gpu(it);
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
