#include "vulkan/frame/copies.h"

#include "vulkan/frame/internal.h"

#include <stdlib.h>

enum {
    /* Less than this crosses the bus in the time that another submission takes. */
    LEAST_QUEUED_BYTES = 256 << 10,
    BATCHES = GOBO_FRAMES_IN_FLIGHT + 1,
};

static void close_lane(const gobo_device *device, gobo_copy_lane *lane)
{
    device->vk.vkDestroyCommandPool(device->handle, lane->pool, NULL);
    device->vk.vkDestroySemaphore(device->handle, lane->semaphore, NULL);
    gobo_ring_free(&lane->nearby);
}

static void drop_refills(gobo_copy_batch *batch)
{
    while (batch->refills.count)
        gobo_object_release(batch->refills.items[--batch->refills.count].object);
}

void gobo_copies_close(gobo_copies *copies)
{
    const gobo_device *device = copies->device;
    if (device && device->upload_queue)
        device->vk.vkQueueWaitIdle(device->upload_queue);
    if (device && device->readback_queue)
        device->vk.vkQueueWaitIdle(device->readback_queue);
    for (uint32_t i = 0; device && i < BATCHES; i++) {
        gobo_copy_batch *batch = &copies->batches[i];
        drop_refills(batch);
        free(batch->refills.items);
        gobo_ring_free(&batch->staging);
        close_lane(device, &batch->up);
        close_lane(device, &batch->down);
    }
}

/* That of the frame which is being recorded, or is next. */
static gobo_copy_batch *batch_of(gobo_copies *copies)
{
    uint64_t frame = copies->device->submitted + 1;
    gobo_copy_batch *batch = &copies->batches[frame % BATCHES];
    if (batch->frame != frame) {
        batch->frame = frame;
        batch->staging.device = copies->device;
        batch->staging.memory = GOBO_MEMORY_STAGING;
        batch->up.used = false;
        drop_refills(batch);
        gobo_ring_reset(&batch->staging);
    }
    return batch;
}

static bool begin_lane(gobo_device *device, gobo_copy_lane *lane, gobo_error *error)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device->copy_family};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    if (!(lane->pool || GOBO_VK(device, error, vkCreateCommandPool, &pool, NULL, &lane->pool)) ||
        !(lane->semaphore ||
          GOBO_VK(device, error, vkCreateSemaphore, &semaphore, NULL, &lane->semaphore)))
        return false;
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = lane->pool, .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    lane->nearby.device = device;
    gobo_ring_reset(&lane->nearby);
    return (lane->commands ||
            GOBO_VK(device, error, vkAllocateCommandBuffers, &commands, &lane->commands)) &&
           GOBO_VK(device, error, vkResetCommandPool, lane->pool, 0) &&
           gobo_vk_check(device->vk.vkBeginCommandBuffer(lane->commands, &begin),
                         "vkBeginCommandBuffer", error);
}

static void copy_slice(const gobo_device *device, VkCommandBuffer commands, const gobo_slice *from,
                       const gobo_slice *to)
{
    device->vk.vkCmdCopyBuffer(commands, from->buffer, to->buffer, 1,
                               &(VkBufferCopy){from->offset, to->offset, from->bytes});
}

static bool submit(const gobo_device *device, VkQueue queue, const VkSubmitInfo *info, VkFence done,
                   gobo_error *error)
{
    return gobo_vk_check(device->vk.vkQueueSubmit(queue, 1, info, done), "vkQueueSubmit", error);
}

static bool end_lane(const gobo_device *device, const gobo_copy_lane *lane, gobo_error *error)
{
    return gobo_vk_check(device->vk.vkEndCommandBuffer(lane->commands), "vkEndCommandBuffer",
                         error);
}

void *gobo_copies_refill(gobo_copies *copies, gobo_object *object, gobo_error *error)
{
    gobo_copy_batch *batch = batch_of(copies);
    for (uint32_t i = 0; i < batch->refills.count; i++) {
        gobo_refill *earlier = &batch->refills.items[i];
        if (earlier->object != object)
            continue;
        if (batch->up.used) /* a frame that was never submitted has sent the old contents */
            copies->device->vk.vkQueueWaitIdle(copies->device->upload_queue);
        earlier->source = earlier->staged;
        return earlier->staged.mapped;
    }
    const gobo_object_desc *desc = &object->desc;
    uint64_t bytes = object->buffer
                         ? desc->bytes
                         : (uint64_t)desc->width * desc->height * gobo_formats[desc->format].bytes;
    gobo_slice staged;
    if (!gobo_ring_take(&batch->staging, bytes, &staged, error))
        return NULL;
    if (!GOBO_PUSH(batch->refills, (gobo_refill){object, staged, staged})) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    gobo_object_retain(object);
    return staged.mapped;
}

