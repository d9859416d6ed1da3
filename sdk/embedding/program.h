/* Stands for the Vulkan code that a program has already: a device, and an image to draw into.
 * It knows nothing of Gobo, and exits if a call fails. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <vulkan/vulkan.h>

enum {
    PROGRAM_WIDTH = 64,
    PROGRAM_HEIGHT = 32,
    PROGRAM_MOST_IMAGES = 16
};

typedef struct program {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan13Features features13;

    VkImage image; /* RGBA8; the first of `images` */
    VkImage images[PROGRAM_MOST_IMAGES];
    VkDeviceMemory image_memory[PROGRAM_MOST_IMAGES];
    uint32_t image_count;
    VkSemaphore drawn;
    VkBuffer buffer;
    VkDeviceMemory buffer_memory;
    VkCommandPool pool;
    VkCommandBuffer copy;
    void *pixels;
} program;

#define PROGRAM_CHECK(call) program_check(call, #call)
void program_check(VkResult result, const char *call);

void program_open(program *self);
/* One more image of that size, which can also be sampled and copied. */
VkImage program_add_image(program *self, VkFormat format, VkImageUsageFlags usage);
VkCommandBuffer program_begin(const program *self);
/* Ends the commands and submits them, to signal `drawn` and `fence`. */
void program_submit(const program *self, VkCommandBuffer commands, VkFence fence);
/* Waits for all earlier commands, and changes an image's layout. */
void program_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                           VkImageLayout from, VkImageLayout to);
/* Waits for `drawn`, and returns the image's pixels. Its layout must be TRANSFER_SRC_OPTIMAL. */
void *program_read_image(const program *self);
void program_close(program *self);

#endif
