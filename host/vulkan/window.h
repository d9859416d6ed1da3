/* The swapchain on the device's surface. Render thread only. */
#ifndef GOBO_VULKAN_WINDOW_H
#define GOBO_VULKAN_WINDOW_H

#include <gobo/gpu.h>

#include "vulkan/device/device.h"

typedef struct gobo_window gobo_window;

gobo_window *gobo_window_create(gobo_device *device, gobo_error *error);
void gobo_window_destroy(gobo_window *window); /* accepts NULL */

/* The image for frame device->submitted + 1, once a frame in flight is free.
 * The frame waits on target->wait, blits to the image and signals target->signal. target->image is
 * null if there is nothing to draw into, as at 0 x 0. */
bool gobo_window_acquire(gobo_window *window, uint32_t width, uint32_t height, bool vsync,
                         gobo_vulkan_target *target, gobo_error *error);
/* After each acquire that gave an image. `submitted` is false if its frame was not. */
bool gobo_window_present(gobo_window *window, bool submitted, gobo_error *error);

#endif
