/* Choosing device features. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_FEATURES_H
#define GOBO_VULKAN_DEVICE_FEATURES_H

#include "vulkan/device/device.h"

/* All that the device supports and that cost nothing, chained for VkDeviceCreateInfo. A plugin that
 * arrives later cannot add any. */
void gobo_features_choose(const gobo_instance_table *vk, VkPhysicalDevice physical,
                          gobo_features *features);
/* Those of a chain that a program created its device with. */
void gobo_features_read(const VkPhysicalDeviceFeatures2 *chain, gobo_features *features);
/* The name of one that the host needs and `features` lacks, or NULL. */
const char *gobo_features_missing(const gobo_features *features);

#endif
