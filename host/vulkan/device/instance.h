/* The Vulkan instance, and the choice of a device in it. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_INSTANCE_H
#define GOBO_VULKAN_DEVICE_INSTANCE_H

#include "vulkan/device/device.h"

#define GOBO_INSTALL_A_DRIVER                                                                      \
    "install your GPU's driver, or for software rendering mesa-vulkan-drivers"

/* Makes or borrows the instance, with its functions, its messenger and the window's surface. */
bool gobo_instance_open(gobo_device *device, const gobo_vulkan_desc *vulkan, bool validate,
                        gobo_error *error);
void gobo_instance_close(gobo_device *device);

/* Creates `handle` on the best physical device that starts, of those that desc->device allows. Also
 * sets `physical`, `queue_family` and `features`. */
bool gobo_instance_create_device(gobo_device *device, const gobo_renderer_desc *desc,
                                 gobo_error *error);

#endif
