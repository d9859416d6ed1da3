/* Vulkan pipelines, shared between all who describe them alike. Set 0 is a push descriptor set laid
 * out from the shaders, and all 128 bytes of push constants are visible to every stage. */
#ifndef GOBO_VULKAN_DEVICE_PROGRAM_H
#define GOBO_VULKAN_DEVICE_PROGRAM_H

#include "vulkan/device/spirv.h"

/* These are dynamic state, which whoever draws sets. */
#define GOBO_CULLING_FLAGS (GOBO_RASTER_CULL_BACK | GOBO_RASTER_CULL_FRONT | GOBO_RASTER_CLOCKWISE)

typedef struct gobo_program_targets {
    uint8_t colors[GOBO_COLOR_TARGETS];    /* gobo_format */
    uint8_t locations[GOBO_COLOR_TARGETS]; /* the target that each fragment location writes */
    uint8_t color_count, depth, samples;
    uint8_t unblended, unwritten; /* a bit per target */
    bool depth_read_only;
} gobo_program_targets;

typedef struct gobo_program {
    gobo_reflection reflection;
    VkPipelineBindPoint bind_point;
    VkShaderStageFlags push_stages;
    uint32_t material_layout; /* which of the device's is its set 1 */
    VkPipeline pipeline;      /* null until compiled */
    VkPipelineLayout layout;

    gobo_device *device;
    VkDescriptorSetLayout set_layout;
    struct gobo_program_source *source;
    uint64_t key;
    uint32_t references;
    bool compiling;
    struct gobo_program *next;
} gobo_program;

/* As gobo_spirv_read, but the device remembers the answer. */
bool gobo_shader_reflect(gobo_device *device, const gobo_shader *shader,
                         VkShaderStageFlagBits stage, gobo_reflection *reflection,
                         gobo_error *error);

/* Quick: it only reflects and copies. `targets` is for raster pipelines.
 * The description's `globals`, `outputs` and culling are the caller's concern. */
gobo_program *gobo_program_get(gobo_device *device, const gobo_pipeline_desc *desc,
                               const gobo_program_targets *targets, gobo_error *error);
/* Slow, the first time. */
bool gobo_program_compile(gobo_program *program, gobo_error *error);
/* Once the GPU is done with it. A few unused programs are kept for later builds. Accepts NULL. */
void gobo_program_release(gobo_program *program);
void gobo_programs_destroy(gobo_device *device);

#endif
