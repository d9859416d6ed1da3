/* A renderer that works on one swapchain at a time. Vulkan keeps calls on a swapchain from
 * overlapping, and so those on its screen. */
#include "layer/layer.h"

#include <gobo/overlay.h>
#include <gobo/sdk.h>

#include <stdlib.h>

bool gobo_screen_attach(gobo_layer_device *device, gobo_layer_swapchain *swapchain,
                        gobo_layer_swapchain *old)
{
    gobo_layer_screen *screen = old ? old->screen : NULL;
    if (screen && screen->renderer) /* the old images can go as soon as this returns */
        gobo_renderer_finish(screen->renderer, NULL);
    if (old)
        old->screen = NULL;
    gobo_lock_take(device->lock);
    for (gobo_layer_screen *it = device->screens; it && !screen; it = it->next)
        screen = it->swapchain ? NULL : it;
    if (!screen && (screen = malloc(sizeof *screen))) {
        *screen = (gobo_layer_screen){device->screens, device, .effects = true,
                                      .inspector = gobo_layer_options()->inspect};
        device->screens = screen;
    }
    if (screen) {
        screen->swapchain = swapchain;
        screen->imported = screen->stuck = false;
    }
    gobo_lock_give(device->lock);
    return (swapchain->screen = screen) != NULL;
}

void gobo_screen_detach(gobo_layer_screen *screen)
{
    if (screen->renderer)
        gobo_renderer_finish(screen->renderer, NULL);
    gobo_lock_take(screen->device->lock);
    screen->swapchain = NULL;
    gobo_lock_give(screen->device->lock);
}

void gobo_screen_destroy(gobo_layer_screen *screen)
{
    gobo_renderer_destroy(screen->renderer);
    screen->device->vkDestroyCommandPool(screen->device->handle, screen->pool, NULL);
    gobo_free(screen->saved_path);
    free(screen);
}

static bool make_commands(gobo_layer_screen *screen, gobo_error *error)
{
    const gobo_layer_device *device = screen->device;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    screen->queue->family};
    if (!screen->pool &&
        device->vkCreateCommandPool(device->handle, &pool, NULL, &screen->pool) < 0)
        return gobo_error_memory(error);
    VkCommandBufferAllocateInfo all = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = screen->pool,
                                       .commandBufferCount = GOBO_LAYER_COMMAND_BUFFERS};
    return *screen->commands ||
           gobo_layer_allocate_commands(device->handle, &all, screen->commands) == VK_SUCCESS ||
           gobo_error_memory(error);
}

static bool use_queue(gobo_layer_screen *screen, const gobo_layer_queue *queue, gobo_error *error)
{
    if (!queue->can_draw || (screen->queue && screen->queue->family != queue->family))
        return gobo_error_as(error, UNSUPPORTED, "it presents from a queue that %s",
                             queue->can_draw ? "is of another family than before" : "cannot draw");
    if (screen->renderer && queue != screen->queue) /* only one queue keeps frames in order */
        gobo_renderer_finish(screen->renderer, NULL);
    screen->queue = queue;
    if (screen->renderer)
        return true;
    gobo_vulkan_desc vulkan = gobo_layer_lend(screen->device, queue);
    return make_commands(screen, error) &&
           (screen->renderer = gobo_layer_make_renderer(gobo_layer_options(), &vulkan, error));
}

static void get_image(void *screen, gobo_vulkan_target *image)
{
    *image = ((const gobo_layer_screen *)screen)->swapchain->image;
}

static bool import_swapchain(gobo_layer_screen *screen, gobo_error *error)
{
    gobo_renderer *renderer = screen->renderer;
    const gobo_vulkan_target *image = &screen->swapchain->image;
    screen->imported =
        (screen->loaded || gobo_layer_load_graph(renderer, gobo_layer_options(), error)) &&
        gobo_renderer_import(renderer, GOBO_LAYER_TEXTURE, image, get_image, screen, error) &&
        gobo_renderer_set_size(renderer, image->width, image->height, error) &&
        gobo_renderer_build(renderer, error);
    screen->loaded |= screen->imported;
    screen->cut = true;
    return screen->imported;
}

static VkCommandBuffer record(gobo_layer_screen *screen, VkFence *fence)
{
    const gobo_layer_device *device = screen->device;
    VkCommandBuffer commands = screen->commands[screen->frames % GOBO_LAYER_COMMAND_BUFFERS];
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (device->vkBeginCommandBuffer(commands, &begin) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    double now_ms = gobo_clock_ms();
    screen->time += screen->cut || screen->paused ? 0 : (now_ms - screen->clock_ms) / 1000;
    screen->clock_ms = now_ms;
    const gobo_frame_desc *frame =
        GOBO_DESC(gobo_frame_desc, .number = (int32_t)(screen->frames & INT32_MAX),
                  .time = screen->time, .cut = screen->cut);
    gobo_error error;
    if (!gobo_renderer_record(screen->renderer, frame, commands, fence, &error))
        gobo_screen_say(screen, GOBO_LOG_ERROR, &error);
    bool ended = device->vkEndCommandBuffer(commands) == VK_SUCCESS;
    if (*fence && !ended)
        device->vkQueueSubmit(screen->queue->handle, 0, NULL, *fence);
    screen->frames += *fence != VK_NULL_HANDLE;
    screen->cut = false;
    return *fence && ended ? commands : VK_NULL_HANDLE;
}

VkCommandBuffer gobo_screen_record(gobo_layer_screen *screen, const gobo_layer_queue *queue,
                                   VkFence *fence)
{
    /* What the inspector asked for in the last frame, which by now has been submitted. */
    gobo_error error;
    if (screen->imported && screen->has_overlay &&
        gobo_overlay_update(screen->renderer, &error) & GOBO_OVERLAY_REJECTED)
        gobo_screen_say(screen, GOBO_LOG_ERROR, &error);
    gobo_screen_take_input(screen);
    if (screen->stuck || !(screen->effects || screen->inspector)) {
        screen->cut = true;
        return VK_NULL_HANDLE;
    }
    if (!use_queue(screen, queue, &error) ||
        (!screen->imported && !import_swapchain(screen, &error))) {
        screen->stuck = true;
        gobo_layer_give_up(&error);
        return VK_NULL_HANDLE;
    }
    gobo_renderer_poll(screen->renderer);
    gobo_screen_follow_switches(screen);
    return record(screen, fence);
}
