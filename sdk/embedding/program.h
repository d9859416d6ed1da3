/* Stands for the Vulkan code that a program has already: a device, and an image to draw into.
 * It knows nothing of Gobo, and exits if a call fails. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <vulkan/vulkan.h>

enum {
    PROGRAM_WIDTH = 64,
    PROGRAM_HEIGHT = 32
};

typedef struct program {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan13Features features13;

    VkImage image; /* RGBA8 */
    VkSemaphore drawn;
    VkBuffer buffer;
    VkDeviceMemory image_memory, buffer_memory;
    VkCommandPool pool;
    VkCommandBuffer copy;
    void *pixels;
} program;

void program_open(program *self);
/* Waits for `drawn`, and returns the image's pixels. Its layout must be TRANSFER_SRC_OPTIMAL. */
void *program_read_image(const program *self);
void program_close(program *self);

#endif
