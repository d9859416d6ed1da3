/* Frames in flight. */
#include "vulkan/frame/internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_READBACKS = 16
};

static bool has_feature(gobo_runtime *runtime, const char *name)
{
    return gobo_device_has_feature(((gobo_engine *)runtime)->device, name);
}

static const char *why_no_feature(gobo_runtime *runtime, const char *name)
{
    return gobo_device_why_no_feature(((gobo_engine *)runtime)->device, name);
}

static void describe_device(gobo_runtime *runtime, const gobo_device *device)
{
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    runtime->gpu = &gobo_gpu_table;
    runtime->has_feature = has_feature;
    runtime->why_no_feature = why_no_feature;
    for (uint32_t format = 0; format < GOBO_FORMAT_COUNT; format++)
        runtime->format_can[format] = device->format_can[format];
    runtime->sample_counts =
        limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts;
    runtime->most_size = GOBO_MIN(limits->maxImageDimension2D, limits->maxFramebufferWidth);
    runtime->most_3d_size = limits->maxImageDimension3D;
    runtime->most_layers = limits->maxImageArrayLayers;
    runtime->most_buffer_bytes = GOBO_MIN(limits->maxStorageBufferRange, device->most_allocation);
}

static bool open_flight(gobo_device *device, gobo_flight *flight, gobo_error *error)
{
    flight->uploads = (gobo_ring){device, GOBO_MEMORY_DYNAMIC};
    flight->downloads = (gobo_ring){device, GOBO_MEMORY_READBACK};
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device->queue_family};
    if (!GOBO_VK(device, error, vkCreateCommandPool, &pool, NULL, &flight->pool))
        return false;
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = flight->pool, .commandBufferCount = 1};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo clock = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    return GOBO_VK(device, error, vkAllocateCommandBuffers, &commands, &flight->own_commands) &&
           GOBO_VK(device, error, vkCreateFence, &fence, NULL, &flight->done) &&
           (!device->timestamps ||
            GOBO_VK(device, error, vkCreateQueryPool, &clock, NULL, &flight->clock)) &&
           (GOBO_RESERVE(flight->readbacks, USUAL_READBACKS) || gobo_error_memory(error));
}

bool gobo_engine_open(gobo_engine *engine, gobo_error *error)
{
    describe_device(&engine->runtime, engine->device);
    engine->fuses_rows = engine->device->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    engine->copies.device = engine->device;
    if (!gobo_owns_open(engine))
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        if (!open_flight(engine->device, &engine->flights[i], error))
            return false;
    return true;
}

void gobo_engine_close(gobo_engine *engine)
{
    gobo_device *device = engine->device;
    gobo_copies_close(&engine->copies);
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++) {
        gobo_flight *flight = &engine->flights[i];
        device->vk.vkDestroyCommandPool(device->handle, flight->pool, NULL);
        device->vk.vkDestroyFence(device->handle, flight->done, NULL);
        device->vk.vkDestroyQueryPool(device->handle, flight->clock, NULL);
        gobo_ring_free(&flight->uploads);
        gobo_ring_free(&flight->downloads);
        free(flight->readbacks.items);
    }
    for (size_t i = 0; i < sizeof engine->zeros / sizeof(gobo_object *); i++)
        gobo_object_release(engine->zeros[i]);
    gobo_owns_close(engine);
}

static void deliver(gobo_engine *engine, gobo_flight *flight)
{
    engine->device->completed = flight->frame;
    flight->frame = 0;
    for (uint32_t i = 0; i < flight->readbacks.count; i++) {
        const gobo_readback *readback = &flight->readbacks.items[i];
        gobo_node *node = readback->node;
        gobo_engine_enter(engine, node, NULL);
        gobo_try_event(&node->type->vtable, &node->task, readback->id,
                       &(gobo_event){sizeof(gobo_event), GOBO_EVENT_READBACK,
                                     readback->slice.mapped, readback->slice.bytes});
        gobo_engine_leave(engine, node);
    }
    if (engine->frame_done)
        engine->frame_done(engine, flight->build);
    if (flight->picture.pixels)
        flight->desc.picture(flight->desc.picture_user, flight->desc.number, &flight->picture);
    if (flight->light.pixels)
        flight->desc.light(flight->desc.picture_user, flight->desc.number, &flight->light);
    if (flight->layer_count)
        flight->desc.layers(flight->desc.picture_user, flight->desc.number, flight->layers,
                            flight->layer_count);
    for (uint32_t i = 0; i < GOBO_MOST_VIDEO_OUTPUTS; i++)
        if (flight->videos[i].format)
            flight->desc.video(flight->desc.picture_user, flight->desc.number, i,
                               &flight->videos[i]);
}

