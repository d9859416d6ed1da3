/* Pictures that cross the bus in each frame. On a device with copy queues, a frame's uploads travel
 * while the frame before it runs, and its readbacks while the next one does. Render thread only. */
#ifndef GOBO_VULKAN_FRAME_COPIES_H
#define GOBO_VULKAN_FRAME_COPIES_H

#include "vulkan/device/ring.h"

/* The commands of one frame for one copy queue, and what joins them to the frame's own. */
typedef struct gobo_copy_lane {
    VkCommandPool pool; /* null until it is first used */
    VkCommandBuffer commands;
    VkSemaphore semaphore;
    gobo_ring nearby; /* the GPU's end of each copy */
    bool used;
} gobo_copy_lane;

typedef struct gobo_refill {
    gobo_object *object;
    gobo_slice staged, source; /* what the program wrote, and where the frame finds it */
} gobo_refill;

typedef struct gobo_copy_batch {
    uint64_t frame;
    gobo_ring staging;
    GOBO_ARRAY(gobo_refill) refills;
    gobo_copy_lane up, down;
} gobo_copy_batch;

/* Zero but for `device` is empty. The next frame's batch fills while the others are in flight. */
typedef struct gobo_copies {
    gobo_device *device;
    gobo_copy_batch batches[GOBO_FRAMES_IN_FLIGHT + 1];
} gobo_copies;

void gobo_copies_close(gobo_copies *copies);

/* Memory to write before the next frame, which starts by copying it into all of `object`. That is
 * a buffer, or a texture of one mip and layer that gobo_object_fill has been given. */
void *gobo_copies_refill(gobo_copies *copies, gobo_object *object, gobo_error *error);

/* A frame makes these calls in this order. It starts its uploads before it waits for a flight. */
bool gobo_copies_begin(gobo_copies *copies, gobo_error *error);
/* After the fills, and before the frame's opening barrier. */
void gobo_copies_record(gobo_copies *copies, VkCommandBuffer commands);
/* Where the frame is to write what must reach the mapped slice `target` when it is done. */
bool gobo_copies_read_back(gobo_copies *copies, const gobo_slice *target, gobo_slice *written,
                           gobo_error *error);
/* Submits the frame's commands and its readbacks. `done` is signalled after both. */
bool gobo_copies_submit(gobo_copies *copies, const VkSubmitInfo *frame, VkFence done,
                        gobo_error *error);

#endif
