/* The commands of chain_plugin.c in plain Vulkan, between two images. Only the device and the
 * images' memory come from the host. Any failure ends the program. */
#ifndef GOBO_TESTS_CHAIN_BY_HAND_H
#define GOBO_TESTS_CHAIN_BY_HAND_H

#include <gobo/gpu.h>

#include "vulkan/device/object.h"

typedef struct frame_times {
    double cpu_ms; /* to record and submit */
    double gpu_ms;
} frame_times;

typedef struct hand_flight {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueryPool clock;
    VkFence fence;
} hand_flight;

typedef struct hand_chain {
    gobo_device *device;
    uint32_t width, height;
    gobo_object *images[2];
    VkImageView views[2];
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkSampler sampler;
    hand_flight flights[GOBO_FRAMES_IN_FLIGHT]; /* used by turns, as the host's are */
    uint32_t frame;
} hand_chain;

/* Ends the program with the error's message, unless `ok`. */
void chain_require(bool ok, const gobo_error *error);

hand_chain hand_chain_create(gobo_device *device, uint32_t width, uint32_t height);
/* Waits for the frame. */
frame_times hand_chain_frame(hand_chain *chain, uint32_t passes);
void hand_chain_destroy(hand_chain *chain);

#endif
