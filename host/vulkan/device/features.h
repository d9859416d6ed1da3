/* Choosing a device's extensions and features. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_FEATURES_H
#define GOBO_VULKAN_DEVICE_FEATURES_H

#include "vulkan/device/device.h"

/* What to create a device with. Zero is empty. */
typedef struct gobo_feature_choice {
    gobo_arena arena;
    const char **extensions; /* ends with NULL */
    uint32_t extension_count;
    VkPhysicalDeviceFeatures2 *chain;
} gobo_feature_choice;

/* Chooses what the host uses, the core features that cost nothing, and those of the features and
 * extensions in `wanted` that `physical` has. An extension brings those that it depends on, and the
 * features of both that cost nothing. `wanted` ends with NULL, or is NULL. Fails only for want of
 * memory; free the arena in either case. */
bool gobo_features_choose(const gobo_device *device, VkPhysicalDevice physical,
                          const char *const *wanted, gobo_feature_choice *choice);

/* Notes what a device is created with. Either list may be NULL. Fails only for want of memory. */
bool gobo_features_read(const VkPhysicalDeviceFeatures2 *chain, const char *const *extensions,
                        gobo_features *features);
void gobo_features_free(gobo_features *features);
/* The name of a feature that the host needs and `features` lacks, or NULL. */
const char *gobo_features_missing(const gobo_features *features);

#endif