bool gobo_copies_begin(gobo_copies *copies, gobo_error *error)
{
    gobo_device *device = copies->device;
    gobo_copy_batch *batch = batch_of(copies);
    gobo_copy_lane *lane = &batch->up;
    batch->down.used = false;
    if (!device->upload_queue || lane->used || batch->staging.total < LEAST_QUEUED_BYTES)
        return true;
    bool ok = begin_lane(device, lane, error);
    for (uint32_t i = 0; ok && i < batch->refills.count; i++) {
        gobo_refill *refill = &batch->refills.items[i];
        if ((ok = gobo_ring_take(&lane->nearby, refill->staged.bytes, &refill->source, error)))
            copy_slice(device, lane->commands, &refill->staged, &refill->source);
    }
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &lane->commands, .signalSemaphoreCount = 1,
                         .pSignalSemaphores = &lane->semaphore};
    lane->used = ok && end_lane(device, lane, error) &&
                 submit(device, device->upload_queue, &info, VK_NULL_HANDLE, error);
    for (uint32_t i = 0; !lane->used && i < batch->refills.count; i++)
        batch->refills.items[i].source = batch->refills.items[i].staged;
    return lane->used;
}

void gobo_copies_record(gobo_copies *copies, VkCommandBuffer commands)
{
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const gobo_device *device = copies->device;
    const gobo_copy_batch *batch = batch_of(copies);
    if (batch->refills.count)
        gobo_memory_barrier(device, commands, VK_PIPELINE_STAGE_2_TRANSFER_BIT,
                            VK_ACCESS_2_TRANSFER_WRITE_BIT);
    for (uint32_t i = 0; i < batch->refills.count; i++) {
        const gobo_object *object = batch->refills.items[i].object;
        const gobo_slice *source = &batch->refills.items[i].source;
        if (object->buffer) {
            copy_slice(device, commands, source, &(gobo_slice){object->buffer});
            continue;
        }
        VkBufferImageCopy copy = {source->offset,
                                  .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {object->desc.width, object->desc.height, 1}};
        gobo_image_change_layout(device, commands, object->image, VK_IMAGE_ASPECT_COLOR_BIT,
                                 VK_IMAGE_LAYOUT_UNDEFINED, written);
        device->vk.vkCmdCopyBufferToImage(commands, source->buffer, object->image, written, 1,
                                          &copy);
        gobo_image_change_layout(device, commands, object->image, VK_IMAGE_ASPECT_COLOR_BIT,
                                 written, gobo_object_read_layout(object));
    }
}

bool gobo_copies_read_back(gobo_copies *copies, const gobo_slice *target, gobo_slice *written,
                           gobo_error *error)
{
    gobo_device *device = copies->device;
    gobo_copy_lane *lane = &batch_of(copies)->down;
    *written = *target;
    if (!device->readback_queue || target->bytes < LEAST_QUEUED_BYTES)
        return true;
    lane->used = lane->used || begin_lane(device, lane, error);
    if (!lane->used || !gobo_ring_take(&lane->nearby, target->bytes, written, error))
        return false;
    copy_slice(device, lane->commands, written, target);
    return true;
}

bool gobo_copies_submit(gobo_copies *copies, const VkSubmitInfo *frame, VkFence done,
                        gobo_error *error)
{
    const gobo_device *device = copies->device;
    gobo_copy_batch *batch = batch_of(copies);
    const VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;

    /* A wait holds for all later batches of a submission, and a signal for all earlier ones. */
    VkSubmitInfo infos[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, &batch->up.semaphore, &copying},
        *frame,
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1,
         .pSignalSemaphores = &batch->down.semaphore},
    };
    VkSubmitInfo readback = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL,     1,
                             &batch->down.semaphore,        &copying, 1,
                             &batch->down.commands};
    if (batch->down.used) {
        gobo_memory_barrier(device, batch->down.commands, VK_PIPELINE_STAGE_2_HOST_BIT,
                            VK_ACCESS_2_HOST_READ_BIT);
        if (!end_lane(device, &batch->down, error))
            return false;
    }
    VkResult result =
        device->vk.vkQueueSubmit(device->queue, 1u + batch->up.used + batch->down.used,
                                 &infos[!batch->up.used], batch->down.used ? VK_NULL_HANDLE : done);
    if (!gobo_vk_check(result, "vkQueueSubmit", error))
        return false;
    drop_refills(batch);
    return !batch->down.used || submit(device, device->readback_queue, &readback, done, error);
}
