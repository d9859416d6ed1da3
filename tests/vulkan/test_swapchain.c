/* The swapchain against a made-up surface, which can do what Xvfb's never does: have no area, and
 * go out of date at any call. */
#include "suite.h"

#include "vulkan/window.h"

#include <string.h>

enum {
    IMAGES = 3,
    MOST_OBJECTS = 1 << 16,
    FRAMES = 3000,
};

typedef struct object {
    bool alive, signalled;
    bool outdated; /* a swapchain that has said so, and must be replaced */
    VkExtent2D extent;
} object;

static object objects[MOST_OBJECTS];
static uint32_t made, alive;
static VkExtent2D surface;
static uint64_t seed;
static bool troubled;

static object *make(void)
{
    REQUIRE(made < MOST_OBJECTS);
    alive++;
    objects[made].alive = true;
    return &objects[made++];
}

static object *use(const void *handle)
{
    REQUIRE(handle && ((const object *)handle)->alive);
    return (object *)handle;
}

static void destroy(void *handle)
{
    if (handle) {
        use(handle)->alive = false;
        alive--;
    }
}

static bool happens(void)
{
    return troubled && test_random(&seed) % 8 == 0;
}

static VkResult outcome(object *swapchain)
{
    swapchain->outdated |= happens() || memcmp(&swapchain->extent, &surface, sizeof surface) != 0;
    return swapchain->outdated ? VK_ERROR_OUT_OF_DATE_KHR
           : happens()         ? VK_SUBOPTIMAL_KHR
                               : VK_SUCCESS;
}

static void set_semaphore(VkSemaphore semaphore, bool signalled)
{
    REQUIRE(use(semaphore)->signalled != signalled);
    use(semaphore)->signalled = signalled;
}

static VkResult get_formats(VkPhysicalDevice device, VkSurfaceKHR handle, uint32_t *count,
                            VkSurfaceFormatKHR *formats)
{
    (void)device, (void)handle;
    *count = 1;
    *formats = (VkSurfaceFormatKHR){VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return VK_SUCCESS;
}

static VkResult get_capabilities(VkPhysicalDevice device, VkSurfaceKHR handle,
                                 VkSurfaceCapabilitiesKHR *can)
{
    (void)device, (void)handle;
    *can = (VkSurfaceCapabilitiesKHR){.minImageCount = 2,
                                      .currentExtent = surface,
                                      .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    return VK_SUCCESS;
}

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *heap, VkSwapchainKHR *swapchain)
{
    (void)device, (void)heap;
    REQUIRE(info->imageExtent.width && info->imageExtent.height);
    if (happens())
        return VK_ERROR_OUT_OF_DATE_KHR;
    *swapchain = (VkSwapchainKHR)make();
    use(*swapchain)->extent = info->imageExtent;
    return VK_SUCCESS;
}

static void destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain,
                              const VkAllocationCallbacks *heap)
{
    (void)device, (void)heap;
    destroy(swapchain);
}

static VkResult get_images(VkDevice device, VkSwapchainKHR swapchain, uint32_t *count,
                           VkImage *images)
{
    (void)device;
    *count = IMAGES;
    for (uint32_t i = 0; images && i < IMAGES; i++)
        images[i] = (VkImage)use(swapchain);
    return VK_SUCCESS;
}

static VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *heap, VkSemaphore *semaphore)
{
    (void)device, (void)info, (void)heap;
    *semaphore = (VkSemaphore)make();
    return VK_SUCCESS;
}

static void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                              const VkAllocationCallbacks *heap)
{
    (void)device, (void)heap;
    REQUIRE(!semaphore || !use(semaphore)->signalled);
    destroy(semaphore);
}

static VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                        VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    (void)device, (void)timeout, (void)fence;
    REQUIRE(!use(swapchain)->outdated);
    VkResult result = happens() ? VK_TIMEOUT : outcome(use(swapchain));
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        set_semaphore(semaphore, true);
        *index = (uint32_t)(test_random(&seed) % IMAGES);
    }
    return result;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    (void)queue;
    set_semaphore(info->pWaitSemaphores[0], false);
    return outcome(use(info->pSwapchains[0]));
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence)
{
    (void)queue, (void)count, (void)fence;
    set_semaphore(info->pWaitSemaphores[0], false);
    return VK_SUCCESS;
}

static VkResult wait_idle(VkQueue queue)
{
    (void)queue;
    return VK_SUCCESS;
}

static void maybe_resize(void)
{
    if (happens())
        surface = (VkExtent2D){(uint32_t)(test_random(&seed) % 4), 2};
}

/* Returns whether the frame had an image. */
static bool draw(gobo_device *device, gobo_window *window)
{
    gobo_error error;
    gobo_vulkan_target target;
    VkExtent2D known = surface;
    maybe_resize();
    REQUIRE(gobo_window_acquire(window, known.width, known.height, true, &target, &error));
    bool submitted = !happens();
    if (target.image) {
        CU_ASSERT(target.width == surface.width && target.height == surface.height);
        if (submitted) {
            set_semaphore(target.wait, false);
            set_semaphore(target.signal, true);
        }
        maybe_resize();
        REQUIRE(gobo_window_present(window, submitted, &error));
    }
    device->submitted += submitted;
    return target.image != VK_NULL_HANDLE;
}

static void it_recovers_from_anything(void)
{
    static gobo_device device = {
        .instance_vk = {.vkGetPhysicalDeviceSurfaceFormatsKHR = get_formats,
                        .vkGetPhysicalDeviceSurfaceCapabilitiesKHR = get_capabilities},
        .vk = {.vkCreateSwapchainKHR = create_swapchain,
               .vkDestroySwapchainKHR = destroy_swapchain,
               .vkGetSwapchainImagesKHR = get_images,
               .vkCreateSemaphore = create_semaphore,
               .vkDestroySemaphore = destroy_semaphore,
               .vkAcquireNextImageKHR = acquire,
               .vkQueuePresentKHR = present,
               .vkQueueSubmit = submit,
               .vkQueueWaitIdle = wait_idle}};
    gobo_window *window = gobo_window_create(&device, NULL);
    REQUIRE(window);
    for (int frame = 0; frame < FRAMES; frame++) {
        troubled = frame % 10 != 0; /* a calm frame is drawn, whatever came before */
        bool drawn = draw(&device, window);
        CU_ASSERT(troubled || drawn == (surface.width != 0));
    }
    gobo_window_destroy(window);
    CU_ASSERT(made > FRAMES && alive == 0);
}

TEST_MAIN(TEST(it_recovers_from_anything))