/* Waits for the frames up to `needed`, and delivers all that are done. */
static bool collect(gobo_engine *engine, uint64_t needed, gobo_error *error)
{
    gobo_device *device = engine->device;
    while (device->completed < device->submitted) {
        gobo_flight *flight = &engine->flights[(device->completed + 1) % GOBO_FRAMES_IN_FLIGHT];
        VkResult result =
            flight->frame <= needed
                ? device->vk.vkWaitForFences(device->handle, 1, &flight->done, VK_TRUE, UINT64_MAX)
                : device->vk.vkGetFenceStatus(device->handle, flight->done);
        if (result == VK_NOT_READY)
            break;
        if (!gobo_vk_check(result, "waiting for a frame", error) ||
            (!flight->overlay_only && !gobo_timings_read(engine, flight, error)))
            return false;
        deliver(engine, flight);
    }
    /* With nothing in flight, no frame can use what has been released. */
    gobo_objects_collect(device, device->completed + (device->completed == device->submitted));
    return true;
}

bool gobo_engine_collect(gobo_engine *engine, bool wait, gobo_error *error)
{
    return collect(engine, wait ? UINT64_MAX : 0, error);
}

bool gobo_engine_begin(gobo_engine *engine, gobo_error *error)
{
    gobo_device *device = engine->device;
    gobo_flight *flight = &engine->flights[(device->submitted + 1) % GOBO_FRAMES_IN_FLIGHT];
    if (!gobo_copies_begin(&engine->copies, error) || !collect(engine, flight->frame, error))
        return false;
    engine->began_ms = gobo_clock_ms();
    engine->flight = flight;
    flight->overlay_only = false;
    flight->readbacks.count = flight->layers_read = flight->layer_count = 0;
    flight->picture = flight->light = (gobo_image){0};
    memset(flight->videos, 0, sizeof flight->videos);
    gobo_ring_reset(&flight->uploads);
    gobo_ring_reset(&flight->downloads);
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    flight->commands = engine->program_commands ? engine->program_commands : flight->own_commands;
    if (!engine->program_commands &&
        (!GOBO_VK(device, error, vkResetCommandPool, flight->pool, 0) ||
         !gobo_vk_check(device->vk.vkBeginCommandBuffer(flight->commands, &begin),
                        "vkBeginCommandBuffer", error)))
        return false;
    if (flight->clock) {
        device->vk.vkCmdResetQueryPool(flight->commands, flight->clock, 0, 2);
        device->vk.vkCmdWriteTimestamp2(flight->commands, VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT,
                                        flight->clock, 0);
    }
    return true;
}

static bool submit(gobo_engine *engine, gobo_error *error)
{
    const gobo_device *device = engine->device;
    const gobo_flight *flight = engine->flight;
    VkSemaphore waits[GOBO_TARGETS], signals[GOBO_TARGETS];
    VkPipelineStageFlags stages[GOBO_TARGETS];
    VkSubmitInfo info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, waits, stages, 1, &flight->commands, 0, signals};
    for (uint32_t i = 0; i < GOBO_TARGETS; i++) {
        stages[i] = VK_PIPELINE_STAGE_TRANSFER_BIT;
        if (engine->targets[i].wait)
            waits[info.waitSemaphoreCount++] = engine->targets[i].wait;
        if (engine->targets[i].signal)
            signals[info.signalSemaphoreCount++] = engine->targets[i].signal;
    }
    return gobo_vk_check(device->vk.vkEndCommandBuffer(flight->commands), "vkEndCommandBuffer",
                         error) &&
           GOBO_VK(device, error, vkResetFences, 1, &flight->done) &&
           gobo_copies_submit(&engine->copies, &info, flight->done, error);
}

bool gobo_engine_submit(gobo_engine *engine, gobo_error *error)
{
    gobo_device *device = engine->device;
    gobo_flight *flight = engine->flight;
    if (engine->program_commands) /* what the program records next waits for the frame */
        gobo_memory_barrier(device, flight->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                            VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT);
    if (flight->downloads.total)
        gobo_memory_barrier(device, flight->commands, VK_PIPELINE_STAGE_2_HOST_BIT,
                            VK_ACCESS_2_HOST_READ_BIT);
    if (flight->clock)
        device->vk.vkCmdWriteTimestamp2(flight->commands, VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT,
                                        flight->clock, 1);
    if (engine->program_commands ? !GOBO_VK(device, error, vkResetFences, 1, &flight->done)
                                 : !submit(engine, error))
        return false;
    gobo_fills_end(device, engine->fills, true);
    engine->fills = NULL;
    flight->frame = ++device->submitted;
    if (flight->overlay_only)
        return true;
    engine->runtime.frame++;
    gobo_kept_end_frame(flight->build);
    engine->cpu_ms = gobo_clock_ms() - engine->began_ms;
    return true;
}

void gobo_engine_abandon(gobo_engine *engine, gobo_build *build)
{
    gobo_kept_lose_frame(build);
    gobo_fills_end(engine->device, engine->fills, false);
    engine->fills = NULL;
}
