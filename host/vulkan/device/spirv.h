/* What the host needs to know of a SPIR-V module: its set 0, its outputs and its work group. */
#ifndef GOBO_VULKAN_DEVICE_SPIRV_H
#define GOBO_VULKAN_DEVICE_SPIRV_H

#include "base/memory.h"
#include "vulkan/device/device.h"

enum {
    GOBO_BINDING_FRAME = 32,
    GOBO_BINDING_CAMERA,
    GOBO_BINDING_RECTS,
    GOBO_BINDING_LIGHTS,
    GOBO_BINDING_GLOBALS = 40,
    GOBO_BINDINGS = GOBO_BINDING_GLOBALS + GOBO_GLOBALS,
    GOBO_MOST_DESCRIPTORS = 32, /* the least maxPushDescriptors */
};

typedef struct gobo_binding {
    uint8_t number;
    uint8_t type;      /* VkDescriptorType */
    uint8_t view_type; /* VkImageViewType */
    uint8_t stages;    /* VkShaderStageFlags */
    uint8_t format;    /* gobo_format that a storage image names; 0: none */
    bool integer, is_signed, shadow, multisampled;
} gobo_binding;

typedef struct gobo_reflection {
    gobo_binding bindings[GOBO_MOST_DESCRIPTORS]; /* those that the code uses, in order of number */
    uint32_t binding_count;
    uint32_t other_sets;   /* a bit for each set above 0 that the code uses */
    uint32_t inputs;       /* a bit for each location that the vertex shader reads */
    uint32_t outputs;      /* a bit for each location that the fragment shader writes */
    uint32_t constant_ids; /* a bit for each specialisation constant, of the ids below 32 */
    uint32_t group[3];
    uint32_t group_constants[3]; /* one more than the id of the constant that sets `group`, or 0 */
    uint32_t push_bytes;         /* the least that must be pushed */
} gobo_reflection;

/* Validates a module, and describes its entry point "main". Slow: see gobo_shader_reflect. */
bool gobo_spirv_read(const gobo_shader *shader, VkShaderStageFlagBits stage,
                     gobo_reflection *reflection, gobo_error *error);

/* Adds what gobo_spirv_read found in one stage to a pipeline's reflection. */
bool gobo_reflection_add(gobo_reflection *pipeline, const gobo_reflection *stage,
                         gobo_error *error);

/* Whether each stage of a pipeline is within the device's limits on descriptors. The fragment stage
 * also has a material's `maps`, which are in another set. */
bool gobo_reflection_fits(const gobo_reflection *pipeline, uint32_t maps,
                          const VkPhysicalDeviceLimits *limits, gobo_error *error);

/* Gives a fragment shader that is valid new code in `arena`, with each output moved from
 * location i to locations[i]. One that lands at `kept` or above becomes a private variable, since
 * Vulkan's validation warns of an output with no target. Fails only for want of memory. */
bool gobo_spirv_move_outputs(gobo_shader *shader, const uint8_t locations[GOBO_COLOR_TARGETS],
                             uint32_t kept, gobo_arena *arena);

#endif
