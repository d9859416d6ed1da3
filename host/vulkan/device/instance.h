/* The Vulkan instance, and the choice of a device in it. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_INSTANCE_H
#define GOBO_VULKAN_DEVICE_INSTANCE_H

#include "vulkan/device/device.h"

/* Makes or borrows the instance, with its functions, its messenger and the window's surface. */
bool gobo_instance_open(gobo_device *device, const gobo_vulkan_desc *vulkan, bool validate,
                        gobo_error *error);
void gobo_instance_close(gobo_device *device);

/* Sets `physical` and `queue_family`. `wanted` is part of a name, an index, or NULL. */
bool gobo_instance_choose(gobo_device *device, const char *wanted, gobo_error *error);

/* NULL if `physical` has the extension, else what it lacks. */
const char *gobo_instance_lacks(const gobo_device *device, VkPhysicalDevice physical,
                                const char *extension);

#endif
